import numpy as np
import pytest

from jaywalk import FORECAST_TIMES, Category, Tracks
from jaywalk.prediction.constant_velocity import ConstantVelocity
from jaywalk.prediction.kinematic import Kinematic


@pytest.fixture
def context(start, context_of):
    return context_of(*start())


def walker(y, speed):
    return Tracks(
        np.array([4]), np.array([0]), np.array([[10.0, y]]), np.array([[0.0, speed]]), np.ones((1, 3)), np.zeros(1)
    )


def test_constant_velocity_is_a_straight_line_whose_spread_grows(context):
    forecasts = ConstantVelocity().predict(walker(1, 1.5), context)
    assert forecasts.paths[0, 0, :, 1] == pytest.approx(1 + 1.5 * FORECAST_TIMES)
    assert (np.diff(forecasts.spread[0, 0]) > 0).all()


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
