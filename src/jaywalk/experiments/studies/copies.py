"""Finds copies of one episode. Where seeds change nothing, more of them give no confidence."""

from typing import TYPE_CHECKING

import polars as pl

from jaywalk.experiments.studies.statistics import Draws
from jaywalk.scenarios.schema import Background
from jaywalk.stack.fault_specs import FAULT_KINDS

if TYPE_CHECKING:
    from jaywalk.experiments.studies.plan import Plan


def count_distinct(*arms: pl.DataFrame) -> Draws:
    """Count the independent draws among the rows of an arm, or the pairs of two arms in the same order.

    A suite item whose seeds all gave the same digest counts once, and so do all items that gave only that digest.
    """
    if not len(arms[0]) or any("digest" not in arm.columns for arm in arms):
        return Draws(len(arms[0]), False)
    digests = pl.concat_str([pl.lit(arm["digest"], pl.String) for arm in arms])
    is_one = (pl.col("digest").n_unique() == 1) & pl.col("digest").is_not_null().all()
    items = arms[0].select("member", digest=digests).group_by("member").agg(pl.len(), pl.first("digest"), one=is_one)
    distinct = items.filter("one")["digest"].n_unique() + int(items.filter(~pl.col("one"))["len"].sum())
    are_copies = bool(items["one"].all() and (items["len"] > 1).all())
    return Draws(distinct, are_copies or distinct == 1 < len(arms[0]))


def has_noise(plan: "Plan", episode: int) -> bool:
    """Tell whether an episode on the first seed draws its scenario or its perception from that seed.

    If it does, a few seeds may agree by chance.
    """
    item, scenario, stack = plan.suite_item(episode), plan.first_scenarios[episode], plan.locate(episode)[2].stack
    free = (each for name, each in item.logical.parameters.items() if name not in item.settings)
    is_sampled = any(
        each.at(0.0) != each.at(0.999) for parameter in free for each in (parameter, parameter.test) if each
    )
    first = [each for role, each in stack.components.items() if role in ("detection", "localization", "perception")]
    is_sensing = not (first and all(each.is_oracle for each in first))
    has_random_faults = any(each.value and FAULT_KINDS[each.kind].random for each in stack.faults_in(scenario))
    has_background = scenario.background != Background()
    return is_sampled or (scenario.seed is None and (is_sensing or has_random_faults or has_background))


def is_noise_free(plan: "Plan") -> bool:
    """Tell whether no scenario and no arm of a plan draws anything from the seed."""
    return not any(has_noise(plan, episode) for episode in range(len(plan.first_scenarios)))
