"""The driving score of the CARLA Leaderboard: route completion times a penalty, in versions 2.0 and 2.1."""

from statistics import fmean

import polars as pl

from jaywalk.metrics.protocols.cards import Grid, Row, Scorecard

# The factor of version 2.0, and the term of version 2.1.
_PEDESTRIAN, _VEHICLE, _STATIC, _RED_LIGHT = (0.5, 1.0), (0.6, 0.7), (0.65, 0.6), (0.7, 0.4)
_HITS = {"adult": _PEDESTRIAN, "child": _PEDESTRIAN, "obstacle": _STATIC}


def driving_scores(row: Row) -> tuple[float, float]:
    """Return a route's score in both versions, from 0 to 100. What lay beyond a contact is not completed."""
    infractions = [_RED_LIGHT] * row["red_lights"]
    if row["collided"]:
        infractions.append(_HITS.get(row["actor"].split()[0], _VEHICLE))
    factor = 1.0
    for each, _ in infractions:
        factor *= each
    return 100 * row["completion"] * factor, 100 * row["completion"] / (1 + sum(term for _, term in infractions))


def _figures(rows: list[Row]) -> dict[str, float]:
    older, newer = zip(*map(driving_scores, rows), strict=True)
    completion = 100 * fmean(row["completion"] for row in rows)
    return {
        "driving_score": fmean(older),
        "driving_score_2_1": fmean(newer),
        "completion": completion,
        "routes": len(rows),
    }


def score(arm: str, episodes: pl.DataFrame) -> Scorecard:
    """Score one arm's episodes, overall and by scenario."""
    grids = [
        Grid(rows["scenario"][0].partition("/")[2], "", [], _figures(rows.to_dicts()))
        for rows in episodes.partition_by("scenario")
    ]
    return Scorecard("leaderboard", arm, _figures(episodes.to_dicts()), grids)
