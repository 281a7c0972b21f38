"""The contract of a stage or an agent, as checks that its author can run."""

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import NamedTuple

import cloudpickle

from jaywalk.conformance.controls import check_pedals, check_steering
from jaywalk.conformance.conventions.judging import check_conventions
from jaywalk.conformance.conventions.scene import probe_scene
from jaywalk.conformance.drives import Bench, Drive, Probe
from jaywalk.conformance.repeats import fingerprints, judge_repeats
from jaywalk.conformance.verdicts import OK, Verdict
from jaywalk.core.config.registry import ORACLE
from jaywalk.core.errors import JaywalkError
from jaywalk.experiments.executors.shipping import pack
from jaywalk.stack.adapters import ros2
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.stack.fault_specs import Fault
from jaywalk.stack.instances import Instances

_CROWD = Probe({"extends": "busy-street"})
_EMPTY = Probe({"road": {"scenery": "open"}})
_STANDSTILL = Probe({"extends": "kerb-walkers", "ego": {"kph": 0}, "weather": {"light": "night"}})
_AFTER_RESET, _AS_A_COPY = "the same after reset", "the same as a worker's copy"
_USE_PERCEPTION = (
    "it reports tracks without any detections, so it reads the sensors itself, and `explain` would blame the wrong "
    "stages. Plug it in as `perception`, with `perceive(context)`"
)
_IN_ROS = (
    "In a ROS message, header.frame_id must name the poses' frame, such as map or base_link, and a twist is over the "
    "ground, along the object's own axes"
)


class StageCheck(NamedTuple):
    """The result of one check of one component."""

    role: str
    name: str
    verdict: Verdict


def _with_oracles(stack: Stack, roles: Collection[str]) -> Stack:
    """Return a stack with oracles in some roles, and with no faults, repairs or latency."""
    components = {
        role: ComponentSpec(role, ORACLE) if role in roles else each for role, each in stack.components.items()
    }
    return replace(stack, components=components, faults=(), latency=0.0, repairs=frozenset())


class _Examination:
    """The checks of one component. All but `check_copy` are served by one instance of it."""

    def __init__(self, component: ComponentSpec, stack: Stack) -> None:
        self.component, self._stack = component, stack
        self.verdicts: dict[str, Verdict] = {}
        self.errors: set[str] = set()
        """The names of the checks that ended in an error."""
        self._first: Drive | None = None
        self._used: list[Drive] = []
        self._packed: bytes | None = None

    @property
    def failed(self) -> bool:
        """Whether any check has failed so far."""
        return any(verdict.result == "failed" for verdict in self.verdicts.values())

    def _attempt[Result](self, name: str, probe: Callable[[], Result]) -> Result | None:
        """Return what a probe gives. An error fails the check of that name."""
        try:
            return probe()
        except JaywalkError as error:
            self.verdicts[name] = Verdict("failed", str(error))
            self.errors.add(name)
            return None

    def _check(self, name: str, probe: Callable[[], Verdict]) -> None:
        if verdict := self._attempt(name, probe):
            self.verdicts[name] = verdict

    def _valid(self, name: str, drive: Callable[[], Drive]) -> Drive | None:
        self.verdicts[name] = OK
        return self._attempt(name, drive)

    def check(self) -> None:
        """Run every check that needs no copy. One that cannot get through the first scene is tried no further."""
        component, stack = self.component, self._stack
        # An object that was passed in must be copied before it has driven.
        self._packed = self._attempt(_AS_A_COPY, lambda: pack((stack, component)))
        if not (bench := self._attempt("valid in a crowd", lambda: Bench(stack, component))):
            return
        self._first = first = self._valid("valid in a crowd", lambda: bench.drive(_CROWD))
        if first is None:
            return
        self._valid("valid on an empty road", lambda: bench.drive(_EMPTY))
        self._valid("valid at a standstill by night", lambda: bench.drive(_STANDSTILL))
        self._attempt(_AFTER_RESET, lambda: self._drive_again(bench, first))
        if component.role in ("detection", "localization") and component.capabilities.stateless:
            self._check("stateless, as it claims", lambda: self._is_stateless(bench, first))
        # Bundled stages give way to oracles, so that their errors blur nothing. The user's may feed each other.
        bundled = [
            role for role, each in stack.components.items() if each.capabilities.trusted and each is not component
        ]
        exact = _with_oracles(stack, bundled)
        if component.role == "agent":
            self._check("right in its acceleration", lambda: check_pedals(Bench(exact, component).drive))
            if component.capabilities.steers:
                self._check("right in its steering", lambda: check_steering(Bench(exact, component).drive))
            return
        scene, name = probe_scene(), "valid on a bend"
        judged = self._attempt(name, lambda: check_conventions(Bench(exact, component).drive, scene)) or {}
        for check, verdict in judged.items():
            is_in_message = component.name == ros2.NAME and verdict.result == "failed"
            self.verdicts[check] = verdict._replace(found=f"{verdict.found}. {_IN_ROS}") if is_in_message else verdict
        if component.role == "tracking":
            blind = _with_oracles(stack, stack.components.keys() - {"tracking"})
            blind = blind.with_faults([Fault.of("detection.miss", 1)])
            self._check("fed by its detections", lambda: _needs_detections(Bench(blind, component), scene))

    def _drive_again(self, bench: Bench, first: Drive) -> None:
        """Repeat the first drive. If it differs, repeat it once more, since noise can stand out by chance."""
        self._used = [bench.drive(_CROWD)]
        if [*fingerprints(first.answers)] != [*fingerprints(self._used[0].answers)]:
            if not self.errors - {_AS_A_COPY}:
                bench.drive(_STANDSTILL)
            self._used.append(bench.drive(_CROWD))

    def _is_stateless(self, bench: Bench, first: Drive) -> Verdict:
        stage, is_detector = bench.pipeline.components[self.component.role], self.component.role == "detection"
        inputs = list(zip(first.outputs, first.contexts, strict=True))

        def answers(order: int) -> Drive:
            stage.reset(first.contexts[0].setup)
            found = [
                stage.detect(at) if is_detector else stage.locate(out.detections, at) for out, at in inputs[::order]
            ]
            return first._replace(answers=found[::order])

        forwards = answers(1)
        order, _ = judge_repeats(forwards, [answers(-1)], answers(1), repeats=self.component.capabilities.repeats)
        problem = "it answers differently when the frames come in another order"
        return Verdict("failed", problem) if order.result == "failed" else OK

    def check_copy(self, earlier: Collection[str]) -> None:
        """Drive a worker's copy, and judge how the component repeats, given the earlier stages' results on that."""
        if self._first is None or not self._used:
            return
        packed = self._packed
        fresh = self._attempt(_AS_A_COPY, lambda: Bench(*cloudpickle.loads(packed)).drive(_CROWD)) if packed else None
        repeats = self.component.capabilities.repeats and "note" not in earlier
        after_reset, as_a_copy = judge_repeats(self._first, self._used, fresh, repeats=repeats)
        if after_reset != OK and ("failed" in earlier or ("note" in earlier and after_reset.result == "note")):
            after_reset = Verdict("note", "its input differs from drive to drive, since an earlier stage's output does")
        self.verdicts = {_AFTER_RESET: after_reset, _AS_A_COPY: as_a_copy} | self.verdicts


def _needs_detections(bench: Bench, scene: Probe) -> Verdict:
    return Verdict("note", _USE_PERCEPTION) if any(map(len, bench.drive(scene._replace(steps=25)).answers)) else OK


def check_components(stack: Stack, roles: Collection[str], agent: ComponentSpec | None = None) -> list[StageCheck]:
    """Check the components in some of a stack's roles, in their order, and then an agent that drives with the stack.

    A component gets its input from those before it, or from oracles in the place of those that have failed.
    """
    components = [each for role, each in stack.components.items() if role in roles and not each.is_oracle]
    examinations: list[_Examination] = []
    with Instances():
        for number, component in enumerate([*components, *filter(None, [agent])]):
            absent = [each.component.role for each in examinations if each.failed]
            absent += [each.role for each in components[number + 1 :]]
            examinations.append(_Examination(component, _with_oracles(stack, absent)))
            examinations[-1].check()
    earlier: set[str] = set()
    for examination in examinations:
        # Each instance is closed before its copy starts, since two sets of ROS nodes would answer on the same topics.
        with Instances():
            examination.check_copy(earlier)
        earlier.add(examination.verdicts.get(_AFTER_RESET, OK).result)
    return _listed(examinations)


def _listed(examinations: list[_Examination]) -> list[StageCheck]:
    """List the verdicts. An error is listed once, though its time and other numbers may differ from probe to probe."""
    checks, errors = [], set()
    for examination in examinations:
        verdicts = examination.verdicts
        for name in sorted(verdicts, key=lambda name: (not name.startswith("valid"), not name.startswith("the same"))):
            if name in examination.errors:
                if (error := re.sub(r"[\d.]+", "", verdicts[name].found)) in errors:
                    continue
                errors.add(error)
            checks.append(StageCheck(examination.component.role, name, verdicts[name]))
    return checks
