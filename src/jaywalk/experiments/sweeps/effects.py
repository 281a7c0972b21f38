"""Finds swept names that cannot act on a system. Every dose of one would pass, so it must get no budget."""

from collections.abc import Sequence
from typing import Any

from jaywalk.core.errors import InputError
from jaywalk.core.records import Frame
from jaywalk.experiments.sweeps.axes import Axis
from jaywalk.sim.simulator import SimStep, Simulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack
from jaywalk.stack.fault_specs import FAULT_KINDS

_OPTIONAL_SENSORS = {"box-fit": "lidar", "deepsort": "camera"}
"""The bundled stages that may read a sensor without needing it."""
_NOISE_KEYS = ("rig.lidar.range_noise", "rig.lidar.dropout")
"""The rig values that only change the rendered data. All others also decide what an oracle sees."""


def sensors_to_watch(axes: Sequence[Axis], stack: Stack, agent: ComponentSpec) -> dict[str, str]:
    """Raise `InputError` for an axis that cannot act on the system.

    Return the sensor of each axis for which only the episodes can tell, since a user's code may or may not read it.
    """
    watched = {}
    for axis in axes:
        if (
            axis.name == "detection.ghosts"
            and "tracking" in stack.components
            and stack.components["tracking"].is_oracle
        ):
            raise _idle(axis, stack, "its tracking oracle drops every false positive. Add --use tracking=pc3t")
        if (sensor := _sensor_of(axis)) is None:
            continue
        detector = next(iter(stack.components.values()), agent)
        if axis.kind == "rig" and axis.name not in _NOISE_KEYS and (detector.is_oracle or "detection" in stack.repairs):
            continue
        readers = [detector] if axis.name == "detection.miscalibration" else [*stack.components.values(), agent]
        if any(sensor in (each.capabilities.reads or ()) for each in readers):
            continue
        may_read = any(
            each.capabilities.reads is None or _OPTIONAL_SENSORS.get(each.name) == sensor for each in readers
        )
        if not (may_read and (stack.rig.cameras if sensor == "camera" else stack.rig.lidar)):
            raise _idle(axis, stack, f"nothing that it would mislead reads a {sensor}. Use a stack such as fusion")
        watched[axis.name] = sensor
    return watched


def _sensor_of(axis: Axis) -> str | None:
    if axis.kind == "rig":
        return "lidar" if axis.name.startswith("rig.lidar.") else "camera"
    return FAULT_KINDS[axis.name].sensor if axis.kind == "fault" else None


def _idle(axis: Axis, stack: Stack, reason: str) -> InputError:
    return InputError(f"{axis.name} cannot act on {stack.name}, so it has no budget there: {reason}.")


class SensorWatch:
    """Stands in for a simulator, and notes which sensors are read."""

    def __init__(self, simulator: Simulator) -> None:
        self._simulator = simulator
        self.columns = {"reads_camera": False, "reads_lidar": False}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._simulator, name)

    def reset(self, *arguments: Any) -> SimStep:
        """Start an episode, as the simulator does."""
        return self._watched(self._simulator.reset(*arguments))

    def step(self, *arguments: Any) -> SimStep:
        """Advance by one step, as the simulator does."""
        return self._watched(self._simulator.step(*arguments))

    def _watched(self, sim_step: SimStep) -> SimStep:
        def noted(sensor: str) -> Frame:
            self.columns[f"reads_{sensor}"] = True
            return sim_step.frame

        return sim_step._replace(
            frame=Frame(lambda camera: noted("camera").image(camera), lambda: noted("lidar").points)
        )
