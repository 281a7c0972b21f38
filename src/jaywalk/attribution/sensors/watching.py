"""Drives an episode, and notes what the agent reads and what it commands."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from jaywalk.core.arrays import Bytes, Floats32
from jaywalk.core.records import Control, Frame
from jaywalk.loop.closed_loop import Loop
from jaywalk.loop.episodes import AgentDriver, EpisodeSpec
from jaywalk.loop.pipeline import Pipeline
from jaywalk.loop.stages.repairs import NO_REPAIR, Repair
from jaywalk.sim.simulator import Simulator
from jaywalk.stack.instances import Instances


@dataclass
class Reads:
    """The sensors that an agent has read so far."""

    cameras: set[int] = field(default_factory=set)
    lidar: bool = False

    def __bool__(self) -> bool:
        return bool(self.cameras) or self.lidar

    def through(self, frame: Frame) -> Frame:
        """Return a frame with the same data, whose reads are noted here."""

        def image(camera: int) -> Bytes:
            self.cameras.add(camera)
            return frame.image(camera)

        def points() -> Floats32:
            self.lidar = True
            return frame.points

        return Frame(image, points)


def watch(
    spec: EpisodeSpec, simulator: Simulator, reads: Reads, repair: Repair = NO_REPAIR
) -> Iterator[tuple[Loop, Control]]:
    """Yield the loop and the agent's command, before each step. With held controls, stop where they end."""
    with Instances.shared():
        loop, driver = Loop(simulator, Pipeline(spec.stack, repair)), AgentDriver(spec.agent)
        loop.reset(spec.case.instance)
        driver.reset(loop.setup)
        while loop.outcome is None and not 0 < len(repair.held) <= len(loop.controls):
            loop.context = loop.context._replace(frame=reads.through(loop.context.frame))
            yield loop, (command := driver.act(loop))
            loop.step(command)
