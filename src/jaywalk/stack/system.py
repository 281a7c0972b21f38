"""Builds a stack from what a user names, the same way behind every front door."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from jaywalk.stack.config import Stack, check_stages
from jaywalk.stack.fault_specs import FAULT_KINDS, Fault

Target = str | Path | Mapping[str, Any]
"""A bundled name, a file, or a mapping that is written like a file."""
FaultChoice = Mapping[str, Any] | Iterable[Fault] | None

_log = logging.getLogger("jaywalk")


def build_stack(target: Target, use: Mapping[str, Any] | None, faults: FaultChoice, repairs: Iterable[str]) -> Stack:
    planted = [Fault.of(*dose) for dose in faults.items()] if isinstance(faults, Mapping) else list(faults or ())
    stack = Stack.load(target, use).with_faults(planted).repaired(check_stages(repairs))
    warn_of_idle_faults(stack, (fault.kind for fault in stack.faults))
    return stack


def warn_of_idle_faults(stack: Stack, kinds: Iterable[str]) -> None:
    detector = stack.components["detection"]
    for kind in kinds:
        sensor = FAULT_KINDS[kind].sensor
        if sensor and (reads := detector.capabilities.reads) is not None and sensor not in reads:
            _log.warning(
                "%s has no effect on %s: its %s detector reads no %s.", kind, stack.name, detector.name, sensor
            )
