"""Tell whether a stage or an agent keeps the contract."""

from typing import Any

from jaywalk.conformance.simulators import CheckResult
from jaywalk.conformance.stages import check_component
from jaywalk.core.errors import StageError, unknown
from jaywalk.stack.components import REGISTRIES, ComponentSpec
from jaywalk.stack.config import DEFAULT_STACK, Stack
from jaywalk.stack.system import Target


def stage_checks(role: str, stage: Any, stack: Target) -> list[CheckResult]:
    """Run the checks of `check_stage`, and return the result of each."""
    if (role := role.lower()) not in REGISTRIES:
        raise unknown("role", role, REGISTRIES)
    built = Stack.load(stack, None if role == "agent" else {role: stage}).for_world(embedded=True)
    return check_component(built.components.get(role) or ComponentSpec.choose(role, stage), built)


def check_stage(role: str, stage: Any, *, stack: Target = DEFAULT_STACK) -> None:
    """Run a stage in a few short episodes, and raise `StageError` with every breach of the contract that they show.

    Args:
        role: `detection`, `localization`, `tracking`, `prediction` or `agent`.
        stage: A name, `module:Class`, a file, a class or an object.
        stack: The stack whose other stages give it its input.
    """
    if failed := [check for check in stage_checks(role, stage, stack) if not check.passed]:
        raise StageError("\n".join(f"Not {check.name}: {check.found}" for check in failed))
