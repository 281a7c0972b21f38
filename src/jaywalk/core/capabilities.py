"""What a stage or an agent declares about itself, so that nothing has to guess it from a name or an attribute."""

from dataclasses import dataclass
from typing import Any, Literal, Self


@dataclass(frozen=True)
class Capabilities:
    """What a component can do. The defaults assume as little as the contract in docs/extending.md allows."""

    trusted: bool = False
    """It keeps the contract, so its input is not copied, its output is not validated, and it has no time limit."""
    stateless: bool = False
    """Its output depends on the current frame alone, so reruns that reach the same frame share its work."""
    repeats: bool = True
    """After `reset`, the same input gives the same output. Attribution by reruns depends on that."""
    steers: bool = True
    """As an agent it may leave the route. Only a search among the reruns of one that does not can stop early."""
    batched: bool = False
    """As a predictor it can forecast many steps in one call, as `BatchedPredictor` describes."""
    takes_any_tracks: bool = True
    """As a predictor it can forecast tracks that the stack did not make, as the `from_truth` metrics need."""
    reads: tuple[Literal["camera", "lidar"], ...] | None = None
    """The sensors that it needs, or None if that is not known."""
    reads_ground_truth: bool = False
    """It is an oracle or an error model, so on a recorded drive it needs labels."""
    may_give_boxes: bool = True
    """As a detector it may give positions. Their errors are localization's, so they must outlast a repair of it."""
    exclusive: bool = False
    """All its instances reach the same peer, which serves one episode at a time. So only one worker may run it."""
    has_weights: bool = False
    """Its instances have a `provenance` mapping that identifies their weights, for the manifest."""

    @classmethod
    def declared_by(cls, component: Any) -> Self:
        """Read the attributes by which a user's class or object declares its capabilities."""
        declared = {name: getattr(component, name, None) for name in ("stateless", "repeats", "steers")}
        flags: dict[str, Any] = {name: value for name, value in declared.items() if isinstance(value, bool)}
        return cls(**flags)


def bundled(**declared: Any) -> Capabilities:
    """Declare a component that comes with jaywalk. Unless it says so, it reads no sensor and does not steer."""
    usual: dict[str, Any] = {"trusted": True, "steers": False, "reads": (), "may_give_boxes": False}
    return Capabilities(**usual | declared)
