"""The objects behind the pytest plugin, without a second pytest process."""

from pathlib import Path

import pytest

from jaywalk import InputError
from jaywalk.testing import Marked

SAFE = {"stack": "ideal", "agent": "aeb"}


def test_an_episode_is_named_by_its_scenario_settings_and_seed():
    marked = Marked("ncap/cpna", seed=3, seeds=2, set={"ego_kph": 50}, **SAFE)
    assert marked.names() == ["ncap/cpna-ego_kph=50-seed3", "ncap/cpna-ego_kph=50-seed4"]
    with pytest.raises(InputError, match="give one agent, not 2"):
        Marked("ncap/cpna", agent=["aeb", "cruise"])


def test_a_safe_episode_passes_all_but_an_impossible_gap():
    episode = Marked("ncap/cpna", seeds=1, **SAFE).play(0)
    episode.assert_no_contact()
    episode.assert_arrives()
    episode.assert_no_needless_brake()
    with pytest.raises(AssertionError, match="under 9 m"):
        episode.assert_gap(9)


def test_a_high_rate_fails_and_its_worst_episode_is_explained():
    episodes = Marked("ncap/cpna", seeds=2, faults={"latency.delay": 1.5}, **SAFE).play_all(workers=1)
    with pytest.raises(InputError, match="it takes 14 episodes"):
        episodes.assert_collision_rate(below=0.2)
    with pytest.raises(AssertionError, match="Of 2 episodes, 2 collided"):
        episodes.assert_collision_rate(below=0.9)
    notes = episodes.diagnose(Path("out"), "test_it")
    assert notes["Cause"] == "latency" and Path(notes["Report"]).is_file()
    assert notes["Repeat"] == "jaywalk run ncap/cpna --seed 0 --stack ideal --fault latency.delay=1.5 --agent aeb"
