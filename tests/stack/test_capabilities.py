"""What a user's class declares about itself is honoured, and checked where it can be."""

import pytest

import jaywalk
from jaywalk import Control, StageError
from jaywalk.agents.aeb import EmergencyBrake
from jaywalk.attribution.reruns import Reruns
from jaywalk.prediction.constant_velocity import ConstantVelocity
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.components import ComponentSpec


class Undeclared(EmergencyBrake):
    pass


class KeepsToTheRoute(EmergencyBrake):
    steers = False


class SteersAnyway(KeepsToTheRoute):
    def act(self, *_):
        return Control(0.0, 0.1)


class Erratic(EmergencyBrake):
    repeats = False


class ClaimsTrust(EmergencyBrake):
    trusted = True


def run(agent):
    return jaywalk.run("ncap/cpna", stack="ideal", agent=agent)


@pytest.mark.parametrize(("agent", "ending"), [(Undeclared, "goal"), (KeepsToTheRoute, "early_stop")])
def test_only_the_reruns_of_an_agent_that_does_not_steer_stop_early(agent, ending):
    reruns = Reruns(run(agent).episode.spec, EmbeddedSimulator())
    assert reruns.play(until=reruns.no_more_contact()).recording.outcome.ending == ending


def test_steering_against_the_declaration_is_an_error():
    with pytest.raises(StageError, match="steers = False"):
        run(SteersAnyway)


def test_an_agent_that_says_it_does_not_repeat_is_taken_at_its_word():
    assert "Erratic cannot repeat" in Reruns(run(Erratic).episode.spec, EmbeddedSimulator()).noise


def test_the_manifest_identifies_the_weights_of_a_users_stage():
    class Mine(ConstantVelocity):
        def __init__(self):
            self.provenance = {"weights_sha256": "abc"}

    found = jaywalk.run({"duration": 0.2}, stack="ideal", use={"prediction": Mine}).episode.provenance
    assert found == {"prediction": {"weights_sha256": "abc"}}


def test_only_bundled_components_are_trusted():
    assert ComponentSpec.choose("agent", "aeb").capabilities.trusted
    assert not ComponentSpec.choose("agent", ClaimsTrust).capabilities.trusted
