"""Present the results of `track` and `replay` as sentences and tables."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from jaywalk.report.wording import Table, breakdown_table, error_table, number, percent
from jaywalk.results.runs import Run, detection_source

_RATIOS = {"hota": "HOTA", "deta": "DetA", "assa": "AssA", "mota": "MOTA", "idf1": "IDF1"}
_COUNTS = {"switches": "ID switches", "ghosts": "False positives", "objects": "Labels"}


def skip_lines(skipped: Mapping[str, int]) -> list[str]:
    """Return one sentence for each reason why input was skipped, with its count."""
    return [f"Skipped {count} {reason}." for reason, count in skipped.items()]


def tracking_tables(scores: Mapping[str, Mapping[str, Mapping[str, Any]]]) -> list[Table]:
    """Tabulate tracking scores, given by object class and then by sequence, in one table for each class."""

    def row(name: str, sequence_scores: Mapping[str, Any]) -> list[str]:
        return [
            name,
            *(number(sequence_scores[key] and 100 * sequence_scores[key], ".1f") for key in _RATIOS),
            *(str(sequence_scores[k]) for k in _COUNTS),
        ]

    header = ["Sequence", *_RATIOS.values(), *_COUNTS.values()]
    return [Table(kind, header, [row(*each) for each in sequences.items()]) for kind, sequences in scores.items()]


def replay_setting(run: Run) -> str:
    """Describe in one line which log was replayed, with which stages and faults."""
    stack = run.episode.spec.stack
    stages = ", ".join(component.name for component in stack.components.values()) + "".join(
        f", fault {each}" for each in stack.faults
    )
    return f"{run.episode.spec.case.name}, replayed with {stages}; {detection_source(stack)} detections"


def replay_headline(run: Run) -> str:
    """Summarize a replay by its numbers of tracks, frames and labelled actors."""
    recording = run.episode.recording
    assert recording.perception is not None
    tracks, actors = len(np.unique(recording.perception.tracks.id)), len(recording.instance.actors)
    labelled = f", and {actors} labelled actors" if recording.notes["labelled"] else ""
    return f"{tracks} tracks in {recording.notes['frames']} frames{labelled}."


def cause_table(run: Run) -> Table:
    """Compare forecasts made from labels with those made from tracks, by what had happened to the track."""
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
    header = ["Class", "Track history", "Windows", "From labels, m", "From tracks, m", "Share of the added error"]
    note = (
        "Errors are top-1 ADE / FDE over 2 s. In the last second, a switched track changed its id, a young one began, "
        "and a gapped one had no detection or was not reported. A steady one did none of these."
    )
    return Table(
        "Forecasts from labels and from tracks",
        header,
        rows,
        note if rows else "No actor is labelled for the 2.5 s that a forecast needs.",
    )


def replay_tables(run: Run) -> list[Table]:
    """Return the error tables of a replay, or none if the log has no labels to measure errors against."""
    labelled = run.episode.recording.notes["labelled"]
    return [error_table(run), cause_table(run), breakdown_table(run)] if labelled else []
