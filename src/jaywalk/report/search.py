"""A search's result, as words, a table and a page."""

import json
from pathlib import Path

import polars as pl

from jaywalk.experiments.search.findings import Findings
from jaywalk.report.pages import listing_page
from jaywalk.report.wording import Table

_CONFIRMED = {True: "yes", False: "no", None: "not tried"}
_MOST_PANELS = 8


def headline(found: Findings) -> str:
    if not found.distinct:
        return f"No avoidable failure in {found.planned} trials."
    confirmed = sum(bool(each.confirmed) for each in found.found)
    kept = f"{len(found.found)} kept" + f", {confirmed} confirmed on {found.confirmed_on}" * bool(found.confirmed_on)
    return f"{found.distinct} distinct avoidable failures in {found.planned} trials; {kept}."


def setting(found: Findings) -> str:
    failed = f"; {found.failed} trials could not be run, the first since {found.first_error}" * bool(found.failed)
    return (
        f"{found.name}, stack {found.stack}, agent {found.agent}; {found.simulator} simulator, {found.detections} "
        f"detections; perfect perception also crashes in {found.unavoidable} trials{failed}"
    )


def tables(found: Findings) -> list[Table]:
    rows = [
        [
            Path(each.file).name,
            f"{each.actor} at {3.6 * each.impact_speed:.0f} km/h",
            _CONFIRMED[each.confirmed],
            ", ".join(f"{name}={value}" for name, value in each.point.items()),
            ", ".join(each.removed),
        ]
        for each in found.found
    ]
    return [Table("Kept failures", ["File", "Hits", "Confirmed", "Found at", "Does not need"], rows)] if rows else []


def _where_failures_lie(trials: pl.DataFrame) -> str:
    from jaywalk.report.figures import COLOURS, GREY, embedded, figure

    points = [json.loads(point) for point in trials["point"]]
    names, failed = list(points[0])[:_MOST_PANELS], trials["failure"].to_list()
    with figure(11.5, 2.6) as drawn:
        for axes, name in zip(drawn.subplots(1, len(names), squeeze=False)[0], names, strict=True):
            values = [str(point[name]) if isinstance(point[name], bool) else point[name] for point in points]
            groups = [[value for value, hit in zip(values, failed, strict=True) if hit == wanted] for wanted in (1, 0)]
            axes.hist(groups, 10, stacked=True, color=(COLOURS[1], GREY), label=("failures", "other trials"))
            axes.set_xlabel(name)
        drawn.legend(*drawn.axes[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
        drawn.suptitle(f"Where the search looked in {trials['scenario'][0]}", x=0.01, ha="left", fontsize=10)
        return embedded(drawn)


def search_page(found: Findings) -> str:
    spaces = found.trials.filter(pl.col("error").is_null()).partition_by("space", maintain_order=True)
    figures = [("Trials and failures by parameter", _where_failures_lie(s)) for s in spaces if s["failure"].any()]
    commands = Table("To repeat them", ["Command"], [[each.command] for each in found.found])
    listed = [*tables(found), commands] if found.found else []
    return listing_page(found.name, headline(found), setting(found), listed, figures[:_MOST_PANELS])
