"""Turns one planned episode into one row of a study's table."""

import json
from dataclasses import asdict
from typing import Any

from ...core.errors import JaywalkError, ServerLost
from ...sim.simulator import Simulator
from ..attribution import attribute, choose_measure, start_reruns
from ..episodes import play
from ..metrics.errors import ErrorAnalysis, flatten
from ..metrics.safety import assess_safety
from ..reference import best_impact_speed
from ..runs import detection_source
from .plan import Plan

Row = dict[str, Any]


def heading(plan: Plan, episode: int) -> Row:
    member, seed, arm = plan.locate(episode)
    return {
        "episode": episode,
        "member": member,
        "scenario": plan.members[member].family.name,
        "seed": seed,
        "arm": arm.label,
        "stack": arm.stack.name,
        "agent": arm.agent.name,
        "simulator": arm.world,
        "detections": detection_source(arm.stack),
        **arm.doses,
    }


def run_episode(plan: Plan, episode: int, simulator: Simulator) -> Row:
    """A failed episode is a row too: it has an `error` and no results."""
    row = heading(plan, episode)
    try:
        trial = plan.trial(episode)
        reruns = start_reruns(trial, simulator, plan.measure) if plan.measure else None
        played = reruns.original if reruns else play(trial, simulator)
        recording = played.recording
        row |= {"parameters": json.dumps(trial.case.parameters, ensure_ascii=False), "digest": recording.digest}
        results = asdict(assess_safety(recording, plan.harm)) | ErrorAnalysis(recording).overall.flat()
        if trial.case.name.startswith("ncap/"):
            results["best_impact_speed"] = best_impact_speed(trial, actor=0)
        if reruns and plan.measure:
            split = attribute(reruns, choose_measure(plan.measure, plan.harm))
            results |= {"attributed": split.harm, "cause": split.cause, "drift": reruns.drift()}
            results |= {"causes": " or ".join("+".join(stages) for stages in split.causes)}
            results |= flatten(split.shares | {"occlusion": split.occlusion, "residual": split.residual}, "share_")
            results |= {f"interaction_{first}_{second}": value for (first, second), value in split.interactions.items()}
        return row | results | {"loop_seconds": played.timing.loop_seconds, "error": None}
    except ServerLost:
        raise
    except JaywalkError as error:
        return row | {"error": str(error)}
