"""Light and weather."""

import re
from typing import Any

from jaywalk.core.world.weather import Weather
from jaywalk.scenarios.openscenario.elements import Element

_NIGHT_LUX, _DUSK_LUX, _LOW_SUN = 10.0, 1000.0, 0.12
_DOWNPOUR = 25.0
"""mm/h."""
_CLEAR = 10_000.0


def _light(environment: Element, sun: Element | None) -> str:
    clock = environment.find("TimeOfDay")
    if sun is None:
        hour = re.search(r"T(\d\d)", clock.text("dateTime")) if clock else None
        return "day" if hour is None or 7 <= int(hour[1]) < 19 else "dusk" if 5 <= int(hour[1]) < 21 else "night"
    sun.note("gives the light, and its direction is ignored")
    # Older files often give a share from 0 to 1 where lux is due.
    lux = sun.number("illuminance", intensity if (intensity := sun.number("intensity", 0.0)) > 1 else _DUSK_LUX)
    elevation = sun.number("elevation")
    return (
        "night"
        if elevation < -0.1 or lux < _NIGHT_LUX
        else "dusk"
        if elevation < _LOW_SUN or lux < _DUSK_LUX
        else "day"
    )


def weather_of(environment: Element) -> dict[str, Any]:
    sky, rain, fog = environment.find("Weather"), 0.0, 0.0
    if (
        sky
        and (falling := sky.find("Precipitation"))
        and falling.word("precipitationType", ("dry", "rain", "snow")) != "dry"
    ):
        rain = min(
            max(falling.number("precipitationIntensity", _DOWNPOUR * falling.number("intensity", 0.0)) / _DOWNPOUR, 0),
            1,
        )
    if sky and (haze := sky.find("Fog")):
        haze.dismiss()
        fog = 30 / max(haze.number("visualRange"), 30) * (haze.number("visualRange") < _CLEAR)
    weather = {"light": _light(environment, sky.find("Sun") if sky else None), "rain": rain, "fog": fog}
    if road := environment.find("RoadCondition"):
        # The file's factor stands for all that the weather does to the road.
        weather["grip"] = road.number("frictionScaleFactor") * Weather().friction / Weather(rain=rain).friction
    return weather
