"""The closed loop as a Gymnasium environment."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import cloudpickle
import gymnasium

from jaywalk.agents.actions import Actions
from jaywalk.agents.observations import observation_named
from jaywalk.core.arrays import Bytes
from jaywalk.core.errors import InputError, unknown
from jaywalk.core.records import DEFAULT_STEP_SECONDS
from jaywalk.env.rendering import draw_view
from jaywalk.env.rewards import Reward, reward_function, terms_of
from jaywalk.loop.closed_loop import Loop
from jaywalk.loop.pipeline import Pipeline
from jaywalk.scenarios.instance import seed_in_split
from jaywalk.scenarios.logical import DEFAULT_SCENARIO, ConcreteScenario, Source
from jaywalk.scenarios.parameters import SPLITS
from jaywalk.scenarios.suites import SuiteItem, check_parameters, gather
from jaywalk.sim.backends import DEFAULT_SIMULATOR, open_simulator
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.config import DEFAULT_STACK
from jaywalk.stack.instances import Instances
from jaywalk.stack.system import FaultChoice, Target, build_stack

if TYPE_CHECKING:
    from jaywalk.sim.embedded.camera import Labels


class DriveEnv(gymnasium.Env[Any, Any]):
    """Drive a scenario's route on what the stack perceives. docs/gymnasium.md gives every value.

    Action: `continuous` or `discrete`; the pedal, and with `steering` the wheel.
    Observation: `vector`, `threats`, `raster` or `sensors`.
    Reward: a weighted sum of `info["terms"]`; `reward` takes other weights, or a function. `info["cost"]` is the harm.
    Start: `reset(seed=n)` is the episode of `jaywalk run --seed n`, and fixes all later ones. Of a suite, each episode
    draws one of its scenarios. `options` may hold `scenario` and `set`, for that episode.
    End: contact, the goal, the scenario's own end and leaving the road terminate; the time limit truncates.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": round(1 / DEFAULT_STEP_SECONDS)}  # noqa: RUF012

    def __init__(
        self,
        scenario: Source | Sequence[Source] = DEFAULT_SCENARIO,
        stack: Target = DEFAULT_STACK,
        *,
        split: str | None = None,
        set: Mapping[str, Any] | None = None,
        use: Mapping[str, Any] | None = None,
        faults: FaultChoice = None,
        repairs: tuple[str, ...] = (),
        sim: str = DEFAULT_SIMULATOR,
        observation: str = "vector",
        action: str = "continuous",
        steering: bool = False,
        reward: Reward | None = None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise unknown("render mode", str(render_mode), ["rgb_array"])
        if split not in (None, *SPLITS):
            raise unknown("split", str(split), SPLITS)
        self.render_mode, self._split, self._settings = render_mode, split, dict(set or {})
        self._items = self._gather(scenario, self._settings)
        for item in {id(item.logical): item for item in self._items}.values():
            self._case(item, 0)
        built = build_stack(stack, use, faults, repairs).for_simulator(sim)
        self.dt = built.dt
        """The length of a step, s."""
        self._observe, self._actions = observation_named(observation, built.rig), Actions(action, steering)
        self._reward = reward_function(reward)
        self.observation_space, self.action_space = self._observe.space, self._actions.space
        with Instances().active() as self._instances:
            self._loop, self._started = Loop(open_simulator(sim), Pipeline(built)), False

    def _gather(self, scenario: Source | Sequence[Source], settings: Mapping[str, Any]) -> list[SuiteItem]:
        chosen = {**settings, **({"split": self._split} if self._split else {})}
        suite = gather(scenario if isinstance(scenario, list | tuple) else [scenario], chosen)  # type: ignore[list-item]
        check_parameters(suite.name, suite.items, settings)
        return [item.given(chosen) for item in suite.items]

    def _case(self, item: SuiteItem, seed: int) -> ConcreteScenario:
        """Sample a scenario. One that has no splits of its own gets other seeds in the test split."""
        has_splits = "split" in item.logical.parameters
        return item.logical.case(seed if has_splits else seed_in_split(seed, self._split or "train"), item.settings)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Start an episode. The info names its scenario, its seed and its parameters."""
        super().reset(seed=seed)
        items = self._items
        for name in (options or {}).keys() - {"scenario", "set"}:
            raise unknown("reset option", name, ["scenario", "set"])
        if options and "scenario" in options:
            items = self._gather(options["scenario"], options.get("set", {}))
        item = items[self.np_random.integers(len(items)) if len(items) > 1 else 0]
        if options and "set" in options:
            item = SuiteItem(item.logical, item.settings | options["set"])
        case = self._case(item, int(self.np_random.integers(2**62)) if seed is None else seed)
        self._loop.reset(case.instance)
        self._started = True
        return self._observation(), {"scenario": case.name, "seed": case.seed, "parameters": case.parameters}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        """Apply an action for one step."""
        loop = self._loop
        if not self._started:
            raise gymnasium.error.ResetNeeded("Call reset before the first step, and after an episode has ended.")
        before = loop.context.ego
        loop.step(self._actions.control(action, loop.setup.vehicle))
        outcome, terms = loop.outcome, terms_of(loop, before)
        info = {"cost": terms["harm"], "terms": terms, "time": loop.context.time, "speed": loop.context.ego.speed}
        if outcome:
            self._started = False
            info |= {"ending": outcome.ending, "collided": outcome.contact is not None, "digest": loop.digest}
            if contact := outcome.contact:
                info |= {"impact_speed": contact.impact_speed, "at_fault": contact.at_fault}
        timed_out = loop.ran_out_of_time
        return self._observation(), float(self._reward(terms)), bool(outcome) and not timed_out, timed_out, info

    def render(self) -> Bytes | None:
        """Return the (H, W, 3) RGB picture of the present step, if `render_mode` is set."""
        return draw_view(self._loop) if self.render_mode else None

    def label_images(self, camera: int = 0) -> "Labels":
        """Return the true depth, class and instance images of the present step. No observation holds them."""
        simulator, truth = self._loop.simulator, self._loop.sim_step.truth
        if not isinstance(simulator, EmbeddedSimulator):
            raise InputError("label images come from the embedded simulator only.")
        if not 0 <= camera < len(simulator.world.cameras):
            raise InputError(f"the rig has no camera {camera}.")
        return simulator.world.cameras[camera].labels(truth.actor_states, truth.ego)

    def close(self) -> None:
        """Release the simulator, and close the user's stages."""
        self._instances.close()
        self._loop.simulator.close()
        self._started = False

    def __getstate__(self) -> bytes:
        """Lazy sensors are closures, which `copy` would share with the original and `pickle` refuses."""
        if not isinstance(self._loop.simulator, EmbeddedSimulator):
            raise InputError("only an environment on the embedded simulator can be copied. A server has one world.")
        return bytes(cloudpickle.dumps(vars(self), protocol=5))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(cloudpickle.loads(state))

    def _observation(self) -> Any:
        stack_output = self._loop.stack_output
        return self._observe(stack_output.tracks, stack_output.forecasts, self._loop.context)
