"""The base of every configuration."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict

_Choices = TypeVar("_Choices")


def _lower(word: Any) -> Any:
    return word.lower() if isinstance(word, str) else word


Word = Annotated[_Choices, BeforeValidator(_lower)]
"""One of some `Literal` words, written in any letter case."""


class Config(BaseModel):
    """A frozen model that refuses unknown keys, NaN and infinity."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True, use_attribute_docstrings=True
    )
