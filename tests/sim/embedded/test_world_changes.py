"""A step that is rendered again in a changed world is the step of a scenario that was written that way."""

import numpy as np

from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.actor_states import Prop
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.sim.simulator import WorldChange
from jaywalk.sim.solids import hidden_by

RIG = Rig.of(cameras=[{"width": 160, "height": 80}], lidar={"beams": 32, "columns": 512})
WALKER = {"kind": "adult", "at": {"s": 20, "d": 0}}
VAN = {"kind": "van", "at": {"s": 12, "d": 0}}


def first_step(simulator=None, **keys):
    scenario = {"road": {"scenery": "open"}, "actors": {"walker": WALKER}} | keys
    return (simulator or EmbeddedSimulator()).reset(LogicalScenario.load(scenario).case(0).instance, RIG)


def assert_same(frame, other):
    assert np.array_equal(frame.image(0), other.image(0)) and np.array_equal(frame.points, other.points)


def test_clear_air_and_daylight_give_the_frame_of_a_clear_day():
    frame, truth = first_step(weather={"light": "night", "fog": 0.8, "rain": 0.5})
    before = frame.image(0)
    assert_same(truth.render(WorldChange(("rain", "fog", "light"))).frame, first_step().frame)
    assert_same(truth.render(WorldChange(("rain", "fog"))).frame, first_step(weather={"light": "night"}).frame)
    assert np.array_equal(frame.unread().image(0), before)


def test_an_actor_that_is_not_rendered_hides_nothing():
    _, truth = first_step(actors={"walker": WALKER, "van": VAN})
    changed = truth.render(WorldChange(actors=frozenset([1])))
    assert_same(changed.frame, first_step().frame)
    assert not truth.visibility.visible[0] and changed.visibility.visible[0]
    assert truth.actor_states.valid.all()


def test_props_that_are_not_rendered_come_back():
    frame, truth = first_step(simulator := EmbeddedSimulator(), road={"scenery": "town"})
    image, points = frame.image(0), frame.points
    bare = truth.render(WorldChange(props=frozenset(range(len(simulator.props))))).frame
    assert points[:, 2].max() > 3 and bare.points[:, 2].max() < 2.2
    assert (bare.image(0) != image).mean() > 0.2
    assert np.array_equal(frame.unread().image(0), image) and np.array_equal(frame.unread().points, points)


def test_what_hides_an_actor():
    beside = {"kind": "van", "at": {"s": 12, "d": 3.5}}
    _, truth = first_step(simulator := EmbeddedSimulator(), actors={"walker": WALKER, "van": VAN, "other": beside})
    states, eye = truth.actor_states, np.array([truth.ego.x, truth.ego.y, 1.5])
    hedge = simulator.props.select(np.array([0])).replace(
        kind=np.array([Prop.HEDGE]), position=states.position[:1] - (1, 0, 0), size=np.array([[0.3, 3, 0.9]])
    )
    assert hidden_by(states, hedge.replace(heading=np.zeros(1)), 0, eye).tolist() == [0, 1, 0, 0.5]
