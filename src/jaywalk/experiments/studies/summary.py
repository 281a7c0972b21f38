"""The results of a study, computed from its table of episodes."""

import hashlib
from dataclasses import asdict, dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats
from jaywalk.core.spreadsheets import write_csv
from jaywalk.experiments.studies.copies import count_distinct
from jaywalk.experiments.studies.statistics import (
    Draws,
    Estimate,
    Rate,
    estimate,
    rank_correlation,
    rate,
    rate_difference,
)
from jaywalk.loop.closed_loop import UNFINISHED, UNSAFE
from jaywalk.loop.surrogate.thin_data import thinnest
from jaywalk.metrics.protocols import scorecards
from jaywalk.metrics.protocols.cards import Scorecard
from jaywalk.stack import TERMS

SOURCE_PREFIX = "sources_"
"""Begins the columns that count recorded and modelled steps."""
_LATER_TERMS = ("coverage", "occlusion", "residual")
RELEVANT_COLUMNS = (
    "relevant_detection_recall",
    "relevant_detection_delay",
    "relevant_localization_mae",
    "relevant_tracking_position_error",
    "relevant_tracking_velocity_error",
    "relevant_tracking_coverage",
    "relevant_prediction_top1_ade",
    "relevant_prediction_coverage",
)
"""The errors about the objects that matter: those that move, or are in or near the ego's path."""
ERROR_COLUMNS = (
    "detection_recall",
    "detection_precision",
    "detection_ap",
    "detection_delay",
    "localization_mae",
    "tracking_position_error",
    "tracking_velocity_error",
    "tracking_coverage",
    "tracking_hota",
    "tracking_false_tracks_per_km",
    "tracking_false_tracks_in_path_per_km",
    "tracking_duplicate_tracks_per_km",
    "prediction_top1_ade",
    "prediction_from_truth_top1_ade",
    "prediction_coverage",
    *RELEVANT_COLUMNS,
)
OPEN_LOOP_METRICS = ("detection_ap", "tracking_hota", "prediction_top1_ade")


def numbers(table: pl.DataFrame, column: str) -> Floats:
    """Return a column as (N,) floats, with NaN where it is undefined.

    If every episode failed, the table has no result columns, and every value is NaN.
    """
    return table[column].cast(pl.Float64).to_numpy() if column in table.columns else np.full(len(table), np.nan)


def _ends_as(table: pl.DataFrame, endings: tuple[str, ...]) -> Floats:
    """Return (N,) 1 where an episode has one of the endings, 0 where it has another, and NaN where it failed."""
    if "ending" not in table.columns:
        return numbers(table, "ending")
    return table["ending"].is_in(endings).cast(pl.Float64).to_numpy()


@dataclass(frozen=True)
class ArmSummary:
    """The results of one arm of a study. Rates and means are over its finished episodes."""

    label: str
    """The arm's name: its stack, its agent, and whatever else the study varied."""
    stack: str
    """The name of the stack."""
    agent: str
    """The name of the agent."""
    finished: int
    """The number of episodes that ran to their end, with or without a collision."""
    failed: int
    """The number of episodes that an error stopped."""
    collision_rate: Rate
    """The proportion of episodes with a collision."""
    at_fault_rate: Rate
    """The proportion of episodes with a collision that was the ego's fault."""
    unfinished_rate: Rate
    """The proportion of episodes that left the road, stalled or timed out."""
    unsafe_rate: Rate
    """The proportion of episodes with an unsafe outcome: a collision, or one of the unfinished endings."""
    speeding_rate: Rate
    """The proportion of episodes in which the ego exceeded its set speed."""
    red_light_rate: Rate
    """The proportion of episodes in which the ego ran a red light."""
    needless_brake_rate: Rate
    """The proportion of episodes with at least one needless hard brake."""
    harm: Estimate
    """The mean harm, in which an episode without a collision counts as 0."""
    time_lost: Estimate
    """The mean time lost against driving at the route's speed, s."""
    errors: dict[str, Estimate]
    """The mean of each main perception and prediction metric, by the name of its column."""
    shares: dict[str, Estimate] | None
    """The mean share of the measure for each of the stack's terms, `coverage`, `occlusion` and `residual`, or None.

    A stage's share is what repairing it for every object would gain. Reruns share a seed, so the intervals are paired.
    """
    interactions: dict[str, Estimate] | None
    """The mean interaction of each pair of stages, such as `detection+latency`, or None without attribution."""
    causes: dict[str, int] | None
    """The number of episodes with each cause, or None without attribution."""
    repeats: bool | None = None
    """Whether every episode repeated when it was replayed, or None without attribution."""
    unsettled: int = 0
    """The number of episodes whose reruns ran out before the cause was clear."""
    remarks: list[str] = field(default_factory=list)
    """What attribution found out about the system: that it does not repeat, or that its stages are one box."""
    error_sources: dict[str, int] | None = None
    """With recorded errors: the sums of the episodes' counts of recorded and of modelled steps."""
    thin_data: list[str] = field(default_factory=list)
    """What its episodes held of which the logs behind its error model had few examples."""

    @classmethod
    def of(cls, rows: pl.DataFrame) -> Self:
        """Summarize the rows of one arm."""
        done = rows.filter(pl.col("error").is_null())
        attributed, draws = "cause" in done.columns, count_distinct(done)
        repeats = not (numbers(done, "repeats") == 0).any()
        terms = {term: f"share_{term}" for term in (*TERMS, *_LATER_TERMS)}
        pairs = {"+".join(pair): "_".join(("interaction", *pair)) for pair in combinations(TERMS, 2)}

        sources = {
            column.removeprefix(SOURCE_PREFIX): int(np.nansum(numbers(done, column)))
            for column in done.columns
            if column.startswith(SOURCE_PREFIX)
        }

        thin = done["thin_data"] if "thin_data" in done.columns else ()

        def rate_of(column: str) -> Rate:
            # A study that was stored before a column existed leaves its rate undefined.
            return rate(numbers(done, column), draws) if column in done.columns else rate(np.empty(0))

        def mean_of(column: str) -> Estimate:
            return estimate(numbers(done, column), draws)

        def means_of(columns: dict[str, str]) -> dict[str, Estimate] | None:
            # The table has the terms of all arms. One that only some of this arm's episodes have is 0 in the others.
            own = {name: values for name, each in columns.items() if not np.isnan(values := numbers(done, each)).all()}
            # Under noise, episodes that drive alike still have reruns of their own.
            copies = draws if repeats else None
            return {name: estimate(np.nan_to_num(own[name]), copies) for name in own} if attributed else None

        return cls(
            label=rows["arm"][0],
            stack=rows["stack"][0],
            agent=rows["agent"][0],
            finished=len(done),
            failed=len(rows) - len(done),
            collision_rate=rate_of("collided"),
            at_fault_rate=rate_of("at_fault"),
            unfinished_rate=rate(_ends_as(done, UNFINISHED), draws),
            unsafe_rate=rate(_ends_as(done, UNSAFE), draws),
            speeding_rate=rate_of("speeding"),
            red_light_rate=rate_of("red_lights"),
            needless_brake_rate=rate_of("needless_brakes"),
            harm=mean_of("harm"),
            time_lost=mean_of("time_lost"),
            # Perception may differ between seeds that drive alike.
            errors={column: estimate(numbers(done, column)) for column in ERROR_COLUMNS},
            shares=means_of(terms),
            interactions=means_of(pairs),
            causes=dict(done["cause"].drop_nulls().value_counts().sort("cause").iter_rows()) if attributed else None,
            repeats=repeats if attributed else None,
            unsettled=int((numbers(done, "settled") == 0).sum()),
            remarks=sorted(filter(None, set(done["remarks"]))) if "remarks" in done.columns else [],
            thin_data=thinnest(each for listed in thin if listed for each in listed.split("; ")),
            error_sources=sources if sources.get("steps") else None,
        )


@dataclass(frozen=True)
class Comparison:
    """The paired difference between two arms, on the scenarios and seeds that both finished.

    Each value is the arm `label` minus the arm `against`.
    """

    label: str
    """The label of the arm that is compared."""
    against: str
    """The label of the arm that it is compared with."""
    collisions: Estimate
    """The difference in the collision rate."""
    harm: Estimate
    """The difference in mean harm."""
    time_lost: Estimate
    """The difference in mean time lost, s."""
    needless_brakes: Estimate
    """The difference in the proportion of episodes with a needless brake."""
    unsafe: Estimate
    """The difference in the proportion of episodes with an unsafe outcome."""

    @classmethod
    def of(cls, arm: pl.DataFrame, other: pl.DataFrame) -> Self:
        """Compare the rows of two arms, which must be in the same order."""
        collided, harm, lost = (numbers(arm, name) - numbers(other, name) for name in ("collided", "harm", "time_lost"))
        needless = np.sign(numbers(arm, "needless_brakes")) - np.sign(numbers(other, "needless_brakes"))
        both = pl.Series(~np.isnan(collided))
        draws = count_distinct(arm.filter(both), other.filter(both))
        return cls(
            label=arm["arm"][0],
            against=other["arm"][0],
            collisions=rate_difference(collided, draws),
            harm=estimate(harm, draws),
            time_lost=estimate(lost, draws),
            needless_brakes=rate_difference(needless, draws),
            unsafe=rate_difference(_ends_as(arm, UNSAFE) - _ends_as(other, UNSAFE), draws),
        )


def _perception_losses(arms: list[pl.DataFrame]) -> list[Comparison]:
    """Compare each arm with the one that differs from it only in having the `ideal` stack."""
    by_label = {arm["arm"][0]: arm for arm in arms}
    pairs = ((arm, by_label.get("ideal" + label.removeprefix(arm["stack"][0]))) for label, arm in by_label.items())
    return [Comparison.of(arm, ideal) for arm, ideal in pairs if ideal is not None and ideal is not arm]


@dataclass(frozen=True)
class Study:
    """The results of a study: a summary of each arm, paired comparisons, and a row for each episode."""

    name: str
    """The names of the scenarios and suites, joined by `+`."""
    simulator: str
    """The simulator, or the simulators, that ran the episodes."""
    measure: str | None
    """The measure that was attributed to the stages, or None without attribution."""
    planned: int
    """The number of episodes in the plan, which is `finished + failed`."""
    finished: int
    """The number of episodes that ran to their end, with or without a collision."""
    failed: int
    """The number of episodes that an error stopped."""
    collision_rate: Rate
    """The proportion of finished episodes with a collision, over all arms."""
    digest: str
    """A hash of all the episodes' digests, in the order of the plan."""
    arms: list[ArmSummary]
    """The results of each arm."""
    comparisons: list[Comparison]
    """The difference of each later arm from the first."""
    perception_losses: list[Comparison]
    """The difference of each arm from the same agent on the `ideal` stack, if the study has that stack."""
    harm_correlation: dict[str, float | None]
    """Spearman's correlation between each open-loop metric and harm, over all finished episodes."""
    scores: list[Scorecard]
    """The scorecards of the test protocols, such as Euro NCAP's, that the scenarios belong to."""
    failures: list[str]
    """The first five distinct error messages of the failed episodes."""
    out: Path
    """The study's folder."""
    episodes: pl.DataFrame = field(repr=False)
    """The table with a row for each planned episode."""
    files: list[dict[str, str]] = field(default_factory=list)
    """The `path`, `sha256` and `module` of each of the user's files that ran."""

    @classmethod
    def of(cls, name: str, measure: str | None, episodes: pl.DataFrame, out: Path) -> Self:
        """Summarize a table with a row for each planned episode."""
        arms = episodes.partition_by("arm", maintain_order=True)
        done = episodes.filter(pl.col("error").is_null())
        summaries = [ArmSummary.of(arm) for arm in arms]
        rates = [summary.collision_rate for summary in summaries]
        draws = Draws(sum(each.distinct for each in rates), all(each.exact for each in rates))
        digest = hashlib.blake2b(digest_size=16)
        for each in episodes["digest"] if "digest" in episodes.columns else ():
            digest.update((each or "failed").encode())

        return cls(
            name=name,
            simulator=" and ".join(episodes["simulator"].unique(maintain_order=True)),
            measure=measure,
            planned=len(episodes),
            finished=len(done),
            failed=len(episodes) - len(done),
            collision_rate=rate(numbers(done, "collided"), draws),
            digest=digest.hexdigest(),
            arms=summaries,
            comparisons=[Comparison.of(arm, arms[0]) for arm in arms[1:]],
            perception_losses=_perception_losses(arms),
            harm_correlation={m: rank_correlation(numbers(done, m), numbers(done, "harm")) for m in OPEN_LOOP_METRICS},
            scores=scorecards(name, done),
            failures=episodes["error"].drop_nulls().unique(maintain_order=True).head(5).to_list(),
            out=out,
            episodes=episodes,
        )

    def side_by_side(self) -> pl.DataFrame:
        """Return a table that compares the simulators.

        For each suite item, arm and simulator, it has the collisions, the finished episodes, the mean harm and the
        mean of the smallest gap.
        """
        done = self.episodes.filter(pl.col("error").is_null())
        arm = pl.col("arm").str.strip_suffix(", " + pl.col("simulator"))
        return done.group_by("member", "scenario", arm, "simulator", maintain_order=True).agg(
            pl.col("collided").sum(), pl.len().alias("finished"), pl.col("harm", "min_gap").mean()
        )

    def by_scenario(self) -> pl.DataFrame:
        """Return a table with a row for each scenario and arm.

        It has the finished episodes, those with a collision, those with a needless brake, the mean harm, and the
        episodes that left the road, stalled or timed out.
        """
        return (
            self.episodes.filter(pl.col("error").is_null())
            .group_by("scenario", "arm", maintain_order=True)
            .agg(
                pl.len().alias("finished"),
                pl.col("collided", "needless_brakes").cast(pl.Boolean).sum(),
                pl.mean("harm"),
                pl.col("ending").is_in(UNFINISHED).sum().alias("unfinished"),
            )
        )

    def worst(self, count: int) -> pl.DataFrame:
        """Return the rows of the `count` episodes with most harm. Episodes without harm are left out."""
        harm = np.nan_to_num(numbers(self.episodes, "harm"))
        return self.episodes[[int(row) for row in np.argsort(-harm, kind="stable")[:count] if harm[row] > 0]]

    def as_json(self) -> dict[str, Any]:
        """Return what `jaywalk study --json` prints."""
        return {name: value for name, value in vars(self).items() if name != "episodes"} | {
            "collision_rate": asdict(self.collision_rate),
            "arms": [asdict(arm) for arm in self.arms],
            "comparisons": [asdict(comparison) for comparison in self.comparisons],
            "perception_losses": [asdict(loss) for loss in self.perception_losses],
            "scores": [asdict(card) for card in self.scores],
            "out": str(self.out),
        }

    def to_csv(self, path: str | Path) -> None:
        """Write the episodes as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
        write_csv(self.episodes, path)
