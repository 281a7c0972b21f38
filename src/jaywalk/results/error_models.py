"""A model of a real detector, and how close it came on held-out drives."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

MODEL, STACK = "error-model.npz", "stack.yaml"


@dataclass(frozen=True)
class Figure:
    """One measure of the errors, pooled over all held-out parts."""

    measure: str
    category: str
    band: str
    count: int
    """How many labels, gaps, frames or false positives the real value is a mean over."""
    real: float
    low: float
    """With `high`, the 95 % interval of the real value, from resampling the parts."""
    high: float
    modelled: float | None
    agreement: str
    """`close` (5 points of recall, or 25 % of another measure), or else `in interval`, or else `off`."""


@dataclass(frozen=True)
class FittedDetector:
    """What `train_error_model` made of a real detector's logs."""

    out: Path
    drives: list[str]
    frames: int
    fov_deg: float
    range: float
    min_score: float
    """Weaker detections were dropped, as the stack `recorded` drops them."""
    held_out: str
    """`drives`, or with one drive `blocks` of its time."""
    figures: list[Figure]
    """Real beside modelled errors, on what was held out."""
    objects: dict[str, list[int]]
    """For each kind, how many different actors the logs had in each of the model's bands of range."""
    notes: list[str]

    @property
    def model(self) -> Path:
        """The model's file."""
        return self.out / MODEL

    @property
    def stack(self) -> Path:
        """The stack file, which `run` and every other function takes."""
        return self.out / STACK

    def as_json(self) -> dict[str, Any]:
        """Return what `jaywalk train error-model --log LOG --json` prints."""
        return asdict(self) | {"out": str(self.out), "model": str(self.model), "stack": str(self.stack)}
