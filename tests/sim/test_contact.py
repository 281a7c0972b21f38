"""When, where and by whose fault the ego touches an actor."""

import pytest

import jaywalk

EGO_WIDTH = 1.815


@pytest.mark.parametrize("dt", [0.02, 0.1, 0.5])
def test_the_time_of_a_contact_does_not_depend_on_the_step(simulate, dt):
    lead = {"kind": "car", "size": [4, 2, 1.5], "at": {"s": 12.3}, "kph": 18}
    contact = next(truth.contact for _, truth in simulate(3, dt, {"lead": lead}, ego={"kph": 36}) if truth.contact)
    assert (contact.time, contact.impact_speed) == pytest.approx((10.3 / 5, 5), abs=1e-3)


@pytest.mark.parametrize(("name", "side", "reference"), [("cpna", -1, 0.06), ("cpfa", 1, 0.06), ("cpnco", -1, 0.0405)])
@pytest.mark.parametrize(("kph", "impact"), [(10, 25), (35, 50), (60, 75), (47, 10), (20, 90)])
def test_ncap_targets_are_hit_at_the_stated_speed_and_point(name, side, reference, kph, impact):
    outcome = jaywalk.run(f"ncap/{name}", set={"ego_kph": kph, "impact": impact}, stack="ideal", agent="cruise").outcome
    assert outcome.at_fault
    assert 3.6 * outcome.impact_speed == pytest.approx(kph, abs=0.01)
    # The reference point trails the centre of the box, so it lies towards the side that the target came from.
    assert outcome.impact_offset + side * reference == pytest.approx(side * EGO_WIDTH * (0.5 - impact / 100), abs=0.005)


@pytest.mark.parametrize(("speed", "fault"), [(0, False), (30, True)])
def test_a_walker_who_walks_into_a_standing_car_is_not_its_fault(speed, fault):
    walker = {"kind": "adult", "at": {"s": 15 if speed else -2, "d": -2.5}, "heading_deg": 90, "kph": 5}
    outcome = jaywalk.run({"ego": {"kph": speed}, "actors": {"a": walker}}, stack="ideal", agent="cruise").outcome
    assert (outcome.collided, outcome.at_fault) == (True, fault)
