"""The actors at other step lengths, in tables with spare rows, and while they are out of the scene."""

import math

import numpy as np
import pytest

import jaywalk
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.actor_engine import ActorEngine
from jaywalk.sim.actor_states import ABSENT_DISTANCE
from jaywalk.sim.actor_tables import EGO_ROW, Capacity
from jaywalk.sim.behaviours import SNAPSHOT_COLUMNS, advance
from jaywalk.sim.contact import sweep_boxes

STEPS = [0.02, 0.05, 0.1, 0.25]
FAR_AWAY = {"path": [{"x": 1e7, "y": 0}, {"x": 1e7 + 10, "y": 0}]}


def car(s, d=3.5, **more):
    return {"kind": "car", "size": [4, 2, 1.5], "at": {"s": s, "d": d}} | more


def column(sim_steps, name):
    return np.array([getattr(truth.actor_states, name) for _, truth in sim_steps])


def instance_of(**body):
    return LogicalScenario.load(body).case(0).instance


@pytest.mark.parametrize("dt", STEPS)
def test_a_delayed_event_and_its_acceleration_match_the_closed_form(simulate, dt):
    when = {"checks": [{"of": "time", "value": 0.33, "edge": "rising", "delay": 0.71}]}
    sim_steps = simulate(5, dt, {"a": car(20, script=[{"when": when, "do": {"kph": 18, "accel": 2}}])})
    moving = np.maximum(np.arange(len(sim_steps)) * dt - 1.04, 0)
    x = column(sim_steps, "position")[:, 0, 0]
    assert x - x[0] == pytest.approx(np.where(moving < 2.5, moving**2, 5 * moving - 6.25), abs=1e-5)
    assert column(sim_steps, "accel")[round(2 / dt), 0] == pytest.approx(2)


@pytest.mark.parametrize("dt", STEPS)
def test_a_lane_change_takes_its_time_at_any_step(simulate, dt):
    sim_steps = simulate(3, dt, {"a": car(20, kph=30, script=[{"do": {"shift": -3.5, "shift_seconds": 2}}])})
    assert column(sim_steps, "position")[[round(1 / dt), -1], 0, 1] == pytest.approx([0, -1.75])


@pytest.mark.parametrize("dt", STEPS)
def test_traffic_settles_at_the_intelligent_driver_models_gap(simulate, dt):
    actors = {"follower": car(10, 0, kph=54, behaviour="traffic"), "lead": car(40, 0, kph=36)}
    follower, lead = column(simulate(40, dt, actors, road={"scenery": "open", "length": 900}), "position")[-1, :, 0]
    assert lead - follower - 4 == pytest.approx((2 + 1.3 * 10) / math.sqrt(1 - (10 / 15) ** 4), abs=0.05)


@pytest.mark.parametrize("dt", [0, -0.1, math.inf, math.nan])
def test_a_step_must_be_positive(dt):
    with pytest.raises(jaywalk.InputError, match="a positive number of seconds"):
        ActorEngine(instance_of(), dt)


def test_spare_rows_change_nothing(simulate):
    body = {
        "actors": {"a": car(40, kph=10, script=[{"when": {"ego_seconds": 4}, "do": {"kph": 0, "accel": 3}}])},
        "ego": {"kph": 30},
        "background": {"traffic": 4, "walkers": 6},
    }
    tight, roomy = (simulate(6, 0.1, capacity=capacity, **body) for capacity in (None, Capacity(40, 16)))
    assert not column(tight, "velocity")[-1, 0].any()
    assert np.array_equal(column(tight, "position"), column(roomy, "position"))


def test_episodes_of_one_capacity_stack_and_step_by_a_leading_axis():
    bodies = [{"actors": {"a": car(20, kph=36)}}, {"background": {"traffic": 3, "walkers": 2}}]
    engines = [ActorEngine(instance_of(**body), 0.1, Capacity(12, 4)) for body in bodies]
    rows, scratch = np.stack([engine.rows for engine in engines]), np.empty((13, SNAPSHOT_COLUMNS))
    assert np.stack([engine.event_tables.events for engine in engines]).shape == (2, 4)
    assert rows["valid"][0].tolist() == [1, *[0] * 11, 1] and rows["valid"][:, EGO_ROW].all()
    for episode, engine in enumerate(engines):
        advance(engine.actor_tables, rows[episode], scratch, 0.0, 0.1)
        engine.advance()
        assert rows[episode].tobytes() == engine.rows.tobytes()


def test_too_small_a_capacity_is_refused():
    with pytest.raises(ValueError, match="a capacity of 1 is too small for 2 rows"):
        ActorEngine(instance_of(actors={"a": car(20), "b": car(40)}), 0.1, Capacity(1, 4))


def test_an_actor_is_invalid_while_it_is_out_of_the_scene(simulate):
    back = {"path": [{"s": 20, "d": 3.5}, {"s": 30, "d": 3.5}]}
    script = [{"when": {"time": 1}, "do": {"follow": FAR_AWAY}}, {"when": {"time": 2}, "do": {"follow": back}}]
    sim_steps = simulate(3, 0.5, {"a": car(20, script=script)})
    assert column(sim_steps, "valid")[:, 0].tolist() == [True, True, True, False, False, True, True]
    assert [truth.visibility.visible[0] for _, truth in sim_steps] == column(sim_steps, "valid")[:, 0].tolist()
    assert sim_steps[3].truth.gaps[0] >= ABSENT_DISTANCE


def test_an_invalid_actor_is_not_hit():
    ego = np.array([0.0, 0.0, 0.0, 4.0, 2.0])
    boxes = np.array([ego, ego])
    gaps, _, hit = sweep_boxes(ego, ego, boxes, boxes, np.array([False, True]))
    assert (gaps.tolist(), hit) == ([ABSENT_DISTANCE, 0], 1)


def test_traffic_ignores_an_invalid_actor():
    actors = {"parked": car(30, 0), "follower": car(10, 0, kph=36, behaviour="traffic")}
    engine = ActorEngine(instance_of(actors=actors))
    engine.state["valid"][0] = False
    for _ in range(30):
        engine.advance()
    assert engine.state["speed"][1] == pytest.approx(10)
