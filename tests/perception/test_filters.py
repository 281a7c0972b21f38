import numpy as np
import pytest
from filterpy.common import Q_continuous_white_noise, kinematic_kf
from filterpy.kalman import IMMEstimator, KalmanFilter

from jaywalk import COASTING, FORECAST_TIMES, Category, Detections, Tracks
from jaywalk.core import kalman
from jaywalk.perception.pc3t.state import PC3TSettings
from jaywalk.perception.pc3t.tracker import PC3T
from jaywalk.prediction.constant_velocity import ConstantVelocity
from jaywalk.prediction.imm import IMM, STEADY, STOPPING, imm_step, models
from jaywalk.prediction.kinematic import Kinematic

NOISE = np.array([[0.04, 0.01], [0.01, 0.09]])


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


def test_kalman_step_matches_filterpy():
    reference = kinematic_kf(2, 2, 0.1, dim_z=2, order_by_dim=False)
    reference.H = np.eye(2, 6)
    reference.Q, reference.R = Q_continuous_white_noise(3, 0.1, 3.0, block_size=2, order_by_dim=False), NOISE
    mean, covariance = np.zeros((1, 6)), np.eye(6)[None].copy()
    for position in np.random.default_rng(0).normal(size=(25, 2)):
        reference.predict()
        reference.update(position)
        kalman.predict(mean, covariance, *kalman.motion_model(2, 0.1), 3.0 * np.eye(2)[None])
        assert kalman.update(mean[0], covariance[0], *position, *NOISE.ravel()[[0, 1, 3]]) == pytest.approx(
            reference.log_likelihood
        )
    assert mean[0] == pytest.approx(reference.x.ravel())
    assert covariance[0] == pytest.approx(reference.P)


def test_imm_step_matches_filterpy():
    transitions, noises = models(0.1)
    switching = np.array([[0.9, 0.06, 0.04], [0.1, 0.85, 0.05], [0.1, 0.1, 0.8]])
    filters = [KalmanFilter(6, 2) for _ in transitions]
    for each, transition, noise in zip(filters, transitions, noises, strict=True):
        each.F, each.Q, each.R, each.H = transition, np.kron(noise, np.eye(2)), NOISE, np.eye(2, 6)
    reference = IMMEstimator(filters, np.array([0.5, 0.3, 0.2]), switching)
    means, covariances, weights = np.zeros((1, 3, 6)), np.tile(np.eye(6), (1, 3, 1, 1)), np.array([[0.5, 0.3, 0.2]])
    for position in np.cumsum(np.random.default_rng(0).normal(0.1, 0.1, (20, 2)), axis=0):
        reference.predict()
        reference.update(position)
        imm_step(means, covariances, weights, position[None], NOISE, transitions, noises, switching)
    assert weights[0] == pytest.approx(reference.mu)
    assert means[0] == pytest.approx(np.array([each.x.ravel() for each in filters]))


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


def walker(y, speed):
    return Tracks(
        np.array([4]), np.array([0]), np.array([[10.0, y]]), np.array([[0.0, speed]]), np.ones((1, 3)), np.zeros(1)
    )


def test_constant_velocity_is_a_straight_line_whose_spread_grows(context):
    forecasts = ConstantVelocity().predict(walker(1, 1.5), context)
    assert forecasts.paths[0, 0, :, 1] == pytest.approx(1 + 1.5 * FORECAST_TIMES)
    assert (np.diff(forecasts.spread[0, 0]) > 0).all()


@pytest.mark.parametrize(("slowing", "mode"), [(0.0, STEADY), (0.12, STOPPING)])
def test_imm_tells_walking_on_from_stopping(context, slowing, mode):
    predictor, y, speed = IMM(), 0.0, 2.0
    predictor.reset(context.setup)
    for step in range(30):
        speed *= 1 - slowing * (step >= 20)
        y += 0.1 * speed
        forecasts = predictor.predict(walker(y, speed), context)
    assert forecasts.weights[0].argmax() == mode
    assert len(predictor.predict(Tracks.empty(), context)) == 0


def vehicle(x, y, velocity, accel=(0.0, 0.0)):
    columns = ([[x, y]], [velocity], [[4.5, 1.8, 1.5]], [0.0])
    return Tracks(np.array([1]), np.array([Category.CAR]), *map(np.array, columns), accel=np.array([accel]))


def kinematic_path(context, tracks):
    (predictor := Kinematic()).reset(context.setup)
    return predictor.predict(tracks, context).paths[0, 0]


def test_a_braking_car_is_forecast_to_stop_and_not_to_reverse(context):
    x, y = context.ego.x + 20, context.ego.y
    path = kinematic_path(context, vehicle(x, y, (10.0, 0.0), (-5.0, 0.0)))
    times = np.minimum(FORECAST_TIMES, 2)
    assert path == pytest.approx(np.column_stack([x + 10 * times - 2.5 * times**2, y + 0 * times]))


def test_a_lane_change_ends_in_the_next_lane_and_a_parked_car_does_not_slide(start, context_of):
    context = context_of(*start(road={"lanes": 2}))
    x, y = context.ego.x + 20, context.ego.y
    assert kinematic_path(context, vehicle(x, y + 2.5, (10.0, -1.5)))[-1] == pytest.approx((x + 30, y))
    assert kinematic_path(context, vehicle(x, y + 3.5, (0.0, -0.8)))[-1] == pytest.approx((x, y + 3.5))


def test_a_car_on_a_bend_is_forecast_to_keep_its_lane(start, context_of):
    context = context_of(*start(road={"kind": "curve", "radius": 100, "length": 150}))
    line = context.setup.route.line
    x, y, heading = line.pose(context.ego.station + 15)
    path = kinematic_path(context, vehicle(x, y, (12 * np.cos(heading), 12 * np.sin(heading))))
    assert line.project(*path[-1]) == pytest.approx((context.ego.station + 15 + 36, 0), abs=0.05)


def test_a_standing_car_whose_box_grows_away_from_the_ego_gains_no_speed(context):
    rear, y = context.ego.x + 20, context.ego.y + 3

    def seen(length):
        box = {"size": np.array([[length, 1.8, 1.5]]), "category": np.array([Category.CAR])}
        return people((rear + length / 2, y)).replace(**box)

    tracks = follow(context, [seen(length) for length in [4.0] * 6 + [4.4, 4.8, 5.2, 5.6, 6.0]])[-1]
    assert np.abs(tracks.velocity).max() < 0.05
