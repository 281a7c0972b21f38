"""Cuts the played window out of a drive's tables, and places its road, the ego's route and the recorded actors."""

import math
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from jaywalk.core.config.base import Config
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.world.kinds import Kind
from jaywalk.core.world.road import Road, Route
from jaywalk.scenarios.conditions import EGO
from jaywalk.scenarios.drives.changes import changed
from jaywalk.scenarios.drives.ego_route import recorded_route
from jaywalk.scenarios.drives.encounters import EgoPath
from jaywalk.scenarios.drives.label_limits import Track, clear_of_ego, entering_beside_ego, outlasting_labels
from jaywalk.scenarios.drives.recorded_motion import RECORDING_TIME, RecordedMotion
from jaywalk.scenarios.drives.reversing import reversals
from jaywalk.scenarios.drives.roads import road_of
from jaywalk.scenarios.drives.spec import DriveSpec
from jaywalk.scenarios.drives.tables import MOTION_COLUMNS, TABLE_STEP_SECONDS, read_table
from jaywalk.scenarios.placed_actors import PlacedActor
from jaywalk.scenarios.references import PlacementError
from jaywalk.scenarios.schema import MAX_ACTOR_SECONDS, Scenario
from jaywalk.scenarios.units import MAX_ACTORS

RENDERED_NOTE = "The traffic is recorded. Sensor data is rendered afresh from its boxes, and is not the recording's."
_HONOURED = {"ego": {"vehicle", "start_kph"}, "road": {"scenery"}, "background": set[str]()}
"""Of these parts of a scenario, the keys that a drive leaves to the user."""
_ADVICE = {
    "kph": "The recording gives the ego's speed. Scale that with 'drive.ego_speed'.",
    "ego": "The recording gives the ego's route. Choose a part of it with 'drive.start' and 'drive.seconds'.",
    "road": "The recording gives the road.",
    "background": "The recording gives the traffic. Add to it under 'actors'.",
}
_PATH_SPACING = 1.0
_NOTABLE_REVERSING = 0.3
_ROUNDING = 1e-6


class PlacedDrive(NamedTuple):
    """What a recorded drive gives to a scenario instance."""

    road: Road
    route: Route
    actors: list[PlacedActor]
    recorded_ego: RecordedMotion
    """The ego as the recorded actors met it, without `ego_speed`."""
    time_limit: float
    scenario: Scenario
    """With the notes on how the drive is played."""


def time_limit(seconds: float) -> float:
    """Return the time that an ego has for a part of a recording that lasts this long, s."""
    return 1.5 * seconds + 10.0


def _given_keys(config: Config) -> set[str]:
    """Return the keys that the user set. A stored scenario spells out every key, so there only their values tell."""
    if config.model_fields_set < type(config).model_fields.keys():
        return config.model_fields_set
    return set(config.model_dump(exclude_defaults=True))


def _as_played(scenario: Scenario, notes: list[str]) -> Scenario:
    """Return a scenario with its drive's notes, and with a `duration` that is still the user's once it is stored."""
    changes: dict[str, object] = {"notes": tuple(dict.fromkeys((*scenario.notes, *notes)))}
    if "duration" in _given_keys(scenario) and scenario.duration == Scenario().duration:
        changes["duration"] = math.nextafter(scenario.duration, 0.0)
    return scenario.model_copy(update=changes)


def _refuse_replaced_keys(scenario: Scenario) -> None:
    for part, honoured in _HONOURED.items():
        for key in sorted(_given_keys(getattr(scenario, part)) - honoured):
            raise PlacementError([part, key], f"this does not go with 'drive'. {_ADVICE.get(key, _ADVICE[part])}")


def _between(motion: pl.DataFrame, first: float, last: float) -> pl.DataFrame:
    """Return the rows that give every pose from one time to another."""
    spare = TABLE_STEP_SECONDS - _ROUNDING
    return motion.filter(pl.col("time").is_between(first - spare, last + spare))


def _tracks(rows: pl.DataFrame, spec: DriveSpec) -> list[Track]:
    table = rows.select("x", "y", "heading", "vx", "vy", "recording_time").to_numpy(order="c")
    firsts = rows.with_row_index().filter(pl.col("id").is_first_distinct())
    times, tracks = rows["time"].to_numpy() - spec.start, []
    for first, end in zip(firsts.iter_rows(named=True), [*firsts["index"][1:], len(rows)], strict=False):
        own = slice(first["index"], end)
        motion = RecordedMotion(times[own], table[own], times[own][0], times[own][-1], first["id"] not in spec.changes)
        size = np.array([first["length"], first["width"], first["height"]])
        tracks.append(Track(first["id"], Kind[first["kind"].upper()], size, motion))
    return tracks


def _placed(track: Track) -> PlacedActor:
    """Return an actor whose path is where it goes, which keeps the scenery away. It follows its table, not that."""
    table, distances = track.motion.table, track.motion.distances
    points = table[np.r_[np.unique(distances // _PATH_SPACING, return_index=True)[1], -1], :2]
    moves = math.dist(points.min(axis=0), points.max(axis=0)) > _PATH_SPACING / 2
    path = Polyline.through(points if moves else [points[0], points[0] + (np.cos(table[0, 2]), np.sin(table[0, 2]))])
    return PlacedActor(track.name, track.kind, track.size, path, end=path.length, directed=moves, recorded=track.motion)


def _played_seconds(ego: pl.DataFrame, spec: DriveSpec) -> float:
    if ego.is_empty():
        raise PlacementError(["drive", "objects"], f"the table has no rows with the id '{EGO}'.")
    first, last = ego["time"][0], ego["time"][-1]
    if not first - _ROUNDING <= spec.start < last - _ROUNDING:
        raise PlacementError(["drive", "start"], f"the ego is recorded from {first:g} s to {last:g} s only.")
    return float(min(last - spec.start, spec.seconds or math.inf))


def _next_reversal(ego: pl.DataFrame, spec: DriveSpec) -> float:
    """Return when the ego next manoeuvres in reverse, s. That is infinite if it never does."""
    for first, last in reversals(EgoPath.of(ego)):
        if spec.start < first - _ROUNDING:
            return first
        if spec.start < last - _ROUNDING:
            problem = f"the ego reverses from {first:g} s to {last:g} s, which cannot be played. Start before or after."
            raise PlacementError(["drive", "start"], problem)
    return math.inf


def _check_size(actors: int, seconds: float, limit: float) -> None:
    if actors > MAX_ACTORS or actors * limit > MAX_ACTOR_SECONDS:
        problem = (
            f"these {seconds:g} s hold {actors:,} actors, and have a time limit of {limit:g} s. An episode can hold "
            f"{MAX_ACTORS:,} actors and {MAX_ACTOR_SECONDS:,} actor-seconds. "
            "Play a part of the drive, with 'drive.start' and 'drive.seconds'."
        )
        raise PlacementError(["drive"], problem)


def place_drive(scenario: Scenario, spec: DriveSpec) -> PlacedDrive:
    """Place the played window of a scenario's drive. Raise a `PlacementError` if it does not go with the scenario."""
    _refuse_replaced_keys(scenario)
    recorded = read_table(Path(spec.objects), MOTION_COLUMNS)
    motion = changed(recorded, spec)
    is_ego, vehicle = pl.col("id") == EGO, scenario.ego.vehicle
    ego_rows = motion.filter(is_ego)
    wanted, reverses = _played_seconds(ego_rows, spec), _next_reversal(ego_rows, spec)
    seconds = min(wanted, reverses - spec.start)
    limit = scenario.duration if "duration" in _given_keys(scenario) else time_limit(seconds)

    # A late ego meets the window's actors as the recording goes on to show them.
    rows = _between(motion, spec.start, spec.start + limit).filter(~is_ego)
    in_window = pl.col("time").is_between(spec.start - _ROUNDING, spec.start + seconds + _ROUNDING)
    rows = rows.filter(in_window.any().over("id"))
    _check_size(rows["id"].n_unique() + len(scenario.actors), seconds, limit)

    end = spec.start + max(limit, seconds)
    played = _tracks(_between(ego_rows, spec.start, min(end, reverses)), spec)[0].motion
    route, reversed_by = recorded_route(played.times, played.table[:, :3], seconds)
    original = recorded.filter(is_ego).with_columns(recording_time=pl.col("time"))
    span = played.table[[0, -1], RECORDING_TIME]
    ego = _tracks(_between(original, min(spec.start, span[0]), max(end, span[1])), spec)[0]
    ego = ego._replace(size=np.array([vehicle.length, vehicle.width]))

    cleared = [clear_of_ego(track, ego) if track.motion.gives_way else (track, "") for track in _tracks(rows, spec)]
    tracks = outlasting_labels([track for track, _ in cleared if track], ego, original["time"][-1])
    driven = ego._replace(motion=played)
    entering = [(track, "") if track.motion.gives_way else entering_beside_ego(track, driven) for track in tracks]
    tracks = [track for track, _ in entering if track]
    notes = [RENDERED_NOTE, *(note for _, note in (*cleared, *entering) if note)]
    if seconds < wanted - _ROUNDING:
        notes.append(f"The drive is played up to {reverses:g} s, when the recorded ego begins to reverse.")
    if reversed_by > _NOTABLE_REVERSING:
        notes.append(f"The recorded ego backs up by {reversed_by:.1f} m. In the loop it waits there instead.")
    for name in sorted(scenario.actors.keys() & {track.name for track in tracks}):
        raise PlacementError(["actors", name], "a recorded actor has that name. Choose another.")
    road = road_of(spec.map, route.line.between(route.start, route.goal)) if spec.map else Road(())
    return PlacedDrive(
        road, route, [_placed(track) for track in tracks], ego.motion, limit, _as_played(scenario, notes)
    )
