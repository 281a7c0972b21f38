import pytest

import jaywalk


@pytest.mark.parametrize(
    "use",
    [
        {"tracking": "deepsort"},
        {"tracking": "bytetrack"},
        {"detection": "pillars"},
        {"tracking": {"use": "pc3t", "paper": True}},
    ],
    ids=str,
)
@pytest.mark.slow
def test_each_stops_the_car_and_can_be_explained(use):
    options = {"set": {"ego_kph": 30}, "use": use, "agent": "aeb"}
    safe = jaywalk.run("ncap/cpna", **options)
    assert not safe.outcome.collided and safe.errors.tracking.velocity_error < 0.6
    assert jaywalk.explain(jaywalk.run("ncap/cpna", faults={"latency.delay": 1.5}, **options)).cause == "latency"


@pytest.mark.slow
def test_the_camera_stack_stops_for_a_walker_and_explain_names_a_planted_bias():
    case = {"stack": "camera", "agent": "aeb", "set": {"ego_kph": 30}}
    assert not jaywalk.run("ncap/cpna", **case).outcome.collided
    crash = jaywalk.run("ncap/cpna", **case, faults={"localization.range_bias": 8})
    assert crash.outcome.collided and jaywalk.explain(crash).cause == "localization"
