"""Where buildings, trees and street furniture stand."""

import pytest

from jaywalk.core.world.lane_strips import covers, lane_strips
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.actor_states import Prop
from jaywalk.sim.scenery import place_props


@pytest.mark.parametrize("kind", ["straight", "curve", "junction"])
def test_scenery_stays_off_the_carriageway(kind):
    instance = LogicalScenario.load({"road": {"kind": kind, "radius": 50}}).case(0).instance
    props, driving = place_props(instance), lane_strips(instance.road, "driving")
    assert {Prop.BUILDING, Prop.TREE, Prop.LAMP} <= set(props.kind)
    assert not any(covers(driving, x, y) for x, y, _ in props.position)
