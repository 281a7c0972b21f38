"""jaywalk's own stacks and agents, under its own gate. examples/test_safety.py has more."""

import pytest


@pytest.mark.jaywalk(["ncap/cpna", "ncap/cpfa", "ncap/cpnco", "ncap/cbna", "ncap/ccrs"], seeds=1, agent="aeb")
def test_fusion_stops_in_the_basic_tests(episode):
    episode.assert_no_contact()
    episode.assert_arrives()


@pytest.mark.jaywalk(["ncap/cpna", "ncap/ccrb"], seeds=1, set={"light": "night"}, stack="lidar")
def test_lidar_needs_no_light(episode):
    episode.assert_gap(0.2)


@pytest.mark.jaywalk("nuisance", seeds=1, agent="aeb")
def test_fusion_lets_harmless_walkers_be(episode):
    episode.assert_no_needless_brake()
    episode.assert_arrives()
