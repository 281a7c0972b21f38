import argparse
import sys
from pathlib import Path

from jaywalk.core.world.rig import Rig
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.scenarios.roads.layouts import RoadSpec
from jaywalk.scenarios.roads.opendrive_export import to_opendrive
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from standin.server import Server

parser = argparse.ArgumentParser()
parser.add_argument("--town", type=Path)
parser.add_argument("--version", default="0.9.16")
arguments = parser.parse_args()
town = arguments.town.read_text() if arguments.town else to_opendrive(RoadSpec(kind="junction", length=400))

# Compile the renderers now, or the first tick would outlast a client's patience.
frame, truth = EmbeddedSimulator().reset(LogicalScenario.load("ncap/cpna").case(0).instance, Rig.of())
frame.image(), frame.points, truth.pixel_actor_ids(0)

print(Server(town, arguments.version).port, flush=True)
sys.stdin.read()
