"""The results of `track` and `replay`, as words and tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from jaywalk.report.wording import Table, breakdown_table, error_table, number, percent
from jaywalk.results.runs import Run, detection_source

_RATIOS = {"hota": "HOTA", "deta": "DetA", "assa": "AssA", "mota": "MOTA", "idf1": "IDF1"}
_COUNTS = {"switches": "Switches", "ghosts": "Ghosts", "objects": "Labels"}


def skip_lines(skipped: Mapping[str, int]) -> list[str]:
    return [f"Skipped {count} {reason}." for reason, count in skipped.items()]


def tracking_tables(scores: Mapping[str, Mapping[str, Mapping[str, Any]]]) -> list[Table]:
    def row(name: str, own: Mapping[str, Any]) -> list[str]:
        return [name, *(number(own[key] and 100 * own[key], ".1f") for key in _RATIOS), *(str(own[k]) for k in _COUNTS)]

    header = ["Sequence", *_RATIOS.values(), *_COUNTS.values()]
    return [Table(kind, header, [row(*each) for each in sequences.items()]) for kind, sequences in scores.items()]


def replay_setting(run: Run) -> str:
    stack = run.episode.spec.stack
    stages = ", ".join(part.name for part in stack.components.values()) + "".join(
        f", fault {each}" for each in stack.faults
    )
    return f"{run.episode.spec.case.name}, replayed with {stages}; {detection_source(stack)} detections"


def replay_headline(run: Run) -> str:
    recording = run.episode.recording
    assert recording.perception is not None
    tracks, actors = len(np.unique(recording.perception.tracks.id)), len(recording.instance.actors)
    labelled = f", and {actors} labelled actors" if recording.notes["labelled"] else ""
    return f"{tracks} tracks in {recording.notes['frames']} frames{labelled}."


def cause_table(run: Run) -> Table:
    rows = [
        [
            each.category,
            each.cause,
            str(each.windows),
            f"{number(each.true_ade, '.3f')} / {number(each.true_fde, '.3f')}",
            f"{number(each.tracked_ade, '.3f')} / {number(each.tracked_fde, '.3f')}",
            percent(each.share_of_rise),
        ]
        for each in run.analysis.forecast_causes()
        if each.windows
    ]
    header = ["Class", "The track was", "Windows", "From labels, m", "From tracks, m", "Share of the rise"]
    note = "Top-1 ADE / FDE over 2 s. Switched, young and gapped say what happened in the last second."
    return Table("Forecasts from labels and from tracks", header, rows, note if rows else "No label lasts 2.5 s.")


def replay_tables(run: Run) -> list[Table]:
    labelled = run.episode.recording.notes["labelled"]
    return [error_table(run.errors), cause_table(run), breakdown_table(run)] if labelled else []
