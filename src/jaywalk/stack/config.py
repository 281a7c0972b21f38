"""The description of a stack: its sensors, its stages, its latency and any injected faults."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field

from jaywalk.core.config.base import Config
from jaywalk.core.config.documents import Document
from jaywalk.core.config.registry import ORACLE
from jaywalk.core.errors import InputError, unknown
from jaywalk.core.models.weights import BUNDLED
from jaywalk.core.records import DEFAULT_STEP_SECONDS
from jaywalk.core.world.rig import Rig, RigConfig
from jaywalk.perception.camera.networks import COCO
from jaywalk.scenarios.schema import Scenario
from jaywalk.sim.backends import carla_address
from jaywalk.stack import BOXED, PIPELINE, ROLES, STACKS, TERMS, TRACK_ERRORS, WORLD_CHANGES
from jaywalk.stack.components import MODELLED, RECORDED, ComponentSpec
from jaywalk.stack.fault_specs import FAULT_KINDS, Fault
from jaywalk.stack.model_limits import check_faults, check_models

DEFAULT_STACK = "fusion"
_FALLBACKS: dict[str, Any] = {
    "cdr": "ground-plane",
    "deepsort": {"use": "deepsort", "appearance": False},
    "modeseq": "kinematic",
}
"""What runs in other simulators in place of a preset's stage whose weights have seen only the embedded one."""


class _StackFile(Config):
    description: str = ""
    rig: RigConfig = RigConfig()
    view: Literal["rig", "recorded"] = "rig"
    detection: Any = None
    localization: Any = None
    tracking: Any = None
    perception: Any = None
    prediction: Any = None
    latency: float = Field(0.0, ge=0, le=10)
    faults: tuple[Fault, ...] = ()
    repairs: tuple[str, ...] = ()


def check_stages(names: Iterable[str], known: tuple[str, ...] = TERMS) -> frozenset[str]:
    """Return names in lower case, and raise `InputError` for one that is not among `known`.

    Among terms, `perception` stands for all three kinds of error in its tracks.
    """
    stages = frozenset(name.lower() for name in ([names] if isinstance(names, str) else names))
    if "perception" in stages and set(TRACK_ERRORS) <= set(known):
        stages = stages - {"perception"} | set(TRACK_ERRORS)
    for name in stages.difference(known):
        raise unknown("stage", name, known)
    return stages


def stored_components(described: Mapping[str, Any]) -> dict[str, Any]:
    """Return the components in what `Stack.describe` gave, by role."""
    return {role: described[role] for role in ROLES if described.get(role) is not None}


def _roles_to_fill(document: Document, swaps: Collection[str], own: Collection[str]) -> list[str]:
    """Return the roles that a stack has. `own` are those that the user's file or mapping gives, if only as null."""
    roles = [role for role in ROLES if role in swaps or document.data.get(role) is not None]
    if "perception" in roles:
        for stage in (each for each in roles if each in BOXED):
            if stage in swaps or (stage in own and "perception" not in swaps):
                raise InputError(f"{document.name}: perception takes the place of {stage}, so give only one of them.")
        return [role for role in roles if role not in BOXED]
    for stage in PIPELINE:
        if stage not in (*roles, *own) and (stage,) not in document.places:
            raise document.error([stage], "is missing. Give it, or null if the agent does that work itself.")
    if roles != list(PIPELINE[: len(roles)]) or roles == ["detection"]:
        lacking = next(stage for stage in PIPELINE if stage not in roles)
        raise InputError(f"{document.name} has {roles[-1]} and no {lacking}, which cannot work. Give {lacking} too.")
    return roles


def _check_stand_ins(components: Mapping[str, ComponentSpec], recorded_view: bool) -> None:
    """Raise `InputError` if a stage that reads sensors is joined to one that stands in for them."""
    source = components["detection"].name if "detection" in components else None
    if source in (MODELLED, RECORDED) and components["localization"].name not in (MODELLED, RECORDED, ORACLE):
        raise InputError(f"{source} detections have no pixels or points for {components['localization'].label}.")
    first = next(iter(components.values()), None)
    if recorded_view and not (first and first.capabilities.reads_ground_truth):
        raise InputError("a drive's recorded view and errors need detection that is recorded, modelled or oracle.")


@dataclass(frozen=True, eq=False)
class Stack:
    """All of the system under test but the agent. `load` makes one, and the other methods return changed copies."""

    name: str
    rig: Rig
    components: dict[str, ComponentSpec]
    """Those that it has, by role, in the order of `ROLES`. Where they end early, the agent does the rest."""
    latency: float
    """Simulated time from a frame until the control that it led to takes effect, s."""
    faults: tuple[Fault, ...]
    inherited: frozenset[str] = frozenset()
    """The stages that a bundled stack chose, and not the user."""
    dt: float = DEFAULT_STEP_SECONDS
    """The length of a step, s."""
    repairs: frozenset[str] = frozenset()
    """The repaired terms that no oracle can stand for: a 3D detector, a kind of error, the world, a given latency."""
    boxed: bool = False
    """Whether detection, localization and tracking are repaired as one black box."""
    recorded_view: bool = False
    """Whether it has the field of view and the frame rate of a drive's detector, also once its stages are repaired."""

    @classmethod
    def load(cls, target: str | Path | Mapping[str, Any], use: Mapping[str, Any] | None = None) -> Self:
        """Read a bundled name, a file or a mapping. `use` swaps stages, in the forms of `ComponentSpec.choose`."""
        name, document = STACKS.load(target)
        file = document.validate(_StackFile, document.data)
        swaps = {stage.lower(): choice for stage, choice in (use or {}).items()}
        check_stages(swaps, ROLES)
        own = {role for role in ROLES if (role,) in document.places and document.folder([role]) != STACKS.folder}
        own.update(target if isinstance(target, Mapping) else ())
        components = {
            stage: ComponentSpec.choose(stage, swaps[stage])
            if stage in swaps
            else ComponentSpec.read(stage, getattr(file, stage), document, [stage])
            for stage in _roles_to_fill(document, swaps, own)
        }
        for sensor, present in (("camera", file.rig.cameras), ("lidar", file.rig.lidar)):
            for component in components.values():
                if not present and sensor in (component.capabilities.reads or ()):
                    raise InputError(f"{component.label} needs a {sensor}, and the rig of {document.name} has none.")
        recorded_view = file.view == RECORDED or any(each.is_recorded for each in components.values())
        _check_stand_ins(components, recorded_view)
        detector, locator = components.get("detection"), components.get("localization")
        if detector and locator and detector.is_recorded and locator.is_recorded and not locator.options["model"]:
            components["localization"] = replace(locator, options=detector.options)
        inherited = frozenset(components.keys() - swaps - own)
        stack = cls(
            name, file.rig.build(), components, file.latency, file.faults, inherited, recorded_view=recorded_view
        )
        return stack.repaired(stack.check_repairs(file.repairs))

    def component(self, role: str) -> ComponentSpec:
        """Return the component in a role. Raise `InputError` if it has none."""
        if role not in self.components:
            raise InputError(f"this needs a stack with a {role} stage, and {self.name} has none.")
        return self.components[role]

    @property
    def is_box(self) -> bool:
        """Whether all that it shows of its perception is the tracks."""
        return self.boxed or "perception" in self.components

    @property
    def has_stages(self) -> bool:
        """Whether it has any. If not, the agent reads the sensors."""
        return bool(self.components)

    @property
    def exposed(self) -> tuple[str, ...]:
        """Those of the four stages whose output can be measured. A black box's is that of tracking."""
        last = ("prediction",) if "prediction" in self.components else ()
        return ("tracking", *last) if self.is_box else tuple(self.components)

    @property
    def terms(self) -> tuple[str, ...]:
        """What a rerun can repair, which follows from what the stack exposes."""
        if self.is_box:
            return (*TRACK_ERRORS, *self.exposed[1:], "latency")
        return (*(self.components or WORLD_CHANGES), "latency")

    def check_repairs(self, names: Iterable[str]) -> frozenset[str]:
        """Return the terms that some names stand for. Raise `InputError` for one that this stack does not have."""
        for name in (repairs := check_stages(names)).difference(self.terms):
            raise InputError(f"{self.name} has no {name} to repair. Choose from: {', '.join(self.terms)}.")
        return repairs

    def as_box(self) -> Self:
        """Return it with detection, localization and tracking as one black box."""
        return replace(self, boxed=True)

    def term_of(self, fault: Fault) -> str | None:
        """Return the term whose repair lifts a fault, or `perception` if that takes all three of a black box's."""
        if self.is_box and fault.stage in BOXED:
            return "perception"
        if not self.has_stages and FAULT_KINDS[fault.kind].sensor and fault.kind != "detection.miscalibration":
            return "sensor_faults"
        return fault.stage if fault.stage in self.terms else None

    def for_simulator(self, address: str) -> Self:
        """Return it with the defaults for the simulator that `--sim` names."""
        return self.for_world(embedded=not carla_address(address))

    def for_world(self, *, embedded: bool) -> Self:
        """Return it ready to run, with the default weights and stages for the embedded simulator or for other data.

        Raise `InputError` if it has an error model that knows nothing of its rig, or of one of its faults.
        """
        self.check_model(self.faults)
        check_models(self.components.values(), self.rig)
        components, detector = dict(self.components), self.components.get("detection")
        if detector and detector.capabilities.trusted and detector.options.get("weights", "") is None:
            components["detection"] = replace(
                detector, options=detector.options | {"weights": BUNDLED if embedded else COCO}
            )
        for stage in () if embedded else self.inherited:
            if stage in components and components[stage].name in _FALLBACKS:
                components[stage] = ComponentSpec.choose(stage, _FALLBACKS[components[stage].name])
        return replace(self, components=components)

    def check_model(self, faults: Iterable[Fault]) -> None:
        """Raise `InputError` for a fault on a stage that it lacks, or on a sensor that an error model stands in for."""
        for fault in (faults := tuple(faults)):
            if self.term_of(fault) is None:
                raise InputError(f"{fault} cannot act on {self.name}, which has no {fault.stage} stage.")
        if self.recorded_view or ("detection" in self.components and self.components["detection"].is_modelled):
            check_faults(self.name, faults)

    def check_scenario(self, scenario: Scenario) -> None:
        """Raise `InputError` if it has a drive's recorded view, and cannot run on a scenario."""
        if not self.recorded_view:
            return
        if self.rig != Rig.of():
            raise InputError(f"the rig of {self.name} cannot be changed: its sensors are those of the recorded drive.")
        if scenario.drive is None or scenario.drive.detections is None:
            raise InputError(
                f"the stack {self.name} replays the errors of a drive's own detector, and this scenario "
                f"{'has no detections' if scenario.drive else 'is no imported drive'}. Make one with "
                "'jaywalk import LOG --detections PATH', or choose another stack, such as surrogate."
            )
        unmodelled = [each for each in self.components.values() if each.is_recorded and not each.options["model"]]
        if unmodelled and scenario.drive.error_model is None:
            raise InputError(
                f"{unmodelled[0].label} needs a model of the drive's detector for views that were not recorded. "
                "Give it one from 'jaywalk train error-model --log' as its option 'model', or import the drive again."
            )

    def with_faults(self, faults: Iterable[Fault]) -> Self:
        """Return it with more faults."""
        return replace(self, faults=(*self.faults, *faults))

    def faults_in(self, scenario: Scenario) -> tuple[Fault, ...]:
        """Return its own faults, and the scenario's faults of other kinds.

        A scenario's faults spare a perfect stage, so a repair removes them too. One that cannot act on an error
        model raises `InputError`.
        """
        own, planted = {fault.kind for fault in self.faults}, (Fault.of(*dose) for dose in scenario.faults.items())
        faults = (*self.faults, *(each for each in planted if not self.spares(each) and each.kind not in own))
        self.check_model(faults)
        return faults

    def spares(self, fault: Fault) -> bool:
        """Tell whether a scenario's fault would act where the stack is perfect."""
        if (term := self.term_of(fault)) == "perception":
            return not self.imperfect_tracks
        return term is not None and term not in self.imperfect

    def repaired(self, stages: frozenset[str]) -> Self:
        """Return it with some of its terms repaired for everything, and without their faults."""
        stages = stages.intersection(self.terms) | self.repairs
        components, kept = dict(self.components), stages - self.components.keys()
        if stages.issuperset(TRACK_ERRORS):
            stages, kept = stages | {"perception"}, kept.difference(TRACK_ERRORS)
            components = {"perception": ComponentSpec("perception", ORACLE)} | {
                role: each for role, each in components.items() if role == "prediction"
            }
        elif "detection" in stages and components["detection"].capabilities.may_give_boxes:
            locates_exactly = "localization" in stages or components["localization"].is_oracle
            kept |= set() if locates_exactly else {"detection"}
        components |= {role: ComponentSpec(role, ORACLE) for role in components if role in stages - kept}
        faults = tuple(fault for fault in self.faults if self.term_of(fault) not in stages)
        latency = 0.0 if "latency" in stages else self.latency
        return replace(self, components=components, latency=latency, faults=faults, repairs=kept)

    @property
    def imperfect_tracks(self) -> frozenset[str]:
        """The kinds of error that a black box can make. An oracle without faults makes none."""
        real = (role != "prediction" and not each.is_oracle for role, each in self.components.items())
        is_imperfect = self.is_box and (any(real) or any(fault.stage in BOXED for fault in self.faults))
        return frozenset(TRACK_ERRORS if is_imperfect else ())

    @property
    def imperfect(self) -> frozenset[str]:
        """The terms that a repair would change, as far as the stack tells. A component may give a latency too."""
        real = {role for role, component in self.components.items() if not component.is_oracle}
        terms = (real | self.imperfect_tracks if self.has_stages else set(WORLD_CHANGES)) - self.repairs
        terms |= {str(self.term_of(fault)) for fault in self.faults} | ({"latency"} if self.latency else set())
        return frozenset(terms.intersection(self.terms))

    def describe(self) -> dict[str, Any]:
        """Return it as a stack file would give it, with every default written out."""
        return {
            "rig": self.rig.describe(),
            **({"view": RECORDED} if self.recorded_view else {}),
            **dict.fromkeys(("perception", "prediction") if "perception" in self.components else PIPELINE),
            **{stage: component.describe() for stage, component in self.components.items()},
            "latency": self.latency,
            "faults": [fault.model_dump(mode="json") for fault in self.faults],
            **({"repairs": sorted(self.repairs)} if self.repairs else {}),
        }
