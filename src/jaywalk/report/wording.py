"""Results as rows of text, shared by the terminal and the pages."""

from typing import TYPE_CHECKING, NamedTuple

from jaywalk.attribution.shares import Attribution
from jaywalk.metrics.errors import Errors
from jaywalk.metrics.safety import Safety
from jaywalk.results.runs import Run, detection_source

if TYPE_CHECKING:
    from jaywalk.experiments.studies.summary import Comparison, Study
    from jaywalk.experiments.studies.sweeps import Sweep

UNDEFINED = "n/a"


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""


def number(value: float | None, style: str = ".2f", unit: str = "") -> str:
    return UNDEFINED if value is None else f"{value:{style}} {unit}".strip()


def percent(value: float | None) -> str:
    return number(value, ".0%")


def measure_style(measure: str | None) -> str:
    return ".2%" if measure == "harm" else ".2f"


def setting_of(run: Run) -> str:
    spec, recording = run.episode.spec, run.episode.recording
    faults = "".join(f", fault {fault}" for fault in spec.stack.faults)
    oracles = [stage for stage, part in spec.stack.components.items() if part.is_oracle]
    mended = f" (oracles: {', '.join(oracles)})" if oracles and spec.stack.name != "ideal" else ""
    reacting = "; some actors react to the car" * spec.case.instance.scenario.reacts_to_ego
    return (
        f"{spec.case.name}, seed {spec.case.seed}, stack {spec.stack.name}{mended}, "
        f"agent {spec.agent.name}{faults}; "
        f"{recording.simulator} simulator, {detection_source(spec.stack)} detections{reacting}"
    )


def safety_facts(outcome: Safety) -> dict[str, str]:
    contact = {
        "Impact speed": number(3.6 * (outcome.impact_speed or 0), ".1f", "km/h"),
        "Harm": number(outcome.harm, ".2%"),
    }
    near_miss = {"Least gap": number(outcome.min_gap, unit="m"), "Least TTC": number(outcome.min_ttc, unit="s")}
    return (contact if outcome.collided else near_miss) | {
        "Peak braking": number(outcome.peak_decel, ".1f", "m/s²"),
        "Needless hard brakes": str(outcome.needless_brakes),
        "Time lost": number(outcome.time_lost, ".1f", "s"),
    }


def error_table(errors: Errors) -> Table:
    found, placed, tracked, forecast = errors.detection, errors.localization, errors.tracking, errors.prediction
    rows = [
        [
            "detection",
            f"AP {number(found.ap)}, delay {number(found.delay, unit='s')}",
            percent(found.recall),
            str(found.ghosts),
        ],
        [
            "localization",
            f"MAE {number(placed.mae, unit='m')}, 95% under {number(placed.p95, unit='m')}",
            percent(placed.coverage),
            "",
        ],
        [
            "tracking",
            f"HOTA {number(tracked.hota)}, velocity off by {number(tracked.velocity_error, unit='m/s')}",
            percent(tracked.coverage),
            str(tracked.ghosts),
        ],
        [
            "prediction",
            f"top-1 ADE {number(forecast.top1_ade, unit='m')}, "
            f"from truth {number(forecast.from_truth.top1_ade, unit='m')}",
            percent(forecast.coverage),
            "",
        ],
    ]
    return Table("Errors by stage", ["Stage", "Error", "Coverage", "Ghosts"], rows)


def breakdown_table(run: Run) -> Table:
    header = [
        "Group",
        "Samples",
        "Recall",
        "Ghosts",
        "Delay, s",
        "MAE, m",
        "Tracked",
        "Velocity error, m/s",
        "Top-1 ADE, m",
    ]
    rows = [
        [
            f"{by}: {name}",
            str(errors.detection.samples),
            percent(errors.detection.recall),
            number(errors.detection.ghosts, "d"),
            number(errors.detection.delay),
            number(errors.localization.mae),
            percent(errors.tracking.coverage),
            number(errors.tracking.velocity_error),
            number(errors.prediction.top1_ade),
        ]
        for by, name, errors in run.analysis.breakdown()
    ]
    return Table(
        "By class, range and visibility", header, rows, "A sample is one visible actor within 50 m at one step."
    )


def share_table(split: Attribution, measure: str) -> Table:
    terms = split.shares | {"occlusion": split.occlusion, "residual": split.residual, "total": split.harm}
    return Table(
        f"Shares of {measure}", ["Term", "Share"], [[n, number(v, measure_style(measure))] for n, v in terms.items()]
    )


def arm_table(study: "Study") -> Table:
    rows = [
        [
            arm.label,
            str(arm.collision_rate),
            str(arm.at_fault_rate.count),
            f"{arm.harm:.2%}",
            f"{arm.time_lost:.1f}",
            str(arm.needless_brake_rate.count),
            str(arm.unfinished_rate.count),
            str(arm.failed),
        ]
        for arm in study.arms
    ]
    header = ["Arm", "Collisions", "At fault", "Harm", "Time lost, s", "Needless brake", "Timed out", "Failed"]
    return Table("Safety", header, rows, "Intervals are 95%. Counts are of episodes.")


def _simulator_table(study: "Study") -> Table:
    cases: dict[tuple[int, str, str], dict[str, str]] = {}
    for suite_item, scenario, arm, simulator, collided, finished, harm, gap in study.side_by_side().iter_rows():
        cell = f"{collided}/{finished} hit, harm {harm:.2%}, gap {number(gap, unit='m')}"
        cases.setdefault((suite_item, scenario, arm), {})[simulator] = cell
    simulators = study.episodes["simulator"].unique(maintain_order=True).to_list()
    rows = [
        [f"{m + 1}. {name}", arm, *(cells.get(s, "failed") for s in simulators)]
        for (m, name, arm), cells in cases.items()
    ]
    return Table("Case by case", ["Case", "Arm", *simulators], rows)


def _scenario_table(study: "Study") -> Table:
    cells = {
        (scenario, arm): f"{collided}/{finished} hit" + f", {needless} needless" * (needless > 0)
        for scenario, arm, finished, collided, needless, _ in study.by_scenario().iter_rows()
    }
    arms, scenarios = [arm.label for arm in study.arms], study.episodes["scenario"].unique(maintain_order=True)
    return Table(
        "By scenario", ["Scenario", *arms], [[s, *(cells.get((s, a), "failed") for a in arms)] for s in scenarios]
    )


def _comparison_table(title: str, comparisons: "list[Comparison]") -> Table:
    rows = [
        [c.label, f"{c.collisions:+.1%}", f"{c.harm:+.2%}", f"{c.time_lost:+.1f}", f"{c.needless_brakes:+.1%}"]
        for c in comparisons
    ]
    return Table(title, ["Arm", "Collision rate", "Harm", "Time lost, s", "Needless brake"], rows)


def study_tables(study: "Study") -> list[Table]:
    tables = [arm_table(study)]
    if study.comparisons and study.comparisons != study.perception_losses:
        tables.append(_comparison_table(f"Less {study.comparisons[0].against}, on paired seeds", study.comparisons))
    if study.perception_losses:
        tables.append(_comparison_table("What perception costs: less ideal, on paired seeds", study.perception_losses))
    if study.episodes["simulator"].n_unique() > 1 and study.finished:
        tables.append(_simulator_table(study))
    elif study.episodes["scenario"].n_unique() > 1 and study.finished:
        tables.append(_scenario_table(study))
    style = measure_style(study.measure)
    for arm in study.arms:
        if arm.shares and arm.causes is not None:
            blamed = arm.causes | {"residual": arm.causes.get("agent", 0) + arm.causes.get("unavoidable", 0)}
            rows = [[term, f"{share:{style}}", str(blamed.get(term, 0))] for term, share in arm.shares.items()]
            pairs = [f"{pair} {value:{style}}" for pair, value in (arm.interactions or {}).items() if value.value]
            note = "Interactions (negative: either repair will do): " + "; ".join(pairs) if pairs else ""
            tables.append(
                Table(f"Shares of {study.measure}: {arm.label}", ["Term", "Mean share", "Named as cause"], rows, note)
            )
    return tables


def stage_error_table(study: "Study") -> Table:
    rows = [
        [name.replace("_", " "), *(f"{arm.errors[name]:.2f}" for arm in study.arms)] for name in study.arms[0].errors
    ]
    return Table("Errors by stage", ["Mean over episodes", *(arm.label for arm in study.arms)], rows)


def sweep_table(sweep: "Sweep") -> Table:
    rows = [
        [
            *(f"{dose:g}" for dose in point.doses.values()),
            str(point.collision_rate),
            f"{point.harm:.2%}",
            f"{point.time_lost:.1f}",
            str(point.unfinished_rate.count),
        ]
        for point in sweep.points
    ]
    header = [*sweep.faults, "Collisions", "Harm", "Time lost, s", "Timed out"]
    return Table("Dose and response", header, rows, "Intervals are 95%.")
