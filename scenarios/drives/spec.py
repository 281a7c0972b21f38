"""The `drive` key of a scenario, which names the tables that `jaywalk import` wrote and says what to change."""

from pydantic import Field, field_validator

from jaywalk.core.config.base import Config
from jaywalk.scenarios.units import MAX_ACTORS, Metres, Seconds

TABLES = ("objects", "map", "detections", "error_model")
"""The keys of `DriveSpec` that name files."""


class ActorChange(Config):
    """How a recorded actor departs from its recording."""

    delay: float = Field(0.0, ge=-3600, le=3600)
    """It does everything this much later, s. A negative delay makes it earlier."""
    ahead: Metres = 0.0
    """Its whole path is moved this far along the ego's route, m."""
    left: Metres = 0.0
    """Its whole path is moved this far to the left of the ego's route, m."""
    speed: float = Field(1.0, ge=0.1, le=5)
    """A factor on its speed. The moment at which it is nearest to the ego's route stays as it was."""


class DriveSpec(Config):
    """A recorded drive. It gives the road, the ego's route and speed, and actors that follow the scenario's own."""

    objects: str
    """The path of the table of the ego's and the actors' motion."""
    map: str | None = None
    """The path of the table of lanes, pavements and crossings. Without one, the ground is open."""
    detections: str | None = None
    """The path of the table of what the log's detector reported, which the stack `recorded` needs."""
    error_model: str | None = None
    """The path of a model of that detector's errors. `recorded` uses it for views that the recording lacks."""
    start: Seconds = 0.0
    """The time in the recording at which the episode starts, s."""
    seconds: float | None = Field(None, gt=0, le=3600)
    """How much of the recording is played, s. The default is all the rest."""
    ego_speed: float = Field(1.0, ge=0.1, le=5)
    """A factor on the ego's recorded speed. The ego starts where it was at `start`."""
    changes: dict[str, ActorChange] = Field({}, max_length=MAX_ACTORS)
    """Changes to recorded actors, by their id."""

    @field_validator("changes")
    @classmethod
    def _without_idle(cls, changes: dict[str, ActorChange]) -> dict[str, ActorChange]:
        """Leave out what changes nothing, as a changed actor does not give way to the ego."""
        return {name: change for name, change in changes.items() if change != ActorChange()}
