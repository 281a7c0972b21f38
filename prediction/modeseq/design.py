"""The sizes and switches of a ModeSeq network."""

from typing import Literal, Self

from pydantic import Field, model_validator

from jaywalk.core.config.base import Config, Word
from jaywalk.core.records import FORECAST_TIMES

MOST_MODES = 64
Decoding = Word[Literal["parallel", "recurrent", "unordered"]]


class Design(Config):
    """The architecture of a ModeSeq network."""

    width: int = Field(64, ge=4, le=512)
    heads: int = Field(2, ge=1, le=32)
    encoder_layers: int = Field(1, ge=1, le=4)
    decoder_layers: int = Field(2, ge=1, le=12)
    modes: int = Field(6, ge=1, le=MOST_MODES)
    neighbours: int = Field(4, ge=1, le=64)
    """How many of the nearest agents each one attends to."""
    lanes: int = Field(6, ge=0, le=64)
    """How many of the nearest lanes and crossings each agent attends to."""
    decoding: Decoding = "parallel"
    """`unordered` lets every mode see every other, as the paper's baseline does."""
    rearrange: bool = True
    """Whether modes are sorted by confidence between layers."""
    joint: int = Field(1, ge=1, le=16)
    """How many agents share each mode."""
    dropout: float = Field(0.0, ge=0, lt=1)

    @model_validator(mode="after")
    def _check_heads(self) -> Self:
        if self.width % self.heads:
            raise ValueError("the width must be a multiple of the heads")
        if self.joint > self.neighbours + 1:
            raise ValueError("a joint group is an agent and its neighbours, so raise 'neighbours'")
        return self


class Span(Config):
    """The times that a network sees and forecasts. Its training data fix them."""

    ago: tuple[float, ...] = Field((0.0, 0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5), min_length=1, max_length=64)
    """The times of the history, s before now, from 0 on."""
    ahead: tuple[float, ...] = Field(tuple(FORECAST_TIMES.round(6).tolist()), min_length=2, max_length=128)
    """The times of the forecast, s after now."""
    kinematic: bool = True
    """Whether the modes correct the `kinematic` forecast, or else constant velocity."""
