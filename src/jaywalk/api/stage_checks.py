"""Tell whether a stage or an agent keeps the contract."""

import logging
from collections.abc import Mapping
from typing import Any

from jaywalk.conformance.stages import StageCheck, check_components
from jaywalk.core.errors import InputError, StageError, unknown
from jaywalk.stack.components import REGISTRIES
from jaywalk.stack.config import DEFAULT_STACK
from jaywalk.stack.own_sensors import driven_by
from jaywalk.stack.system import System, Target


def stage_checks(chosen: Mapping[str, Any], stack: Target) -> list[StageCheck]:
    """Check the components that are chosen by role, and all of the user's own in the stack."""
    use = {role.lower(): choice for role, choice in chosen.items()}
    for role in use.keys() - REGISTRIES:
        raise unknown("role", role, REGISTRIES)
    system = System.of(stack, {role: use[role] for role in use.keys() - {"agent"}}, use.get("agent"))
    built, agent = system.build_stack().for_world(embedded=True), system.build_agent() if "agent" in use else None
    built = driven_by(built, agent) if agent else built
    roles = [role for role, each in built.components.items() if role in use or not each.capabilities.trusted]
    for role in roles:
        if built.components[role].is_oracle:
            raise InputError(f"the {role} stage of {built.name} is an oracle, so there is nothing to check.")
    return check_components(built, roles, agent)


def check_stage(role: str, stage: Any, *, stack: Target = DEFAULT_STACK) -> None:
    """Run a stage in a few short episodes, and raise `StageError` with every breach of the contract that they show.

    That includes mistakes of frames, axes, units and time. A finding that breaks no rule is logged as a warning.

    Args:
        role: `detection`, `localization`, `tracking`, `perception`, `prediction` or `agent`.
        stage: A name, `module:Class`, a file, a class or an object.
        stack: The stack whose other stages give it its input.
    """
    checks = [check for check in stage_checks({role: stage}, stack) if check.role == role.lower()]
    for _, name, (result, found) in checks:
        if result == "note":
            logging.getLogger("jaywalk").warning("The check '%s: %s' notes that %s.", role, name, found)
    if failed := [f"Not {name}: {found}" for _, name, (result, found) in checks if result == "failed"]:
        raise StageError("\n".join(failed))
