"""Opens the simulator that a user names."""

from ..core.errors import unknown
from .embedded.simulator import EmbeddedSimulator
from .simulator import Simulator

DEFAULT_SIMULATOR = "embedded"


def open_simulator(address: str = DEFAULT_SIMULATOR) -> Simulator:
    if address.lower() != DEFAULT_SIMULATOR:
        raise unknown("simulator", address, [DEFAULT_SIMULATOR])
    return EmbeddedSimulator()
