import math

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import stats
from scipy.spatial import ConvexHull

from jaywalk.core.assignment import greedy_pairs
from jaywalk.core.geometry.boxes import box_gap, corners, image_iou, time_to_touch
from jaywalk.core.geometry.frames import bearing
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.randomness import normals, stream, uniforms
from jaywalk.sim.contact import sweep_boxes

boxes = st.tuples(st.floats(-8, 8), st.floats(-8, 8), st.floats(-7, 7), st.floats(0.3, 6), st.floats(0.3, 3)).map(
    np.array
)


def minkowski_gap(first, second):
    """The signed distance from the origin to the hull of all corner differences."""
    hull = ConvexHull((corners(first)[:, None] - corners(second)).reshape(-1, 2))
    if (hull.equations[:, 2] <= 0).all():
        return hull.equations[:, 2].max()
    start, end = hull.points[hull.simplices].transpose(1, 0, 2)
    along = np.clip(np.sum(-start * (end - start), axis=1) / np.sum((end - start) ** 2, axis=1), 0, 1)
    return np.linalg.norm(start + along[:, None] * (end - start), axis=1).min()


@given(boxes, boxes)
def test_gap_agrees_with_the_minkowski_difference(first, second):
    assert box_gap(first, second) == pytest.approx(minkowski_gap(first, second), abs=1e-6)


@given(boxes, boxes, st.floats(-30, 30), st.floats(-30, 30))
def test_swept_contact_agrees_with_the_closed_form(ego, actor, dx, dy):
    moved = actor + np.array([dx, dy, 0, 0, 0])
    gaps, share, hit = sweep_boxes(ego, ego, actor[None], moved[None])
    exact = time_to_touch(ego, actor, dx, dy)
    if exact <= 1:
        assert hit == 0 and gaps[0] == 0
        assert share <= exact + 1e-9
    if hit == 0:
        assert box_gap(ego, actor + share * (moved - actor)) < 1e-3


def test_a_thin_object_is_not_jumped_over():
    before, after = np.array([0, 0, 0, 4.0, 2]), np.array([7, 0, 0, 4.0, 2])
    post = np.array([[3.5, 0, 0, 0.1, 0.1]])
    _, share, hit = sweep_boxes(before, after, post, post)
    assert (hit, share) == (0, pytest.approx(1.45 / 7, abs=1e-4))


def test_iou_of_known_boxes():
    found = image_iou(np.array([[0, 0, 2, 2.0]]), np.array([[1, 1, 3, 3.0], [0, 0, 2, 2], [2, 0, 4, 2], [0, 0, 0, 0]]))
    assert found[0] == pytest.approx([1 / 7, 1, 0, 0])


@given(st.floats(-10, 70), st.floats(-4, 4))
def test_projection_undoes_placement(s, d):
    angle = np.linspace(0, 1.5, 60)
    line = Polyline.through(40 * np.column_stack([np.sin(angle), 1 - np.cos(angle)]))
    assert line.project(*line.pose(s, d)[:2]) == pytest.approx((s, d), abs=0.06)


def test_heading_is_exact_on_both_sides_of_a_corner():
    line = Polyline.through([(0, 0), (10, 0), (10, 10)])
    assert line.pose(9) == pytest.approx((9, 0, 0))
    assert line.pose(11, 1) == pytest.approx((9, 1, math.pi / 2))


@given(st.floats(0.001, 2 * math.pi - 0.001), st.floats(0.01, 100))
def test_fast_bearing(angle, distance):
    assert bearing(distance * math.cos(angle), distance * math.sin(angle)) == pytest.approx(angle, abs=2e-5)


def test_greedy_matching_takes_the_cheapest_first_and_skips_forbidden_pairs():
    assert greedy_pairs(np.array([[2, 9], [1, 3], [np.nan, np.inf]])).tolist() == [1, 0, -1]


def test_draws_have_the_right_distribution_and_depend_on_nothing_else():
    key, actors = stream(1, "test"), np.arange(5000)
    assert stats.kstest(uniforms(key, actors, 3), "uniform").pvalue > 0.01
    assert stats.kstest(normals(key, actors, 3), "norm").pvalue > 0.01
    assert abs(np.corrcoef(uniforms(key, actors, 3), uniforms(key, actors, 4))[0, 1]) < 0.05
    assert uniforms(key, actors[7:8], 3)[0] == uniforms(key, actors, 3)[7]
