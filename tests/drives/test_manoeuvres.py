"""Drives in which the ego reverses, turns tightly or pulls away hard."""

import numpy as np
import polars as pl
import pytest
import yaml

import jaywalk
from jaywalk.api.imports import import_record
from jaywalk.core.errors import InputError
from tests.drives.synthetic import record, track

PLAYED = {"agent": "log", "stack": "ideal"}


def driven(*legs, rear_axle=1.35):
    """Return an ego that starts along x and stops after each leg, which is seconds, metres and curvature."""
    shares = [np.sin(np.linspace(0, np.pi, 10 * seconds)) ** 2 for seconds, _, _ in legs]
    moves = [share / share.sum() * metres for share, (_, metres, _) in zip(shares, legs, strict=True)]
    heading = np.concatenate([[0], *(move * leg[2] for move, leg in zip(moves, legs, strict=True))]).cumsum()
    way = np.exp(1j * heading)
    centre = (np.concatenate([[0], *moves]) * way).cumsum() + rear_axle * way
    return pl.DataFrame({"time": np.arange(len(way)) / 10, "x": centre.real, "y": centre.imag, "heading": heading})


def assert_followed(scenario, ego, start=0.0, within=0.4, **settings):
    run = jaywalk.run(scenario, set={"start": start, **settings}, **PLAYED)
    assert run.outcome.ending == "goal"
    played = run.tables["ego"]
    x, y = (played[axis].to_numpy() - np.interp(played["time"] + start, ego["time"], ego[axis]) for axis in "xy")
    assert np.hypot(x, y).max() < within
    return run


def test_a_three_point_turn_is_played_in_two_clips(tmp_path):
    ego = driven((10, 30, 0), (6, 6, 0.2), (6, -5, -0.2), (6, 4.7, 0.2), (10, 30, 0))
    found = import_record(record(ego), tmp_path / "turn")
    clips = [each["set"] for each in yaml.safe_load(found.clip_suite.read_text())["suite"]]
    bounds = [time for clip in clips for time in (clip["start"], clip["start"] + clip["seconds"])]
    assert bounds == pytest.approx([0, 16, 22, 38], abs=0.6)
    assert found.seconds == 38
    assert "The recorded ego reverses from" in found.notes[0]
    assert_followed(found.scenario, ego, **clips[1])
    assert "begins to reverse" in assert_followed(found.scenario, ego, seconds=38).as_json()["notes"][-1]
    with pytest.raises(InputError, match="Start before or after"):
        jaywalk.run(found.scenario, set={"start": 19}, **PLAYED)


def test_a_drive_from_a_parking_bay_starts_once_the_ego_is_out(tmp_path):
    parked = [track(f"{y}", "car", [(0, x, y), (24, x, y)]) for x, y in ((1.35, 2.7), (-10.5, -15), (-10.5, -28))]
    found = import_record(record(driven((3, -2.5, 0), (7, -7.85, 0.2), (14, 60, 0)), *parked), tmp_path / "bay", 2)
    run = jaywalk.run(found.scenario, **PLAYED)
    assert (found.clips, run.outcome.ending, run.outcome.time) == (1, "goal", pytest.approx(14, abs=0.6))
    endings = [jaywalk.run(file, **PLAYED).outcome.ending for file in found.out.glob("near-misses/*")]
    assert endings == ["contact", "contact"]


def test_an_ego_that_only_reverses_is_refused(tmp_path):
    with pytest.raises(InputError, match="only reverses"):
        import_record(record(track("ego", "car", [(0, 0, 0), (5, -40, 0)], heading=0.0)), tmp_path / "back")


@pytest.mark.parametrize(("size", "radius", "within"), [((4.6, 1.9, 1.5), 3.7, 0.3), ((12, 2.5, 3.2), 8, 0.8)])
def test_the_vehicle_turns_as_tightly_as_the_recorded_one(tmp_path, size, radius, within):
    ego = driven((7, 15, 0), (14, np.pi * radius, 1 / radius), (9, 25, 0), rear_axle=0.31 * size[0])
    assert_followed(import_record(record(ego, ego_size=size), tmp_path / "turn").scenario, ego, within=within)


def test_the_vehicle_pulls_away_as_hard_as_the_recorded_one(tmp_path):
    ego = driven((12, 130, 0))
    assert_followed(import_record(record(ego), tmp_path / "sprint").scenario, ego)
