"""Finds a drive's near misses, confirms them with the reference driver, and writes them as a suite."""

import logging
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl
import yaml

from jaywalk.attribution.reference_driver import contact_on_sight
from jaywalk.core.errors import InputError, counted, writing
from jaywalk.core.randomness import generator
from jaywalk.experiments.near_misses import SUITE
from jaywalk.experiments.near_misses.hazards import Hazard, chosen
from jaywalk.experiments.near_misses.retimed import TOP_SPEEDS, retimed_hazards
from jaywalk.experiments.near_misses.scene import AFTER_SECONDS, LEAST_SPEED, Scene
from jaywalk.experiments.near_misses.walkers import HIDERS, WALKER, walker_hazards
from jaywalk.loop.episodes import EpisodeSpec
from jaywalk.scenarios.drives.parameters import NEAR_MISSES, SHORT_ID
from jaywalk.scenarios.drives.tables import MOTION_COLUMNS, read_table
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.stack.system import System

_OFFERS, _MOST_ATTEMPTS = 12, 80
"""For each near miss that is wanted, how many hazards of a sort are sought, and in how many attempts."""


def _hazards(scene: Scene, count: int, seed: int) -> Iterator[Hazard]:
    """Yield hazards of both sorts to choose from. The actors, which are drawn from the whole drive, take turns."""
    for kinds, attempts_with in ((list(TOP_SPEEDS), retimed_hazards), (list(HIDERS), walker_hazards)):
        actors = scene.actors.filter(pl.col("kind").is_in(kinds)).partition_by("id")
        drawn = (actors[index] for index in generator(seed, "near misses").permutation(len(actors)))
        attempts = [attempts_with(scene, rows, generator(seed, f"near miss {rows['id'][0]}")) for rows in drawn]
        in_turn = (hazard for _ in range(_MOST_ATTEMPTS) for each in attempts for hazard in islice(each, 1))
        yield from islice(filter(None, islice(in_turn, _MOST_ATTEMPTS * count)), _OFFERS * count)


def _content(hazard: Hazard, scene: Scene, extends: str) -> dict[str, Any]:
    impact, start = hazard.impact, round(float(hazard.start), 1)
    end = min(impact.time + AFTER_SECONDS, scene.end)
    return {
        "description": f"{hazard.story}. The recorded driving hits at {impact.ego_speed * 3.6:.0f} km/h.",
        "extends": [extends, "_near_miss"],
        "parameters": {"start": start, "seconds": round(end - start, 1)},
        "derived": {"lead": round(impact.time - start, 1)},
        **hazard.keys,
    }


def _is_avoidable(hazard: Hazard, content: dict[str, Any]) -> bool:
    case = LogicalScenario.load(content).case(0)
    victim = [actor.name for actor in case.instance.actors].index(hazard.actor if hazard.is_recorded else WALKER)
    return contact_on_sight(EpisodeSpec(case, *System.of("ideal").build("embedded")), victim) is None


def _shortfall(scene: Scene, hazards: list[Hazard], refused: int) -> str:
    if not any(scene.has_room_for(time) for time in scene.path.times[::5]):
        return f"The ego must go at {LEAST_SPEED * 3.6:.0f} km/h or more, some seconds from both ends of the drive."
    if not hazards:
        return (
            "Nobody can be retimed into the moving ego's path, and no walker can cross from behind a standing vehicle."
        )
    people, hiders = (len({each.actor for each in hazards if each.is_recorded == real}) for real in (True, False))
    return (
        f"It has {counted(people, 'road user')} to retime into the ego's path, and "
        f"{counted(hiders, 'standing vehicle')} for a walker to cross from. More would repeat these."
        + f" The reference driver could not avoid {counted(refused, 'other')}."
        * (refused > 0)
    )


def _write(path: Path, content: dict[str, Any]) -> None:
    with writing(path):
        path.parent.mkdir(exist_ok=True)
        text = yaml.safe_dump(content, allow_unicode=True, sort_keys=False, default_flow_style=None, width=120)
        path.write_text(text, encoding="utf-8")


def write_suite(folder: Path, count: int, seed: int = 0) -> int:
    """Write up to `count` near misses of the drive that was imported to a folder, and return how many there are.

    Each is a scenario file, and `SUITE` lists them. If there are none, nothing is written.
    """
    source = (folder / "scenario.yaml").absolute()
    scenario = LogicalScenario.load(source).resolve(0, {})[0]
    if scenario.drive is None:
        raise InputError(f"{source} has no recorded drive.")
    scene = Scene(read_table(Path(scenario.drive.objects), MOTION_COLUMNS), scenario.ego.vehicle)
    hazards, refused = list(_hazards(scene, count, seed)), list[Hazard]()

    def accepts(hazard: Hazard) -> bool:
        if not (is_avoidable := _is_avoidable(hazard, _content(hazard, scene, str(source)))):
            refused.append(hazard)
        return is_avoidable

    kept = sorted(islice(chosen(hazards, accepts), count), key=lambda each: each.impact.time)
    files = []
    for number, hazard in enumerate(kept, 1):
        actor = re.sub(r"\W", "_", hazard.actor[:SHORT_ID], flags=re.ASCII)
        files.append(f"{NEAR_MISSES}/{number:02}-{hazard.kind}-{'behind-' * (not hazard.is_recorded)}{actor}.yaml")
        _write(folder / files[-1], _content(hazard, scene, f"../{source.name}"))
    if files:
        description = "Near misses: the recorded driving would hit somebody, and the reference driver would not."
        _write(folder / SUITE, {"description": description, "seeds": 1, "suite": [{"scenario": f} for f in files]})
    if len(files) < count:
        message = "The drive gives %d of the %d near misses that were asked for. %s"
        logging.getLogger("jaywalk").warning(message, len(files), count, _shortfall(scene, hazards, len(refused)))
    return len(files)
