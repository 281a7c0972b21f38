"""Finds by experiment whether a user's detection, localization and tracking are one black box, wired as three stages.

The experiments run on a fixed scene, so that every episode of a stack gets the same terms.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial

from jaywalk.core.errors import JaywalkError, StageError
from jaywalk.loop.episodes import EpisodeSpec, play
from jaywalk.loop.recording import Perception
from jaywalk.scenarios.logical import ConcreteScenario, LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack import BOXED
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.stack.fault_specs import Fault

_ACTORS = {
    "walker": {"kind": "adult", "at": {"s": 15, "d": -4}, "heading_deg": 90, "kph": 3},
    "rider": {"kind": "cyclist", "at": {"s": 8, "d": 2.5}, "kph": 8},
    "car": {"kind": "car", "at": {"s": 22}, "kph": 5},
}
_TRIALS = 4
"""A finding must hold this often, so that the noise of separate stages does not pass for it."""


def why_one_box(stack: Stack) -> str | None:
    """Return the reason for which a stack's first three stages cannot be repaired apart, or None if they can."""
    if stack.is_box:
        return None
    plain = replace(stack.repaired(frozenset(["prediction"])), faults=())
    for holds, reason in _experiments(plain):
        try:
            if all(holds() for _ in range(_TRIALS)):
                return reason
        except JaywalkError:
            # The stack cannot run on this scene at all, which says nothing of its wiring.
            return None
    return None


def _experiments(stack: Stack) -> Iterator[tuple[Callable[[], bool], str]]:
    for role in BOXED[1:]:
        if (stage := stack.components.get(role)) and not stage.capabilities.trusted:
            if role == "tracking":
                yield partial(_senses_by_itself, stack), f"{stage.label} reports objects when it is given no detections"
            yield partial(_needs_own_input, stack, role), f"{stage.label} cannot use an oracle's detections"


def _senses_by_itself(stack: Stack) -> bool:
    """A tracker that only makes objects up has as many tracks in an empty scene."""
    blind = stack.with_faults([Fault.of("detection.miss", 1)])
    output = _output(blind)
    if len(output.detections) or not len(output.tracks):
        return False
    return len(output.tracks) > 3 + 1.25 * len(_output(blind, is_empty=True).tracks)


def _needs_own_input(stack: Stack, role: str) -> bool:
    """Tell whether a stage fails, or loses most objects, once the stages before it are perfect."""
    usual = _sightings(_output(stack), role)
    try:
        return 2 * _sightings(_output(stack.repaired(frozenset(BOXED[: BOXED.index(role)]))), role) < usual
    except StageError:
        return True


def _sightings(output: Perception, role: str) -> int:
    """Count the pairs of a step and a real actor that a stage reported."""
    placed = output.detections.select(output.detections.placed)
    steps, actors = (output.track_step, output.track_actor) if role == "tracking" else (placed.step, placed.actor)
    return len({(step, actor) for step, actor in zip(steps, actors, strict=True) if actor >= 0})


def _output(stack: Stack, *, is_empty: bool = False) -> Perception:
    spec = EpisodeSpec(_scene(is_empty), stack, ComponentSpec.choose("agent", "cruise"))
    output = play(spec, EmbeddedSimulator()).recording.perception
    assert output is not None
    return output


@cache
def _scene(is_empty: bool) -> ConcreteScenario:
    scene = {"duration": 2, "road": {"scenery": "open"}, "ego": {"kph": 18}, "actors": {} if is_empty else _ACTORS}
    return LogicalScenario.load(scene).case(0)
