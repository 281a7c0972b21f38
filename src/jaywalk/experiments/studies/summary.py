"""What a study found, from its table of episodes."""

import hashlib
from dataclasses import asdict, dataclass, field
from itertools import combinations
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl

from jaywalk.core.arrays import Floats
from jaywalk.experiments.studies.statistics import Estimate, Rate, estimate, rank_correlation, rate, rate_difference
from jaywalk.metrics.protocols import scorecards
from jaywalk.metrics.protocols.cards import Scorecard
from jaywalk.stack import STAGES

TERMS = (*STAGES, "occlusion", "residual")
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
    "prediction_top1_ade",
    "prediction_from_truth_top1_ade",
    "prediction_coverage",
)
OPEN_LOOP_METRICS = ("detection_ap", "tracking_hota", "prediction_top1_ade")


def numbers(table: pl.DataFrame, column: str) -> Floats:
    """NaN where undefined. If every episode failed, the table has no result columns at all."""
    return table[column].cast(pl.Float64).to_numpy() if column in table.columns else np.full(len(table), np.nan)


@dataclass(frozen=True)
class ArmSummary:
    label: str
    stack: str
    agent: str
    finished: int
    failed: int
    collision_rate: Rate
    at_fault_rate: Rate
    unfinished_rate: Rate
    """Episodes that timed out or left the road. They are no success."""
    needless_brake_rate: Rate
    harm: Estimate
    time_lost: Estimate
    errors: dict[str, Estimate]
    shares: dict[str, Estimate] | None
    """By stage, then `occlusion` and `residual`. Each episode's reruns share its seed, so the intervals are paired."""
    interactions: dict[str, Estimate] | None
    causes: dict[str, int] | None

    @classmethod
    def of(cls, rows: pl.DataFrame) -> Self:
        done = rows.filter(pl.col("error").is_null())
        attributed = "cause" in done.columns
        endings = done["ending"].is_in(["timeout", "off_road"]).to_numpy() if len(done) else np.empty(0)
        pairs = {"+".join(pair): "_".join(("interaction", *pair)) for pair in combinations(STAGES, 2)}
        return cls(
            label=rows["arm"][0],
            stack=rows["stack"][0],
            agent=rows["agent"][0],
            finished=len(done),
            failed=len(rows) - len(done),
            collision_rate=rate(numbers(done, "collided")),
            at_fault_rate=rate(numbers(done, "at_fault")),
            unfinished_rate=rate(endings),
            needless_brake_rate=rate(numbers(done, "needless_brakes")),
            harm=estimate(numbers(done, "harm")),
            time_lost=estimate(numbers(done, "time_lost")),
            errors={column: estimate(numbers(done, column)) for column in ERROR_COLUMNS},
            shares={term: estimate(numbers(done, f"share_{term}")) for term in TERMS} if attributed else None,
            interactions={name: estimate(numbers(done, column)) for name, column in pairs.items()}
            if attributed
            else None,
            causes=dict(done["cause"].drop_nulls().value_counts().sort("cause").iter_rows()) if attributed else None,
        )


@dataclass(frozen=True)
class Comparison:
    """An arm less another, on the scenarios and seeds that both finished."""

    label: str
    against: str
    collisions: Estimate
    harm: Estimate
    time_lost: Estimate
    needless_brakes: Estimate
    """The share of episodes with one."""

    @classmethod
    def of(cls, arm: pl.DataFrame, other: pl.DataFrame) -> Self:
        collided, harm, lost = (numbers(arm, name) - numbers(other, name) for name in ("collided", "harm", "time_lost"))
        needless = np.sign(numbers(arm, "needless_brakes")) - np.sign(numbers(other, "needless_brakes"))
        differences = rate_difference(collided), estimate(harm), estimate(lost), rate_difference(needless)
        return cls(arm["arm"][0], other["arm"][0], *differences)


def _perception_losses(arms: list[pl.DataFrame]) -> list[Comparison]:
    """Each arm less the one that differs from it only in having the `ideal` stack."""
    by_label = {arm["arm"][0]: arm for arm in arms}
    twins = ((arm, "ideal" + label.removeprefix(arm["stack"][0])) for label, arm in by_label.items())
    return [Comparison.of(arm, by_label[twin]) for arm, twin in twins if twin in by_label and by_label[twin] is not arm]


@dataclass(frozen=True)
class Study:
    name: str
    simulator: str
    measure: str | None
    planned: int
    finished: int
    failed: int
    collision_rate: Rate
    digest: str
    arms: list[ArmSummary]
    comparisons: list[Comparison]
    """With the first arm."""
    perception_losses: list[Comparison]
    """With the same agent on `ideal`, if the study has that stack."""
    harm_correlation: dict[str, float | None]
    """Spearman's, between each open-loop metric and harm, over all finished episodes."""
    scores: list[Scorecard]
    failures: list[str]
    """The first few different messages."""
    out: Path
    episodes: pl.DataFrame = field(repr=False)
    """One row for each planned episode."""

    @classmethod
    def of(cls, name: str, measure: str | None, episodes: pl.DataFrame, out: Path) -> Self:
        arms = episodes.partition_by("arm", maintain_order=True)
        done = episodes.filter(pl.col("error").is_null())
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
            collision_rate=rate(numbers(done, "collided")),
            digest=digest.hexdigest(),
            arms=[ArmSummary.of(arm) for arm in arms],
            comparisons=[Comparison.of(arm, arms[0]) for arm in arms[1:]],
            perception_losses=_perception_losses(arms),
            harm_correlation={m: rank_correlation(numbers(done, m), numbers(done, "harm")) for m in OPEN_LOOP_METRICS},
            scores=scorecards(name, done),
            failures=episodes["error"].drop_nulls().unique(maintain_order=True).head(5).to_list(),
            out=out,
            episodes=episodes,
        )

    def side_by_side(self) -> pl.DataFrame:
        """For each case and arm, each simulator's collisions, finished episodes, mean harm and mean least gap."""
        done = self.episodes.filter(pl.col("error").is_null())
        arm = pl.col("arm").str.strip_suffix(", " + pl.col("simulator"))
        return done.group_by("member", "scenario", arm, "simulator", maintain_order=True).agg(
            pl.col("collided").sum(), pl.len().alias("finished"), pl.col("harm", "min_gap").mean()
        )

    def by_scenario(self) -> pl.DataFrame:
        """For each scenario and arm: finished episodes, those with a collision or a needless brake, and mean harm."""
        return (
            self.episodes.filter(pl.col("error").is_null())
            .group_by("scenario", "arm", maintain_order=True)
            .agg(
                pl.len().alias("finished"),
                pl.col("collided", "needless_brakes").cast(pl.Boolean).sum(),
                pl.mean("harm"),
            )
        )

    def worst(self, count: int) -> pl.DataFrame:
        """The episodes with most harm."""
        harm = np.nan_to_num(numbers(self.episodes, "harm"))
        return self.episodes[[int(row) for row in np.argsort(-harm, kind="stable")[:count] if harm[row] > 0]]

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "episodes"} | {
            "collision_rate": asdict(self.collision_rate),
            "arms": [asdict(arm) for arm in self.arms],
            "comparisons": [asdict(comparison) for comparison in self.comparisons],
            "perception_losses": [asdict(loss) for loss in self.perception_losses],
            "scores": [asdict(card) for card in self.scores],
            "out": str(self.out),
        }

    def to_csv(self, path: str | Path) -> None:
        """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
        self.episodes.with_columns(pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1")).write_csv(
            path, include_bom=True
        )
