from dataclasses import FrozenInstanceError

import pytest

from jaywalk import Fault, InputError
from jaywalk.stack.system import System


def test_what_is_not_named_takes_the_defaults():
    system = System.of()
    assert (system.build_stack().name, system.build_agent().name) == ("fusion", "planner")
    assert system.build_stack("lidar").name == "lidar"


def test_every_stack_gets_the_swaps_and_the_faults_even_from_an_iterator():
    faults = iter([Fault.of("detection.miss", 0.5), Fault.of("tracking.drop", 0.1)])
    stacks = System.of(
        ["ideal", "surrogate"], {"prediction": "imm"}, faults=faults, repairs=["Tracking"]
    ).build_stacks()
    for stack in stacks:
        assert stack.components["prediction"].name == "imm" and stack.components["tracking"].is_oracle
        assert [fault.kind for fault in stack.faults] == ["detection.miss"]
    assert len(stacks) == 2


def test_a_description_cannot_change_and_loads_nothing():
    use = {"tracking": "absent.py"}
    system = System.of("absent.yaml", use)
    use.clear()
    assert system.use == {"tracking": "absent.py"}
    with pytest.raises(FrozenInstanceError):
        system.stacks = ()
    with pytest.raises(InputError, match=r"absent\.yaml"):
        system.build_stack()
