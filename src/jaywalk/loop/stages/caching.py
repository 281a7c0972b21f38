"""Shares the work of stateless stages among reruns."""

from collections.abc import Hashable
from dataclasses import dataclass

from jaywalk.loop.stages.interface import Matched, Stage, Step
from jaywalk.stack.validation import CheckedStage


@dataclass
class Cached:
    """Runs a stateless stage once for each simulator step and input, however many reruns reach them."""

    stage: Stage
    name: Hashable
    """Tells the stage from any other that could get the same input."""
    component: CheckedStage | None = None
    """The component inside the stage. The latency that it gives for a step is kept with its output."""

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the cached output, or compute and keep it."""
        if step.cache is None or given.cache_key is None:
            return self.stage(given, step)
        if (key := (given.cache_key, self.name)) not in step.cache:
            made = self.stage(given, step)._replace(cache_key=key)
            step.cache[key] = made, self.component.step_latency if self.component else 0.0
        output: Matched = step.cache[key][0]
        if self.component:
            self.component.step_latency = step.cache[key][1]
        return output
