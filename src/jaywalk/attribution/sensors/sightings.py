"""What the sensors showed of one actor along the way that the original drove, and what stood in between."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jaywalk.attribution.reruns import Reruns
from jaywalk.attribution.sensors.watching import Reads, watch
from jaywalk.core.arrays import Bools, Floats, Ints
from jaywalk.core.geometry.frames import to_world
from jaywalk.core.records import Ego, Frame
from jaywalk.core.world.rig import Camera, Rig, Sensor
from jaywalk.loop.closed_loop import Loop
from jaywalk.loop.stages.repairs import Repair
from jaywalk.loop.world_changes import CONDITIONS, changed_step, held_controls
from jaywalk.sim.actor_states import ActorStates, Prop
from jaywalk.sim.simulator import SimStep, WorldChange
from jaywalk.sim.solids import hidden_by
from jaywalk.sim.visibility import VisibilityModel

_OCCLUSION_SECONDS = 4.0
"""Whatever hides an actor in this time before its closest approach is an occluder."""
_CONTRAST_SECONDS = 0.5


class Contrast(NamedTuple):
    """How much an actor's pixels differ from the image without it, in grey levels."""

    real: float
    clear: float
    """The same by day, in clear air and without sensor faults."""


@dataclass(frozen=True)
class Occluder:
    """An actor or a prop that hid some of the actor."""

    body: int
    """An actor's id, or the number of actors plus a prop's row."""
    label: str
    hidden: float
    """The sum over the steps of the share that it hid."""


class Sightings:
    """Replays the original's controls, with the agent watching. Arrays have a row for each step that has a command."""

    def __init__(self, reruns: Reruns, actor: int, decisive_step: int) -> None:
        """The contrast is measured just before `decisive_step`."""
        self._original = original = reruns.original.recording
        self._actor, self._rig, self.reads = actor, original.setup.rig, Reads()
        self._states: list[tuple[ActorStates, Ego]] = []
        self._counts: list[list[int]] = []
        self._contrasts: dict[int, list[Contrast]] = {}
        reruns.count += 1
        for loop, _ in watch(reruns.spec, reruns.simulator, self.reads, Repair(held=held_controls(original.controls))):
            truth = loop.sim_step.truth
            self._states.append((truth.actor_states, truth.ego))
            is_decisive = 0 <= (decisive_step - truth.step) * original.dt < _CONTRAST_SECONDS
            self._counts.append(self._count(loop, with_contrast=is_decisive and truth.render is not None))

    def _count(self, loop: Loop, *, with_contrast: bool) -> list[int]:
        truth, counts = loop.sim_step.truth, [0] * (len(self._rig.cameras) + 1)
        for camera in self.reads.cameras if truth.visibility.detectable[self._actor] else ():
            pixels = truth.pixel_actor_ids(camera) == self._actor
            counts[camera] = int(pixels.sum())
            if with_contrast and counts[camera]:
                self._contrasts.setdefault(camera, []).append(self._contrast(loop, camera, pixels))
        if self.reads.lidar and truth.visibility.detectable[self._actor]:
            counts[-1] = int((truth.point_actor_ids() == self._actor).sum())
        return counts

    def _contrast(self, loop: Loop, camera: int, pixels: Bools) -> Contrast:
        def against(frame: Frame, background: SimStep) -> float:
            difference = frame.image(camera)[pixels].astype(float) - background.frame.image(camera)[pixels]
            return float(np.abs(difference).max(axis=1).mean())

        now, gone = loop.sim_step, frozenset([self._actor])
        behind = loop.pipeline.sense(changed_step(now, replace(loop.world_change, actors=gone)))[0]
        clear = WorldChange(sum(CONDITIONS.values(), ()))
        return Contrast(
            against(now.frame, behind),
            against(changed_step(now, clear).frame, changed_step(now, replace(clear, actors=gone))),
        )

    @cached_property
    def sensors(self) -> list[tuple[Sensor, Ints, Contrast | None]]:
        """Each sensor that the agent read, with (S,) its pixels or returns of the actor, and a camera's contrast."""
        counts, found = np.reshape(self._counts, (-1, len(self._rig.cameras) + 1)), []
        for sensor in self._rig.sensors:
            index = self._rig.cameras.index(sensor.calibration) if isinstance(sensor.calibration, Camera) else -1
            if index in self.reads.cameras or (index < 0 and self.reads.lidar):
                contrasts = self._contrasts.get(index)
                found.append(
                    (sensor, counts[:, index], Contrast(*np.mean(contrasts, 0).tolist()) if contrasts else None)
                )
        return found

    @cached_property
    def rig(self) -> Rig:
        """The sensors that the agent read, or all if it read none."""
        return Rig(tuple(sensor for sensor, _, _ in self.sensors)) if self.sensors else self._rig

    @cached_property
    def occluders(self) -> list[Occluder]:
        """All that hid the actor from those sensors, the worst first. A traffic light must be seen, and is none."""
        original, actor = self._original, self._actor
        actors, props = len(original.kinds), original.props
        hidden, closest = np.zeros(actors + len(props)), int(original.gaps[:, actor].argmin())
        for states, ego in self._states[max(closest - round(_OCCLUSION_SECONDS / original.dt), 0) : closest]:
            if states.valid[actor]:
                hidden += np.max([hidden_by(states, props, actor, eye) for eye in self._eyes(ego)], axis=0)
        hidden[actors:][props.kind == Prop.SIGNAL] = 0
        labels = [*map(original.actor_label, range(actors)), *(f"a {Prop(kind).name.lower()}" for kind in props.kind)]
        bodies = np.argsort(-hidden, kind="stable")[: np.count_nonzero(hidden)].tolist()
        return [Occluder(body, labels[body], float(hidden[body])) for body in bodies]

    def _eyes(self, ego: Ego) -> list[Floats]:
        mounts = (sensor.calibration.position for sensor in self.rig.sensors)
        return [np.r_[to_world(mount[:2], ego), mount[2]] for mount in mounts]

    def in_view(self, without: set[int] | None = None) -> Bools:
        """Return (S,) whether geometry lets those sensors detect the actor without some bodies, or with None any."""
        actors, props = len(self._original.kinds), self._original.props
        kept = np.full(actors + len(props), without is not None)
        kept[[*(without or ())]], kept[self._actor] = False, True
        model = VisibilityModel(self.rig, props.select(kept[actors:]))
        looks = (model.look(states.replace(valid=states.valid & kept[:actors]), ego) for states, ego in self._states)
        return np.array([look.detectable[self._actor] for look in looks], bool)
