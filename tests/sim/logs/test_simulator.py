"""A recorded drive as a simulator."""

import pytest

import jaywalk
from jaywalk.sim.logs.kitti_drives import open_kitti
from jaywalk.sim.logs.simulator import LogSimulator


@pytest.fixture
def log(tmp_path):
    """A car that drives away from a standing ego at 10 m/s, and is labelled in frames 1 to 3 of 5."""

    def car(frame):
        return f"{frame} 7 Car 0 0 0 280 140 360 200 1.5 1.8 4 -2 1.65 {20 + frame} -1.5708"

    files = {
        "calib": "P2: 500 0 320 0 0 500 160 0 0 0 1 0",
        "label_02": "\n".join(map(car, (1, 2, 3))),
        "detections": car(4) + " 0.9",
    }
    for folder, text in files.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "0000.txt").write_text(text)
    drive = open_kitti(tmp_path, None, tmp_path / "detections", None)
    return LogSimulator(drive), drive.rig


def test_an_actor_is_valid_where_it_has_a_label(log):
    simulator, rig = log
    truths = [simulator.reset(simulator.instance, rig).truth, *(simulator.step(0, 0).truth for _ in range(4))]
    assert [truth.actor_states.valid[0] for truth in truths] == [False, True, True, True, False]
    assert [truth.finished for truth in truths] == [False] * 4 + [True]
    assert truths[2].actor_states.position[0] == pytest.approx([22, 2, 0])


def test_another_step_length_is_refused(log):
    simulator, rig = log
    with pytest.raises(jaywalk.InputError, match=r"steps of 0\.1 s, not 0\.05 s"):
        simulator.reset(simulator.instance, rig, 0.05)
