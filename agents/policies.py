"""Agents that map an observation to an action: any callable, a Stable-Baselines3 file, or the bundled network."""

import json
import zipfile
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from jaywalk.agents.actions import PEDALS, Actions
from jaywalk.agents.observations import observation_for, observation_named
from jaywalk.agents.vectors import THREAT_VECTOR
from jaywalk.core.arrays import Floats32
from jaywalk.core.config.base import Config
from jaywalk.core.errors import InputError, writing
from jaywalk.core.models.dense import layers_as_bytes, read_layers, run_layers
from jaywalk.core.records import Context, Control, Forecasts, Setup, Tracks

BUNDLED_POLICY = Path(__file__).parent / "weights" / "ppo.npz"
_ALGORITHMS = {"common": "PPO", "dqn": "DQN", "sac": "SAC", "td3": "TD3"}


class Policy:
    """An agent made of a function from an observation to an action, both as `jaywalk/Drive-v0` defines them."""

    def __init__(
        self,
        function: Callable[[Any], Any],
        observation: str = "vector",
        action: str = "continuous",
        steering: bool = False,
    ) -> None:
        self.function, self._observation, self._actions = function, observation, Actions(action, steering)

    def reset(self, setup: Setup) -> None:
        """Build the observation for this episode's rig."""
        self._observe = observation_named(self._observation, setup.rig)

    def act(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Control:
        """Call the function on this step's observation, and turn its action into a control."""
        return self._actions.control(self.function(self._observe(tracks, forecasts, context)), context.setup.vehicle)


class ModelPolicy(Policy):
    """An agent made of a Stable-Baselines3 model, whose spaces say what it observes and how it acts."""

    def __init__(self, model: Any) -> None:
        self.model, self._actions = model, Actions.for_space(model.action_space)

    def function(self, observation: Any) -> Any:
        """Return the model's deterministic action."""
        return self.model.predict(observation, deterministic=True)[0]

    def reset(self, setup: Setup) -> None:
        """Find the observation that has the model's space with this episode's rig."""
        self._observe = observation_for(self.model.observation_space, setup.rig)


class FileSettings(Config):
    """The options of the `sb3` agent."""

    policy: str
    """A .zip file that Stable-Baselines3 saved. Loading one runs code from it."""


@lru_cache(maxsize=4)
def _load(path: Path, changed: int) -> Any:
    try:
        import stable_baselines3
    except ImportError:
        raise InputError(f"{path} needs Stable-Baselines3. Install jaywalk with its extra: '.[rl]'.") from None
    try:
        with zipfile.ZipFile(path) as archive:
            package, family, *_ = json.loads(archive.read("data"))["policy_class"]["__module__"].split(".")
    except (zipfile.BadZipFile, KeyError, ValueError):
        raise InputError(f"{path} is no file that Stable-Baselines3 saved.") from None
    if package != "stable_baselines3" or family not in _ALGORITHMS:
        raise InputError(f"{path} holds a policy from {package}. Load it yourself, and pass a function as the agent.")
    # Inference needs neither the training's schedules nor its buffers.
    unused = {"lr_schedule": lambda _: 0.0, "learning_rate": 0.0, "clip_range": 0.0, "buffer_size": 1}
    return getattr(stable_baselines3, _ALGORITHMS[family]).load(path, device="cpu", custom_objects=unused)


class SavedPolicy(ModelPolicy):
    """The `sb3` agent, which loads a Stable-Baselines3 model from a file."""

    Settings = FileSettings

    def __init__(self, settings: FileSettings) -> None:
        path = Path(settings.policy).expanduser()
        if not path.is_file():
            raise InputError(f"{path}: there is no such policy file.")
        super().__init__(_load(path, path.stat().st_mtime_ns))


class BundledPolicy(Policy):
    """The `ppo` agent: the network that examples/train_ppo.py made, run by NumPy."""

    def __init__(self) -> None:
        self._layers = read_layers(BUNDLED_POLICY, THREAT_VECTOR, len(PEDALS))
        super().__init__(self._choose, observation="threats", action="discrete")

    def _choose(self, values: Floats32) -> int:
        return int(run_layers(self._layers, values, np.tanh)[1].argmax())


def export_policy(model: Any, path: str | Path) -> None:
    """Write a discrete PPO model's actor, of tanh layers, as `BundledPolicy` reads it."""
    with writing(path):
        Path(path).write_bytes(layers_as_bytes([*model.policy.mlp_extractor.policy_net[::2], model.policy.action_net]))
