"""Sun, sky and exposure for each kind of weather. Light is linear RGB, scaled so that 1 is white in the image."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Floats32
from jaywalk.core.randomness import generator
from jaywalk.core.world.weather import Weather
from jaywalk.sim.embedded.materials import Material
from jaywalk.sim.embedded.mesh import Mesh, rings, surface


class Lighting(NamedTuple):
    """The light of one episode."""

    sun_direction: Floats32
    """(3,) unit vector towards the sun, world frame."""
    sun: Floats32
    """(3,) direct sunlight."""
    ambient: Floats32
    """(3,) light that reaches every surface."""
    zenith: Floats32
    """(3,) colour of the sky overhead."""
    horizon: Floats32
    """(3,) colour of the sky at the horizon, and of fog."""
    extinction: float
    """Extinction coefficient of the air, 1/m."""
    lamps: float
    """How bright lamps are beside the daylight: 0 when they are off, 1 at night."""
    wetness: float
    """How wet the ground is, from 0 to 1."""
    noise: float
    """Standard deviation of the sensor's noise, in grey levels."""


_HAZE = 0.0007
# Sun elevation in degrees, then sun, ambient, zenith and horizon light, lamps and noise.
_SKIES = {
    "day": ((28, 65), (1.05, 0.97, 0.85), (0.55, 0.6, 0.7), (0.55, 0.72, 1.05), (0.95, 1.0, 1.08), 0.0, 1.5),
    "dusk": ((7, 14), (0.55, 0.3, 0.14), (0.17, 0.17, 0.24), (0.16, 0.2, 0.36), (0.75, 0.45, 0.3), 0.35, 3.0),
    "night": ((40, 50), (0, 0, 0), (0.006, 0.007, 0.011), (0.002, 0.003, 0.007), (0.01, 0.01, 0.015), 1.0, 5.0),
}


def lighting(weather: Weather, seed: int) -> Lighting:
    """Return the light for some weather. The seed picks the sun's position, the cloud cover and the exposure."""
    rng = generator(seed, "lighting")
    elevations, *colours, lamps, noise = _SKIES[weather.light]
    sun, ambient, zenith, horizon = np.array(colours) * rng.uniform(0.85, 1.2)
    azimuth, elevation = rng.uniform(0, 2 * math.pi), math.radians(rng.uniform(*elevations))
    direction = math.cos(elevation) * np.array([math.cos(azimuth), math.sin(azimuth), math.tan(elevation)])
    overcast = min(1.0, max(rng.uniform(-1.2, 0.8), 0) + 2 * weather.rain + 3 * weather.fog)
    grey = 0.7 * horizon.mean()
    zenith += overcast * (grey - zenith)
    horizon += overcast * (grey - horizon)
    ambient += overcast * (0.35 * sun.mean() + 0.7 * (ambient.mean() - ambient))
    towards, sun, ambient, zenith, horizon = np.array([direction, sun * (1 - overcast), ambient, zenith, horizon], "f4")
    return Lighting(towards, sun, ambient, zenith, horizon, weather.extinction + _HAZE, lamps, weather.rain, noise)


@cache
def sky_dome() -> Mesh:
    """Return the sky's mesh, seen from inside. Clouds lie on a flat layer, so they crowd towards the horizon."""
    elevation = np.radians([-2, 2, 6, 12, 20, 32, 55, 90])
    radius = 900 * np.cos(elevation)
    grid = rings(np.column_stack([900 * np.sin(elevation), 0 * radius, radius, radius]), 16)[:, ::-1]
    return surface(grid, Material.SKY, closed=True, uv=0.3 * grid[..., :2] / (grid[..., 2:] + 220))
