"""What one episode's explanation is about: the actor that was hit, or the track that set off a needless brake."""

from dataclasses import dataclass

import numpy as np

from jaywalk.agents.corridor import corridor
from jaywalk.core.arrays import Floats, Ints
from jaywalk.core.records import Context, Ego, Frame
from jaywalk.loop.recording import Recording
from jaywalk.loop.stages.repairs import FOREVER, Repair
from jaywalk.metrics.relevance import IN_PATH
from jaywalk.metrics.safety import hard_brakes
from jaywalk.sim.simulator import NO_ACTOR

BRAKING = -2.0
"""A command at or below this counts as braking, m/s²."""
_CONFIRMATION_SECONDS, _LONGEST_RESPONSE = 0.5, 1.0


@dataclass(frozen=True)
class Subject:
    """The only object for which stages are repaired, so that a repair cannot help by changing something else."""

    actor: int
    """`NO_ACTOR` stands for the false positives."""
    first_step: int
    """Its first evidence. Until then, every rerun is the original."""
    brake_step: int | None = None
    """For a needless brake: the step at which the car began to slow."""

    def repair(self, stages: frozenset[str]) -> Repair:
        """Return the repair of some stages for it alone. Latency is repaired for all commands."""
        return Repair(stages, self.actor, range(self.first_step, FOREVER))


def first_evidence(recording: Recording, actor: int) -> int:
    """Return the first step at which the detection oracle or the stack reports an actor, or else the last."""
    perception = recording.perception
    assert perception is not None
    steps = np.r_[
        np.flatnonzero(recording.detectable[:, actor]),
        perception.detections.step[perception.detections.actor == actor],
        perception.track_step[perception.track_actor == actor],
    ]
    return int(steps.min(initial=len(recording.ego) - 1))


def victim_of(recording: Recording) -> Subject | None:
    """Return the actor that was hit, or else the one that came nearest."""
    if not recording.gaps.size:
        return None
    contact = recording.outcome.contact
    actor = contact.actor if contact else int(recording.gaps.min(axis=0).argmin())
    return Subject(actor, first_evidence(recording, actor))


def intrusions(recording: Recording, rows: Ints) -> tuple[Floats, Floats]:
    """Return (N,) the probability that each track row's forecast is in the path ahead, and the distance to it, m."""
    perception = recording.perception
    assert perception is not None
    chance, distance = np.zeros(len(rows)), np.full(len(rows), np.inf)
    for index, row in enumerate(rows):
        step, one = int(perception.track_step[row]), np.array([row])
        context = Context(step * recording.dt, Ego(*recording.ego[step]), _NO_FRAME, recording.setup)
        ahead = corridor(perception.tracks.select(one), perception.forecasts.select(one), context)
        inside = (ahead.clearance < IN_PATH) & (ahead.far > 0)
        chance[index] = ahead.weight @ inside.any(axis=1)
        # A near miss counts as further away, so that any track in the path comes before it.
        distance[index] = np.min(np.abs(ahead.near) + 20 * np.maximum(ahead.clearance - IN_PATH, 0), initial=np.inf)
    return chance, distance


def brake_suspects(recording: Recording) -> list[Subject]:
    """Return the objects whose tracks may have set off the first needless brake, the most threatening first."""
    perception = recording.perception
    assert perception is not None
    onset = next((step for step, needless in hard_brakes(recording).items() if needless), None)
    if onset is None:
        return []
    # The command came before the car slowed, and the hard part of it may have come later.
    lead = round(_LONGEST_RESPONSE / recording.dt)
    commands = np.flatnonzero(recording.controls[:, 0] <= 2 * BRAKING)
    command = int(next(iter(commands[commands >= onset - lead]), onset))
    rows = np.flatnonzero(perception.track_step == command)
    suspects: dict[int, Subject] = {}
    for row in rows[np.argsort(intrusions(recording, rows)[1], kind="stable")]:
        if (actor := int(perception.track_actor[row])) == NO_ACTOR:
            born = perception.track_step[perception.tracks.id == perception.tracks.id[row]][0]
            first = max(int(born) - round(_CONFIRMATION_SECONDS / recording.dt), 0)
        else:
            first = first_evidence(recording, actor)
        suspects.setdefault(actor, Subject(actor, first, onset))
    return list(suspects.values())


def _no_data(*_: int) -> np.ndarray:
    raise NotImplementedError("a recording holds no sensor data for this")


_NO_FRAME = Frame(_no_data, _no_data)
