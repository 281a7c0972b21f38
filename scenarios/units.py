"""The bounded numbers and the places that scenario files are written in."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from jaywalk.core.config.base import Config

MAX_ACTORS = 2000
MAX_PLACES = 50_000

Kph = Annotated[float, Field(ge=0, le=250)]
Metres = Annotated[float, Field(ge=-10_000, le=10_000)]
Coordinate = Annotated[float, Field(ge=-1e8, le=1e8)]
Extent = Annotated[float, Field(ge=0.1, le=30)]
Seconds = Annotated[float, Field(ge=0, le=3600)]
Accel = Annotated[float, Field(gt=0, le=100)]
Share = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=0, le=MAX_ACTORS)]


class Place(Config):
    """Either `s` and `d`, relative to the ego's route, or `x` and `y` on the map."""

    s: Metres | None = None
    """Along the route, from the ego's front bumper at time 0."""
    d: Metres = 0.0
    """To the left of the route."""
    x: Coordinate | None = None
    y: Coordinate | None = None

    @model_validator(mode="after")
    def _check_one_kind(self) -> Self:
        if not (self.s is None) == (self.x is not None) == (self.y is not None) or (self.s is None and self.d):
            raise ValueError("give s, with d if you like, or else both x and y")
        return self


Places = Annotated[tuple[Place, ...], Field(max_length=MAX_PLACES)]
