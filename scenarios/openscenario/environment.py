"""Reads the light and the weather."""

import re
from typing import Any

from jaywalk.core.world.weather import Weather
from jaywalk.scenarios.openscenario.elements import Element

_NIGHT_LUX, _DUSK_LUX, _LOW_SUN = 10.0, 1000.0, 0.12
_HEAVIEST_RAIN = 25.0
"""The precipitation that counts as the heaviest rain, mm/h."""
_CLEAR = 10_000.0


def _light(environment: Element, sun: Element | None) -> str:
    clock = environment.find("TimeOfDay")
    if sun is None:
        hour = re.search(r"T(\d\d)", clock.text("dateTime")) if clock else None
        return "day" if hour is None or 7 <= int(hour[1]) < 19 else "dusk" if 5 <= int(hour[1]) < 21 else "night"
    sun.note("gives the light, and its direction is ignored")
    # Older files often give a fraction from 0 to 1 instead of lux.
    lux = sun.number("illuminance", intensity if (intensity := sun.number("intensity", 0.0)) > 1 else _DUSK_LUX)
    elevation = sun.number("elevation")
    if elevation < -0.1 or lux < _NIGHT_LUX:
        return "night"
    return "dusk" if elevation < _LOW_SUN or lux < _DUSK_LUX else "day"


def weather_of(environment: Element) -> dict[str, Any]:
    """Return the `Weather` keys for an `<Environment>`."""
    sky, rain, fog = environment.find("Weather"), 0.0, 0.0
    if (
        sky
        and (falling := sky.find("Precipitation"))
        and falling.word("precipitationType", ("dry", "rain", "snow")) != "dry"
    ):
        intensity = falling.number("precipitationIntensity", _HEAVIEST_RAIN * falling.number("intensity", 0.0))
        rain = min(max(intensity / _HEAVIEST_RAIN, 0), 1)
    if sky and (haze := sky.find("Fog")):
        haze.dismiss()
        fog = 30 / max(haze.number("visualRange"), 30) * (haze.number("visualRange") < _CLEAR)
    weather = {"light": _light(environment, sky.find("Sun") if sky else None), "rain": rain, "fog": fog}
    if road := environment.find("RoadCondition"):
        # The file's factor already includes the effect of rain.
        weather["grip"] = road.number("frictionScaleFactor") * Weather().friction / Weather(rain=rain).friction
    return weather
