"""Scenarios on drives whose motion is given by formulas, so that the right answers are known."""

import math
from dataclasses import replace

import numpy as np
import polars as pl

from jaywalk.core.records import Control
from jaywalk.core.world.kinds import KIND_SIZE, Kind
from jaywalk.loop.closed_loop import Loop
from jaywalk.loop.episodes import AgentDriver
from jaywalk.loop.pipeline import Pipeline
from jaywalk.loop.recording import Recorder
from jaywalk.scenarios.drives.tables import MOTION_COLUMNS
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import Stack


def track(name, kind, times, speeds, at=(0.0, 0.0), degrees=0.0, curvature=0.0):
    """Return the rows of a body whose speed is linear between `times`. Its rear axle follows a circle."""
    fine = np.arange(round(times[0] * 100), round(times[-1] * 100) + 1) / 100
    speed = np.interp(fine, times, speeds)
    driven = np.r_[0.0, np.cumsum(speed[1:] + speed[:-1]) / 200]
    heading = math.radians(degrees) + curvature * driven
    course = heading + math.asin(1.349 * curvature)
    velocity = speed * np.exp(1j * course)
    place = complex(*at) + np.r_[0.0, np.cumsum(velocity[1:] + velocity[:-1]) / 200]
    columns = {"time": fine, "x": place.real, "y": place.imag, "heading": heading}
    size = dict(zip(("length", "width", "height"), KIND_SIZE[Kind[kind.upper()]].tolist(), strict=True))
    rows = pl.DataFrame(columns | {"vx": velocity.real, "vy": velocity.imag, "id": name, "kind": kind} | size)
    return rows.with_columns(visible=1.0).gather_every(10).select(MOTION_COLUMNS.names()).cast(MOTION_COLUMNS)


def ego(times, speeds, **how):
    return track("ego", "car", times, speeds, **how)


def scenario_of(folder, *tracks, drive=None, **keys):
    """Write the tracks' table, and return the content of a scenario on it."""
    path = folder / f"objects-{len(list(folder.iterdir()))}.parquet"
    pl.concat(tracks).sort("id", "time").write_parquet(path)
    return {"drive": {"objects": str(path), **(drive or {})}, **keys}


def instance_of(scenario):
    return LogicalScenario.load(scenario).case(0).instance


def stack_with(**changes):
    return replace(Stack.load("ideal"), **changes)


class Interrupted:
    """Lets an agent drive, unless a function of the context gives an acceleration."""

    def __init__(self, agent, accel):
        self._agent, self._accel = AgentDriver(ComponentSpec.choose("agent", agent)), accel

    def reset(self, setup):
        self._agent.reset(setup)

    def act(self, loop):
        command, accel = self._agent.act(loop), self._accel(loop.context)
        return command if accel is None else Control(accel)


def braking(since, until=math.inf, decel=6.0, then="cruise"):
    """Return a driver that brakes between two times, and else drives as the agent `then`."""
    return Interrupted(then, lambda context: -decel if since <= context.time < until else None)


def driven(scenario, agent="log", stack=None, simulator=None):
    """Return an episode's recording. `agent` is a name, a driver, or a function from the context to an acceleration."""
    if not isinstance(agent, Interrupted):
        agent = Interrupted("log", agent) if callable(agent) else Interrupted(agent, lambda context: None)
    steps = Loop(simulator or EmbeddedSimulator(), Pipeline(stack or stack_with())).drive(instance_of(scenario), agent)
    recorder = Recorder(next(steps), perception=False)
    for _ in steps:
        recorder.record()
    return recorder.finish()
