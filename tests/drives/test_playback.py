"""A recorded drive in the closed loop: its actors, its route, its speed profile and how it ends."""

import numpy as np
import pytest

from tests.drives.scripted_drives import driven, ego, scenario_of, track

RED_LIGHT = [0, 2, 7, 12, 17, 19], [10, 10, 0, 0, 10, 10]
EGOS = {
    "red light": ego(*RED_LIGHT),
    "standing": ego([0, 6], [0, 0], degrees=70),
    "ends standing": ego([0, 1, 5, 9], [8, 8, 0, 0]),
    "creeping": ego([0, 2, 4, 6, 10], [0, 0.4, 0, 0.3, 0.3], curvature=0.1),
    "tight turn": ego([0, 6], [4, 4], curvature=1 / 6),
    "motorway": ego([0, 3, 6], [30, 33, 28], curvature=1 / 500, at=(4e5, 5e6)),
}


@pytest.mark.parametrize("name", EGOS)
def test_log_is_where_the_recorded_ego_was(tmp_path, name):
    recording = driven(scenario_of(tmp_path, EGOS[name]))
    assert recording.outcome.ending == "goal"
    assert len(recording.ego) == len(EGOS[name])
    assert np.hypot(*(recording.ego[:, :2] - EGOS[name].select("x", "y").to_numpy()).T).max() < 0.2


def test_actors_follow_their_tables_and_come_and_go(tmp_path):
    walker = track("7", "adult", [1, 3], [1.5, 1.5], at=(40, 6), degrees=90)
    own = {"box": {"kind": "obstacle", "at": {"s": 20, "d": 8}}}
    recording = driven(scenario_of(tmp_path, ego([0, 5], [8, 8]), walker, actors=own))
    assert [actor.name for actor in recording.instance.actors] == ["box", "7"]
    there = recording.valid[:, 1]
    assert recording.times[there].tolist() == walker["time"].to_list()
    assert recording.boxes[there, 1, :2] == pytest.approx(walker.select("x", "y").to_numpy())
    assert recording.velocity[there, 1] == pytest.approx(np.tile((0, 1.5), (21, 1)))
