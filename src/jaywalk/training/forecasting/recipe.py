"""How a ModeSeq network is trained."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, PositiveFloat

from jaywalk.core.config.base import Config, Word
from jaywalk.core.config.library import Library
from jaywalk.prediction.modeseq.design import Design

LIBRARY = Library("recipe", Path(__file__).parent / "recipes")


class Recipe(Config):
    """A network's design, and the settings with which it is trained."""

    description: str = ""
    design: Design = Design()
    steps: int = Field(20_000, ge=1)
    batch: int = Field(128, ge=1, le=65_536)
    """How many groups each step trains on."""
    rate: float = Field(3e-3, gt=0, le=1)
    decay: float = Field(0.03, ge=0, le=1)
    assignment: Word[Literal["earliest", "nearest"]] = "earliest"
    """Which mode learns from an example: Early-Match-Take-All, or winner-take-all."""
    match: float = Field(0.1, ge=0)
    """A mode matches within this distance, m, at a walking pace; for a fast vehicle it is up to three times that."""
    confidence_weight: float = Field(1.0, ge=0)
    ranking_weight: float = Field(0.1, ge=0)
    scale_power: float = Field(1.0, ge=0, le=1)
    """Each point's likelihood is weighted by its scale to this power. At 0, hard examples teach the paths little."""
    zoom: tuple[PositiveFloat, PositiveFloat] = (1.0, 1.0)
    """The least and the most by which a batch's scenes are scaled."""
    seed: int = Field(0, ge=0, lt=2**63)

    @classmethod
    def load(cls, target: str | Path, **changes: Any) -> Self:
        """Load a bundled recipe or a file, and apply the changes that are not None."""
        document = LIBRARY.load(target)[1]
        return document.validate(cls, document.data | {key: to for key, to in changes.items() if to is not None})
