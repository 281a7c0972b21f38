"""What a user's class declares about itself is honoured, and checked where it can be."""

import pytest

import jaywalk
from jaywalk import Control, InputError, StageError
from jaywalk.agents.aeb import EmergencyBrake
from jaywalk.attribution.reruns import Reruns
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
    assert Reruns(run(agent).episode.spec, EmbeddedSimulator()).play().recording.outcome.ending == ending


def test_steering_against_the_declaration_is_an_error():
    with pytest.raises(StageError, match="steers = False"):
        run(SteersAnyway)


def test_an_agent_that_says_it_does_not_repeat_is_not_explained():
    with pytest.raises(InputError, match="repeats = False"):
        jaywalk.explain(run(Erratic))


def test_only_bundled_components_are_trusted():
    assert ComponentSpec.choose("agent", "aeb").capabilities.trusted
    assert not ComponentSpec.choose("agent", ClaimsTrust).capabilities.trusted
