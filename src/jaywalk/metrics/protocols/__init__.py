"""Scores a study by the test protocols that its targets follow. docs/suites.md gives the rules."""

from collections.abc import Callable

import polars as pl

from jaywalk.metrics.protocols import fmvss127, leaderboard, ncap
from jaywalk.metrics.protocols.cards import Scorecard

_PROTOCOLS: dict[str, Callable[[str, pl.DataFrame], Scorecard]] = {
    "ncap": ncap.score,
    "fmvss127": fmvss127.score,
    "leaderboard": leaderboard.score,
}


def scorecards(study_name: str, finished: pl.DataFrame) -> list[Scorecard]:
    """Return a scorecard for each arm, and for each protocol whose suite or scenarios the study names."""
    named = {target.partition("/")[0] for target in study_name.split("+")}
    return [
        score(rows["arm"][0], rows)
        for protocol, score in _PROTOCOLS.items()
        if protocol in named
        for rows in finished.filter(pl.col("scenario").str.starts_with(f"{protocol}/")).partition_by("arm")
    ]
