from dataclasses import astuple

import numpy as np
import pytest

from jaywalk import COASTING, Category, Detections, Tracks
from jaywalk.perception.pc3t.state import PC3TSettings
from jaywalk.perception.pc3t.tracker import PC3T


@pytest.fixture
def context(start, context_of):
    return context_of(*start())


def people(*places):
    count = len(places)
    return Detections(
        np.zeros(count, np.int64),
        np.full(count, 0.9),
        position=np.reshape(places, (count, 2)).astype(float),
        size=np.tile([0.5, 0.5, 1.7], (count, 1)),
        heading=np.zeros(count),
        covariance=np.tile(0.005 * np.eye(2), (count, 1, 1)),
        key=np.arange(count),
    )


def follow(context, frames, **settings):
    tracker = PC3T(PC3TSettings(**settings))
    tracker.reset(context.setup)
    return [tracker.track(frame, context) for frame in frames]


@pytest.mark.parametrize("speed", [12.0, 20.0, 31.0, 45.0])
@pytest.mark.parametrize("category", [Category.PEDESTRIAN, Category.CYCLIST, Category.MOTORCYCLIST, Category.CAR])
def test_fast_traffic_ahead_gets_one_track_whatever_it_is_taken_for(context, category, speed):
    x, y = context.ego[:2]
    frames = [people((x + 15 + 0.1 * speed * step, y)).replace(category=np.array([category])) for step in range(12)]
    outputs = follow(context, frames, wary=False)[2:]
    assert len({int(identity) for tracks in outputs for identity in tracks.id}) == 1
    assert [len(tracks) for tracks in outputs] == [1] * 10
    assert outputs[-1].velocity[0] == pytest.approx((speed, 0), abs=0.2)
    assert outputs[-1].category[0] == (Category.MOTORCYCLIST if category == Category.PEDESTRIAN else category)


def test_a_walker_behind_a_ghost_is_neither_delayed_nor_taken_for_traffic(context):
    x, y = context.ego[:2]
    outputs = follow(context, [people((x + 10, y)), *(people((x + 11.5, y + 0.1 * step)) for step in range(6))])
    assert [len(tracks) for tracks in outputs] == [0, 0, 1, 1, 1, 1, 1]
    assert outputs[-1].category[0] == Category.PEDESTRIAN
    assert outputs[-1].velocity[0] == pytest.approx((0, 1), abs=0.1)


def test_a_sure_detection_is_not_reported_twice_as_a_guess_at_fast_traffic(context):
    x, y = context.ego[:2]
    _, second = follow(context, [people((x + 10, y)), people((x + 12, y))], sure_score=0.8)
    assert second.detection.tolist() == [0] and not second.velocity.any()


def test_tracker_learns_the_velocity_and_coasts_through_a_gap(context):
    frames = [people() if 20 <= step < 26 else people((10, 0.14 * step)) for step in range(30)]
    outputs = follow(context, frames)
    assert len(outputs[0]) == 0
    assert {tracks.id[0] for tracks in outputs[1:]} == {0}
    assert outputs[19].velocity[0] == pytest.approx((0, 1.4), abs=0.03)
    assert outputs[25].detection[0] == COASTING
    assert outputs[25].position[0] == pytest.approx((10, 3.5), abs=0.05)


def test_lost_confidence_widens_the_search(context):
    frames = [people((10, 0))] * 10 + [people()] * 12 + [people((10, 1.4))] * 3
    assert follow(context, frames)[-1].id.tolist() == [0]
    assert follow(context, frames, confidence_half_life=1e6)[-1].id.tolist() == [1]


def test_a_track_found_again_far_off_does_not_take_the_jump_for_a_velocity(context):
    outputs = follow(context, [people((10, 0))] * 10 + [people()] * 12 + [people((10, 1.4))] * 4)
    assert len(outputs[22]) == 0
    assert outputs[-1].velocity[0] == pytest.approx((0, 0), abs=0.01)


def test_two_who_pass_each_other_keep_their_ids(context):
    outputs = follow(context, [people((10, 0.14 * step - 2), (10.4, 2 - 0.14 * step)) for step in range(30)])
    assert outputs[-1].id.tolist() == [0, 1]
    assert outputs[-1].velocity[:, 1] == pytest.approx([1.4, -1.4], abs=0.05)


def test_tracks_end_and_a_single_blip_never_starts_one(context):
    assert len(follow(context, [people((10, 0))] * 10 + [people()] * 10)[-1]) == 0
    assert not any(len(tracks) for tracks in follow(context, [people((10, 0)), people(), people()]))


def test_a_standing_car_whose_box_grows_away_from_the_ego_gains_no_speed(context):
    rear, y = context.ego.x + 20, context.ego.y + 3

    def seen(length):
        box = {"size": np.array([[length, 1.8, 1.5]]), "category": np.array([Category.CAR])}
        return people((rear + length / 2, y)).replace(**box)

    tracks = follow(context, [seen(length) for length in [4.0] * 6 + [4.4, 4.8, 5.2, 5.6, 6.0]])[-1]
    assert np.abs(tracks.velocity).max() < 0.05


def test_a_full_table_grows_and_the_capacity_changes_no_result(context):
    draws, (x, y) = np.random.default_rng(0), context.ego[:2]
    crowd = np.array([(x + 5 + 3 * (n // 10), y + 3 * (n % 10) - 15) for n in range(150)])
    frames = [people(*crowd[draws.random(150) < step / 20]) for step in range(20)] + [people(*crowd)] * 12
    outputs = []
    for capacity in (0, 1, 1000):
        (tracker := PC3T(capacity=capacity)).reset(context.setup)
        outputs.append([astuple(tracker.track(frame, context)) for frame in frames])
    np.testing.assert_equal(outputs[0], outputs[2])
    np.testing.assert_equal(outputs[1], outputs[2])
    assert sorted(Tracks(*outputs[0][-1]).detection) == [*range(150)]


def test_a_row_that_is_used_again_keeps_nothing_of_its_last_track(context):
    car = people((30, 5)).replace(category=np.array([Category.CAR]), embedding=np.array([[1.0, 0.0]]))
    walk = [people((10, 0.14 * step)).replace(embedding=np.array([[0.0, 1.0]])) for step in range(6)]
    reused, fresh = follow(context, [car] * 10 + [people()] * 25 + walk)[-1], follow(context, walk)[-1]
    assert reused.id.tolist() == [1]
    np.testing.assert_equal(astuple(reused.replace(id=fresh.id)), astuple(fresh))
