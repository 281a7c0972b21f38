"""Changes to the weather in mid-episode.

Each key of the weather has a story variable, which holds the number of the last change that set it, or 0. So the
weather follows from the story's state alone, and changes that come in one step all take effect.
"""

from collections.abc import Callable, Sequence
from typing import Literal

from pydantic import Field

from jaywalk.core.config.base import Config, Word
from jaywalk.core.world.weather import Weather
from jaywalk.scenarios.conditions import Condition
from jaywalk.scenarios.events import Action, Change, Event
from jaywalk.scenarios.units import Share

VARIABLES = {key: f"weather.{key}" for key in Weather.model_fields}


class WeatherChange(Config):
    """New values for some keys of the weather, which hold at once. The other keys keep theirs."""

    when: Condition | None = None
    """The condition that brings the change about. A converted file has it in its story instead."""
    light: Word[Literal["day", "dusk", "night"]] | None = None
    """The time of day."""
    rain: Share | None = None
    """0 is dry and 1 a downpour. A wet road also has less grip."""
    fog: Share | None = None
    """0 is clear. Otherwise the meteorological visibility is 30 m divided by this."""
    street_lamps: bool | None = None
    """Whether street lamps shine at dusk and at night."""
    grip: float | None = Field(None, ge=0.05, le=2)
    """Scales the tyres' friction, as ice or gravel does."""

    def events(self, number: int) -> tuple[Event, ...]:
        """Return the events that make this change, given its number in the scenario, from 1."""
        names = (name for key, name in VARIABLES.items() if getattr(self, key) is not None)
        return tuple(Event(do=Action(variable=Change(name=name, plus=number))) for name in names)


def weather_after(first: Weather, changes: Sequence[WeatherChange], variable: Callable[[str], float]) -> Weather:
    """Return the weather that is in force after these changes, given a function that reads the story's variables."""
    numbers = {key: int(variable(name)) for key, name in VARIABLES.items()}
    values = {key: getattr(changes[n - 1], key) for key, n in numbers.items() if 0 < n <= len(changes)}
    return first.model_copy(update={key: value for key, value in values.items() if value is not None})
