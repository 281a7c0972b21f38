"""The closed loop as a Gymnasium environment."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np

from ..agents.observations import VectorObservation
from ..core.arrays import Bytes, Floats32
from ..core.errors import InputError, unknown
from ..core.kinds import KIND_NAMES
from ..core.records import STEP_SECONDS, Control
from ..scenarios.families import DEFAULT_SCENARIO, Family
from ..sim.backends import DEFAULT_SIMULATOR, open_simulator
from ..sim.embedded.simulator import EmbeddedSimulator
from .loop import Loop
from .metrics.safety import fatality_risk
from .pipeline import Pipeline
from .stack import DEFAULT_STACK
from .trials import build_stack
from .view import draw_view

if TYPE_CHECKING:
    from ..sim.embedded.camera import Labels

_COMFORT_WEIGHT = 0.02
_CRASH_PENALTY, _HARM_PENALTY = 2.0, 40.0


class DriveEnv(gymnasium.Env[Floats32, Floats32]):
    """Drive a scenario's route on what the stack perceives.

    Action: acceleration from -1 (full brake) to 1 (full power), then, with `steering`, the wheels from right to left.
    Observation: `VectorObservation`.
    Reward: the share of the route driven in the step, at no more than the set speed; less a little for discomfort;
    less 2 + 40 harm for a contact, and 2 for leaving the road.
    Start: `reset(seed=n)` is the episode of `jaywalk run --seed n`, and fixes all later ones. `options` may hold
    `scenario` and `set`, for that episode.
    End: contact, the goal and leaving the road terminate; the time limit truncates. `info["ending"]` says which.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": round(1 / STEP_SECONDS)}  # noqa: RUF012
    dt = STEP_SECONDS

    def __init__(
        self,
        scenario: str | Path | Mapping[str, Any] = DEFAULT_SCENARIO,
        stack: str | Path | Mapping[str, Any] = DEFAULT_STACK,
        *,
        set: Mapping[str, Any] | None = None,
        use: Mapping[str, Any] | None = None,
        faults: Mapping[str, float] | None = None,
        repairs: tuple[str, ...] = (),
        sim: str = DEFAULT_SIMULATOR,
        steering: bool = False,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise unknown("render mode", str(render_mode), ["rgb_array"])
        self.render_mode = render_mode
        self._family, self._settings = Family.load(scenario), dict(set or {})
        self._family.case(0, self._settings)
        self._loop = Loop(open_simulator(sim), Pipeline(build_stack(stack, use, faults, repairs).for_simulator(sim)))
        self._observe, self._started = VectorObservation(), False
        self.observation_space = self._observe.space
        self.action_space = gymnasium.spaces.Box(-1.0, 1.0, (2 if steering else 1,), np.float32)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Floats32, dict[str, Any]]:
        super().reset(seed=seed)
        options = options or {}
        for name in options.keys() - {"scenario", "set"}:
            raise unknown("reset option", name, ["scenario", "set"])
        family, settings = (
            (Family.load(options["scenario"]), {}) if "scenario" in options else (self._family, self._settings)
        )
        case = family.case(
            int(self.np_random.integers(2**62)) if seed is None else seed, settings | options.get("set", {})
        )
        self._loop.reset(case.staging)
        self._started = True
        return self._observation(), {"scenario": case.name, "seed": case.seed, "parameters": case.parameters}

    def step(self, action: Floats32) -> tuple[Floats32, float, bool, bool, dict[str, Any]]:
        loop = self._loop
        if not self._started:
            raise gymnasium.error.ResetNeeded("Call reset before the first step, and after an episode has ended.")
        values = np.asarray(action, dtype=float).ravel()
        if values.shape != self.action_space.shape or not np.isfinite(values).all():
            raise InputError(
                f"an action is an array of shape {self.action_space.shape} with finite numbers, not {action!r}."
            )
        pedal, *wheel = np.clip(values, -1, 1).tolist()
        vehicle, route, before = loop.setup.vehicle, loop.setup.route, loop.context.ego
        accel = pedal * (vehicle.max_accel if pedal > 0 else vehicle.max_decel)
        loop.step(Control(accel, wheel[0] * vehicle.max_steer if wheel else None))

        ego, outcome = loop.context.ego, loop.outcome
        reward = min(ego.station - before.station, route.speed * STEP_SECONDS) / (route.goal - route.start)
        reward -= _COMFORT_WEIGHT * (ego.accel / vehicle.max_decel) ** 2
        info: dict[str, Any] = {"cost": 0.0, "time": loop.context.time, "speed": ego.speed}
        if outcome:
            self._started = False
            info |= {"ending": outcome.ending, "collided": outcome.contact is not None, "digest": loop.digest}
            if contact := outcome.contact:
                harm = fatality_risk(KIND_NAMES[loop.staging.roles[contact.actor].kind], contact.impact_speed)
                info |= {"cost": harm, "impact_speed": contact.impact_speed, "at_fault": contact.at_fault}
            reward -= _CRASH_PENALTY * (outcome.ending in ("contact", "off_road")) + _HARM_PENALTY * info["cost"]
        timed_out = bool(outcome and outcome.ending == "timeout")
        return self._observation(), reward, bool(outcome) and not timed_out, timed_out, info

    def render(self) -> Bytes | None:
        return draw_view(self._loop) if self.render_mode else None

    def label_images(self, camera: int = 0) -> "Labels":
        """The true depth, class and instance images of the present moment. They are no part of any observation."""
        simulator, truth = self._loop.simulator, self._loop.moment.truth
        if not isinstance(simulator, EmbeddedSimulator):
            raise InputError("label images come from the embedded simulator only.")
        if not 0 <= camera < len(simulator.world.cameras):
            raise InputError(f"the rig has no camera {camera}.")
        return simulator.world.cameras[camera].labels(truth.bodies, truth.ego)

    def close(self) -> None:
        self._loop.simulator.close()
        self._started = False

    def _observation(self) -> Floats32:
        percept = self._loop.percept
        return self._observe(percept.tracks, percept.forecasts, self._loop.context)
