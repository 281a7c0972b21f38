"""Random streets for training and testing perception.

The two splits share no seed, no lane width, no curve radius and no cut of clothes. No NCAP scenario is among them.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any, Literal

import numpy as np

from jaywalk.core.errors import NoFit
from jaywalk.core.randomness import generator, stream
from jaywalk.core.records import Context, Setup
from jaywalk.core.world.kinds import KIND_SIZE, Kind
from jaywalk.core.world.rig import Rig
from jaywalk.core.world.weather import Weather
from jaywalk.scenarios.instance import instantiate
from jaywalk.scenarios.roads.layouts import PARKING_WIDTH, RoadSpec
from jaywalk.scenarios.schema import Scenario
from jaywalk.sim.embedded.people import OUTFITS
from jaywalk.sim.simulator import SimStep, Simulator

Split = Literal["train", "test"]

_LANE_WIDTHS = {"train": (3.0, 3.25, 3.5, 3.9), "test": (3.1, 3.4, 3.7)}
_RADII = {"train": (-150, -70, 60, 110, 200), "test": (-100, 85, 160)}
_OUTFITS = {"train": range(OUTFITS - 8), "test": range(OUTFITS - 8, OUTFITS)}
_EGO_KPH, _STEPS_BETWEEN_FRAMES = 25.0, 7


def random_weather(rng: np.random.Generator) -> Weather:
    """Draw a street's light, rain and fog."""
    wet = rng.random()
    return Weather.model_validate(
        {
            "light": rng.choice(["day", "dusk", "night"], p=[0.66, 0.14, 0.2]),
            "rain": rng.uniform(0.2, 1) * (wet < 0.1),
            "fog": rng.uniform(0.1, 0.7) * (wet > 0.92),
            "street_lamps": rng.random() < 0.7,
        }
    )


def _road(rng: np.random.Generator, split: Split) -> RoadSpec:
    kind = rng.choice(["straight", "curve", "junction"], p=[0.45, 0.3, 0.25])
    fields: dict[str, Any] = {
        "kind": kind,
        "length": 260,
        "lanes": rng.choice([1, 1, 2]),
        "lane_width": rng.choice(_LANE_WIDTHS[split]),
        "pavement_width": rng.choice([2.0, 3.0, 4.5]),
        "radius": rng.choice(_RADII[split]),
        "markings": rng.random() < 0.85,
        "scenery": "town" if rng.random() < 0.87 else "open",
    }
    if kind != "junction":
        fields |= {"parking": rng.choice(["none", "right", "both"]), "crossings": [125] * (rng.random() < 0.3)}
    return RoadSpec.model_validate(fields)


def _actors(rng: np.random.Generator, road: RoadSpec, split: Split) -> dict[str, dict[str, Any]]:
    """Place people all over the street, and vehicles at any angle on the carriageway."""
    right = -road.lane_width / 2 - PARKING_WIDTH * (road.parking != "none")
    left = 2 * road.half_width - road.lane_width / 2 + PARKING_WIDTH * (road.parking == "both")
    counts: dict[Kind, Any] = {
        Kind.BUS: rng.random() < 0.15,
        Kind.VAN: rng.random() < 0.2,
        Kind.CAR: rng.integers(3),
        Kind.MOTORCYCLIST: rng.integers(2),
        Kind.CYCLIST: rng.integers(3),
        Kind.ADULT: rng.integers(3, 13),
        Kind.CHILD: rng.integers(1, 7),
    }
    actors: dict[str, dict[str, Any]] = {}
    taken: list[tuple[float, float, float]] = []
    for kind, count in counts.items():
        for _ in range(int(count)):
            on_foot, radius = kind <= Kind.CHILD, KIND_SIZE[kind, 0] / 2 + 0.1
            margin = road.pavement_width - 0.4 if on_foot else -1.0 - PARKING_WIDTH * (road.parking != "none") / 2
            s, d = rng.uniform(3, 48 if on_foot else 70) + radius, rng.uniform(right - margin, left + margin)
            if any(np.hypot(s - other_s, d - other_d) < radius + other for other_s, other_d, other in taken):
                continue
            taken.append((s, d, radius))
            along = rng.choice([0, 180]) + rng.normal(0, 6)
            kph = (
                rng.choice([0, rng.uniform(2, 6), rng.uniform(3, 6), rng.uniform(7, 13)])
                if on_foot
                else rng.uniform(0, 6)
            )
            actors[f"{kind.name} {len(actors)}"] = {
                "kind": kind.name.lower(),
                "at": {"s": s, "d": d},
                "heading_deg": rng.uniform(-180, 180)
                if rng.random() < (0.7 if kind <= Kind.CYCLIST else 0.3)
                else along,
                "kph": kph,
                "look": int(rng.integers(2**24)) * OUTFITS + int(rng.choice(_OUTFITS[split])),
            }
    return actors


def _with_companions(actors: dict[str, dict[str, Any]], rng: np.random.Generator) -> dict[str, dict[str, Any]]:
    """Give four in ten people a second person close beside them."""
    joined = dict(actors)
    for name, actor in actors.items():
        if actor["kind"] in ("adult", "child") and rng.random() < 0.4:
            step = rng.uniform(0.5, 0.85) * np.exp(2j * np.pi * rng.random())
            place = {"s": actor["at"]["s"] + step.real, "d": actor["at"]["d"] + step.imag}
            kind = rng.choice(["adult", "child"], p=[0.75, 0.25])
            joined[f"beside {name}"] = actor | {"kind": kind, "at": place, "look": actor["look"] + OUTFITS}
    return joined


def street_drive(
    simulator: Simulator, rig: Rig, split: Split, index: int, weather: Weather | None = None, groups: bool = False
) -> Iterator[SimStep]:
    """Yield every step of a straight drive down the split's street `index`; none if a town has no such street."""
    seed = stream(index, f"{split} street")
    rng = generator(seed, "street")
    road = _road(rng, split)
    weather, start, actors = weather or random_weather(rng), rng.uniform(75, 115), _actors(rng, road, split)
    scenario = Scenario.model_validate(
        {
            "road": road,
            "weather": weather,
            "ego": {"kph": _EGO_KPH, "start": start, "distance": 30},
            "actors": _with_companions(actors, generator(seed, "company")) if groups else actors,
            "background": {"parked": rng.uniform(0, 0.9), "traffic": rng.integers(5)},
        }
    )
    try:
        sim_step = simulator.reset(instantiate(scenario, seed), rig)
    except NoFit:
        return
    while True:
        yield sim_step
        sim_step = simulator.step(0.0, 0.0)


def street_frames(
    simulator: Simulator,
    rig: Rig,
    split: Split,
    index: int,
    weather: Weather | None = None,
    frames: int = 3,
    groups: bool = False,
) -> Iterator[tuple[SimStep, Weather]]:
    """Yield a few of a drive's steps with its weather, leaving out those in which the ego touches an actor."""
    drive = street_drive(simulator, rig, split, index, weather, groups)
    for sim_step in islice(drive, 0, (frames - 1) * _STEPS_BETWEEN_FRAMES + 1, _STEPS_BETWEEN_FRAMES):
        if sim_step.truth.gaps.min(initial=np.inf) > 0:
            yield sim_step, simulator.instance.scenario.weather


def context_of(simulator: Simulator, rig: Rig, sim_step: SimStep) -> Context:
    """Return what a stage would be given at one step of a drive."""
    instance, truth = simulator.instance, sim_step.truth
    setup = Setup(rig, instance.scenario.ego.vehicle, instance.road, instance.route)
    return Context(truth.time, truth.ego, sim_step.frame, setup)
