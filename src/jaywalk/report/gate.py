"""Present the result of `check` as sentences, tables and a page."""

from typing import Any

from jaywalk.experiments.gate.checking import Change, Checked
from jaywalk.report.pages import listing_page
from jaywalk.report.wording import Table, number


def headline(checked: Checked) -> str:
    """State the verdict and its reason in one line."""
    pairs = (
        f"{checked.pairs} pairs" if checked.pairs == checked.planned else f"{checked.pairs} of {checked.planned} pairs"
    )
    collisions = checked.criteria[0]
    rise = f"a rise of the collision rate by {100 * collisions.tolerance:g} percentage points"
    if checked.verdict == "fail":
        return f"Fail: worse in {' and '.join(checked.reasons)}, after {pairs}."
    if checked.verdict == "inconclusive":
        return f"Inconclusive: {pairs} cannot rule out {rise}. Make a baseline with more seeds."
    return f"Pass: {pairs} " + ("are identical." if checked.identical == checked.pairs else f"rule out {rise}.")


def setting(checked: Checked) -> str:
    """Describe in one line what was compared with which baseline."""
    return (
        f"{checked.name} against {checked.baseline}; {checked.simulator} simulator, {checked.detections} detections; "
        f"settings that differ: {', '.join(checked.differences) or 'none'}"
    )


def _outcome(row: dict[str, Any]) -> str:
    if row["collided"]:
        return f"hit {row['actor']} at {3.6 * row['impact_speed']:.0f} km/h"
    needless = f", needless brakes: {row['needless_brakes']}" * bool(row["needless_brakes"])
    return f"{row['ending']}, {number(row['time_lost'], 'z.1f')} s lost{needless}"


def _case(change: Change) -> str:
    return " ".join([change.scenario, *(f"{name}={value}" for name, value in change.settings.items())])


def tables(checked: Checked, max_episodes: int) -> list[Table]:
    """Tabulate the counts for each criterion, and then up to `max_episodes` of the episodes that changed."""
    rows = [[c.name, str(c.worse), str(c.better), f"{c.rise:+.1%}", f"{c.p_value:.2g}"] for c in checked.criteria]
    header = ["Criterion", "Worse", "Better", "Net share that got worse", "p-value"]
    note = "A pair is one episode in the baseline and now. After an early stop, intervals and p-values are approximate."
    listed = [Table("Pairs that differ", header, rows, note)]
    if checked.changed:
        rows = [
            [_case(each), str(each.seed), ", ".join(each.worse), _outcome(each.before), _outcome(each.after)]
            for each in checked.changed[:max_episodes]
        ]
        more = f"manifest.json lists {len(checked.changed) - max_episodes} more." * (
            len(checked.changed) > max_episodes
        )
        listed.append(Table("Episodes that changed", ["Scenario", "Seed", "Worse in", "Baseline", "Now"], rows, more))
    return listed


def check_page(checked: Checked, links: dict[int, str]) -> str:
    """Return the HTML report of a check. `links` maps some episodes' numbers to the paths of their reports."""
    named = {links[c.episode]: f"{_case(c)}, seed {c.seed}" for c in checked.changed if c.episode in links}
    headline_class = "good" if checked.verdict == "pass" else "bad"
    return listing_page(
        checked.name,
        headline(checked),
        setting(checked),
        tables(checked, 1000),
        links=named,
        headline_class=headline_class,
    )
