"""The world is changed on CARLA too, here against the stand-in server."""

import numpy as np
import pytest

import jaywalk

pytestmark = [pytest.mark.slow, pytest.mark.carla]

RIG = {"cameras": [{"width": 64, "height": 48}], "lidar": {"beams": 16, "columns": 256}}
CROSSING = {"when": {"meet": {}}, "do": {"kph": 7}}
WALKER = {"kind": "adult", "at": {"s": 18, "d": -3}, "heading_deg": 90, "script": [CROSSING]}
NIGHT = {"ego": {"kph": 25, "distance": 20}, "duration": 8, "actors": {"walker": WALKER}, "weather": {"light": "night"}}


class BrakesOnlyByDay:
    def reset(self, setup):
        self.speed = setup.route.speed

    def act(self, tracks, forecasts, context):
        x, y, z, _ = context.frame.points.T
        is_blocked = ((x > 2.5) & (x < 12) & (np.abs(y) < 2) & (z > 0.5) & (z < 2)).any()
        is_day = context.frame.image(0)[:4, 28:36].mean() > 90
        return jaywalk.Control(-9.0 if is_day and is_blocked else min(self.speed - context.ego.speed, 2.0))


@pytest.mark.parametrize(("repairs", "ending"), [((), "contact"), (("light",), "goal")])
def test_the_repair_of_the_light_reaches_the_cameras(server, repairs, ending):
    stack = {"extends": "sensors", "rig": RIG}
    run = jaywalk.run(NIGHT, stack=stack, agent=BrakesOnlyByDay, repairs=repairs, sim=server.address())
    assert run.outcome.ending == ending
