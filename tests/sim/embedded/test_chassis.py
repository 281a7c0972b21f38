"""The ego's physics, against closed forms and at several step lengths."""

import math

import pytest

import jaywalk

STEPS = [0.02, 0.05, 0.1, 0.25]


@pytest.mark.parametrize("dt", STEPS)
@pytest.mark.parametrize(("kph", "rain", "delay", "jerk"), [(20, 0, 0.1, 40), (50, 0, 0.1, 40), (100, 1, 0.25, 15)])
def test_full_braking_matches_the_closed_form(simulate, kph, rain, delay, jerk, dt):
    vehicle = {"actuator_delay": delay, "max_jerk": jerk}
    first, *_, last = simulate(7, dt, accel=-20, ego={"kph": kph, "vehicle": vehicle}, weather={"rain": rain})
    speed, decel = kph / 3.6, (0.9 - 0.3 * rain) * 9.81
    ramp = decel / jerk
    expected = speed * (delay + ramp) - jerk * ramp**3 / 6 + (speed - decel * ramp / 2) ** 2 / (2 * decel)
    assert (last.truth.time, last.truth.ego.speed) == (7, 0)
    assert last.truth.ego.x - first.truth.ego.x == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize("dt", STEPS)
@pytest.mark.parametrize(("kph", "steer"), [(15, 0.2), (90, 0.5)])
def test_turning_follows_the_bicycle_model_until_the_tyres_slide(simulate, kph, steer, dt):
    before, after = (truth.ego for _, truth in simulate(2, dt, steer=steer, ego={"kph": kph})[-2:])
    speed = kph / 3.6
    curvature = min(math.tan(steer) / 2.67, 0.8 * 0.9 * 9.81 / speed**2)
    yaw_rate = speed * curvature * math.cos(math.atan(1.349 * curvature))
    assert (after.heading - before.heading) / dt == pytest.approx(yaw_rate)


def test_the_station_keeps_up_with_long_steps(simulate):
    first, *_, last = simulate(4, 1.0, ego={"kph": 108})
    assert last.truth.ego.station - first.truth.ego.station == pytest.approx(120)


@pytest.mark.parametrize(
    ("road", "ego", "within"),
    [
        ({"kind": "curve", "radius": -60}, {"kph": 50, "start": 40, "distance": 170}, 0.15),
        ({"kind": "junction"}, {"kph": 15, "start": 90, "distance": 60, "turn": "right"}, 0.3),
        ({"kind": "junction"}, {"kph": 20, "start": 90, "distance": 60, "turn": "left"}, 0.3),
    ],
)
def test_agents_follow_the_route(road, ego, within):
    run = jaywalk.run({"road": road, "ego": ego}, stack="ideal", agent="cruise")
    line = run.episode.recording.setup.route.line
    assert run.outcome.ending == "goal"
    assert max(abs(line.project(x, y)[1]) for x, y in run.episode.recording.ego[:, :2]) < within
