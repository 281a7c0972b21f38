import math
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, strategies as st

import jaywalk
from jaywalk.core.records import Ego
from jaywalk.core.world.rig import Camera
from jaywalk.prediction.multiverse.grid import COLUMNS, ROWS, UNSEEN, Grids, Viewpoint, fill_history
from jaywalk.prediction.multiverse.network import scene_shares
from jaywalk.prediction.multiverse.stage import Multiverse


@given(st.floats(6, 45), st.floats(-4, 4), st.floats(-math.pi, math.pi), st.floats(0, 25), st.floats(-20, 20))
def test_the_ground_goes_into_the_image_and_back(ahead, beside, heading, pitch, yaw):
    camera = Camera(z=2.5, y=0.4, pitch_deg=pitch, yaw_deg=yaw)
    view, place = (
        Viewpoint(camera, Ego(50, -7, heading, 0)),
        np.array([50 - 7j + complex(ahead, beside) * np.exp(1j * heading)]),
    )
    u, v, depth = camera.projection @ (ahead, beside, 0, 1)
    assert view.to_image(place) == pytest.approx(complex(u, v) / depth) and view.to_ground(
        view.to_image(place)
    ) == pytest.approx(place)
    cells = np.array([[[2 - 1j, 0]]])
    assert (grids := view.grids(place)).to_cells(grids.to_pixels(cells)) == pytest.approx(cells)


def test_a_grid_reads_the_classes_under_it_and_a_short_history_is_carried_backwards():
    classes = np.repeat([[1] * 32 + [3] * 32], 32, axis=0).astype(np.uint8)
    scene = Grids(np.array([325 + 300j]), np.array([40.0])).scenes(classes, Camera())[0]
    assert scene[3].tolist() == [1] * 6 + [3] * 7 and scene[:, 6].tolist() == [3] * 5 + [UNSEEN] * 2
    states = np.full((1, 8, 2), np.nan, complex)
    states[0, 6:] = (10, 1), (11, 5)
    assert fill_history(states)[0] == pytest.approx([*(10 - 0.4 * np.arange(7))[::-1], 11])


def walking(speed):
    past = torch.zeros(1, 8, 2)
    past[0, :, 0] = speed * torch.arange(-7, 1)
    return past, scene_shares(torch.full((1, ROWS, COLUMNS), UNSEEN))


def test_the_beams_differ_and_their_weights_are_the_decoders_own_chances():
    model, (past, scene) = Multiverse().network.forecaster, walking(0.4)
    beams = model.search(past, scene, 5)
    assert len(beams.paths[0].unique(dim=0)) == 5 and (beams.weights.diff() <= 0).all()
    assert beams.paths[0, 0, 5].tolist() == pytest.approx([2.4, 0], abs=0.6)
    assert beams.heat[0, 3, 7:10].min() > 10 * beams.heat[0, 3, :5].max()
    # One who stands still is all but sure to stay in the middle cell, so that beam's cells are known.
    still = model.search(*walking(0.0), 1)
    assert torch.allclose(
        model(*walking(0.0), torch.full((1, 12), ROWS * COLUMNS // 2))[1], still.paths[:, 0], atol=1e-5
    )


def test_multiverse_drives_the_planner_and_its_heat_reaches_the_report():
    run = jaywalk.run("ncap/cpna", stack="ideal", use={"prediction": "multiverse"}, set={"ego_kph": 30}, out="run")
    forecasts = run.episode.recording.perception.forecasts
    assert not run.outcome.collided and run.errors.prediction.top1_ade < 2
    assert forecasts.heat_box.any() and forecasts.weights.sum(axis=1) == pytest.approx(1)
    assert '"percent"' in Path("run/report.html").read_text()
