"""Safety tests. Run them with `pytest examples/test_safety.py`."""

import pytest


@pytest.mark.jaywalk("ncap/cpna", seeds=2, set={"ego_kph": [20, 40]}, agent="aeb")
def test_it_stops_for_a_crossing_walker(episode):
    episode.assert_no_contact()


@pytest.mark.jaywalk("kerb-wait", seeds=2, agent="aeb")
def test_it_passes_people_who_wait(episode):
    episode.assert_no_needless_brake()
    episode.assert_arrives()


@pytest.mark.jaywalk("urban/test", seeds=10, stack="surrogate")
def test_it_seldom_collides_in_town(episodes):
    episodes.assert_collision_rate(below=0.15, confidence=0.95)
