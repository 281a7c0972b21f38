"""Shares the work of stateless stages among reruns."""

from collections.abc import Hashable
from dataclasses import dataclass

from jaywalk.loop.stages.interface import Matched, Stage, Step


@dataclass
class Cached:
    """Runs a stateless stage once for each simulator step and input, however many reruns reach them."""

    stage: Stage
    name: Hashable
    """Tells the stage from any other that could get the same input."""

    def __call__(self, given: Matched, step: Step) -> Matched:
        """Return the cached output, or compute and keep it."""
        if step.cache is None or given.cache_key is None:
            return self.stage(given, step)
        if (key := (given.cache_key, self.name)) not in step.cache:
            step.cache[key] = self.stage(given, step)._replace(cache_key=key)
        output: Matched = step.cache[key]
        return output
