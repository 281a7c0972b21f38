"""A check's result, as words, tables and a page."""

from typing import Any

from jaywalk.experiments.gate.checking import Change, Checked
from jaywalk.report.pages import listing_page
from jaywalk.report.wording import Table, number


def headline(found: Checked) -> str:
    pairs = f"{found.pairs} pairs" if found.pairs == found.planned else f"{found.pairs} of {found.planned} pairs"
    collisions = found.criteria[0]
    rise = f"a rise of the collision rate by {100 * collisions.tolerance:g} points"
    if found.verdict == "fail":
        return f"Fail: worse in {' and '.join(found.reasons)}, after {pairs}."
    if found.verdict == "inconclusive":
        return f"Inconclusive: {pairs} cannot rule out {rise}. Make a baseline with more seeds."
    return f"Pass: {pairs} " + ("are identical." if found.identical == found.pairs else f"rule out {rise}.")


def setting(found: Checked) -> str:
    return (
        f"{found.name} against {found.baseline}; {found.simulator} simulator, {found.detections} detections; "
        f"settings that differ: {', '.join(found.differences) or 'none'}"
    )


def _outcome(row: dict[str, Any]) -> str:
    if row["collided"]:
        return f"hit {row['actor']} at {3.6 * row['impact_speed']:.0f} km/h"
    needless = f", {row['needless_brakes']} needless" * bool(row["needless_brakes"])
    return f"{row['ending']}, {number(row['time_lost'], 'z.1f')} s lost{needless}"


def _case(change: Change) -> str:
    return " ".join([change.scenario, *(f"{name}={value}" for name, value in change.settings.items())])


def tables(found: Checked, most: int) -> list[Table]:
    rows = [[c.name, str(c.worse), str(c.better), f"{c.rise:+.1%}", f"{c.p_value:.2g}"] for c in found.criteria]
    header = ["Criterion", "Worse", "Better", "Net share of pairs", "p"]
    listed = [Table("Pairs that differ", header, rows, "After an early stop, the interval and p are only a guide.")]
    if found.changed:
        rows = [
            [_case(each), str(each.seed), ", ".join(each.worse), _outcome(each.before), _outcome(each.after)]
            for each in found.changed[:most]
        ]
        more = f"And {len(found.changed) - most} more, in manifest.json." * (len(found.changed) > most)
        listed.append(Table("Episodes that changed", ["Scenario", "Seed", "Worse in", "Before", "Now"], rows, more))
    return listed


def check_page(found: Checked, links: dict[int, str]) -> str:
    """`links` gives the reports of some episodes."""
    named = {links[c.episode]: f"{_case(c)}, seed {c.seed}" for c in found.changed if c.episode in links}
    mood = "good" if found.verdict == "pass" else "bad"
    return listing_page(found.name, headline(found), setting(found), tables(found, 1000), links=named, mood=mood)
