"""A Leaderboard agent with CARLA's real client in its environment, against the stand-in server."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from leaderboard_agents import CAMERA, EXAMPLE, KEEP, LIDAR, OPEN, kept, notes, write_agent

import jaywalk
from jaywalk.stack.adapters.leaderboard.peer import carla_types

pytestmark = [pytest.mark.slow, pytest.mark.carla]

triples = st.tuples(*[st.floats(-80, 80)] * 3)


@given(triples, triples, triples)
def test_the_supplied_types_agree_with_the_clients(location, rotation, point):
    import carla

    def answers(module):
        pose, other = module.Transform(module.Location(*location), module.Rotation(*rotation)), module.Location(*point)
        control = module.VehicleControl(0.25, 0.5, 0.75, True)
        vectors = pose.get_forward_vector(), pose.get_right_vector(), pose.get_up_vector(), (other - pose.location) * 2
        numbers = pose.location.distance(other), control.throttle, control.steer, control.brake, control.hand_brake
        coordinates = [(each.x, each.y, each.z) for each in (*vectors, pose.transform(other), other)]
        return np.r_[numbers, np.ravel(coordinates), np.ravel([pose.get_matrix(), pose.get_inverse_matrix()])]

    assert answers(carla_types) == pytest.approx(answers(carla), abs=1e-3)


def test_a_car_on_the_left_arrives_at_negative_y(server):
    scenario = OPEN | {"actors": {"car": {"kind": "car", "at": {"s": 10, "d": 3.5}}}}
    sensors = [CAMERA, CAMERA | {"id": "above", "z": 20, "pitch": -90}, LIDAR]
    agent = write_agent(sensors, f"{KEEP}\nnote(type(control).__module__)")
    jaywalk.run(scenario, agent=agent, sim=server.address(road="own"))
    right, left = (points[points[:, 2] > -1.5] for points in (kept(0)["lidar"], kept(1)["lidar"]))
    assert len(right) == 0 and len(left) > 100 and np.all(np.abs(left[:, :2] - (12.2, -3.5)) < (3, 1.3))
    assert kept(1)["above"].shape == (64, 96, 4) and notes()[0] == ["carla.libcarla"]


def test_the_example_follows_a_bend_and_stops_for_a_walker(server):
    scenario = {
        "road": {"kind": "curve", "radius": 40},
        "ego": {"kph": 30, "start": 85},
        "duration": 6,
        "actors": {"walker": {"kind": "adult", "at": {"s": 38}}},
    }
    run = jaywalk.run(scenario, agent=EXAMPLE, sim=server.address(road="own"))
    ego = run.episode.recording.ego
    assert not run.outcome.collided and run.outcome.min_gap < 6 and ego[:, 3].min() < 0.1
    assert ego[-1, 2] - ego[0, 2] > 0.6 and run.outcome.lane_departure == 0
