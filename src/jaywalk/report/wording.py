"""Turn results into sentences and tables of text, which the terminal and the HTML pages both show."""

from typing import TYPE_CHECKING, NamedTuple

from jaywalk.attribution.shares import Attribution
from jaywalk.metrics.errors import Errors
from jaywalk.metrics.safety import Safety
from jaywalk.results.runs import Run, detection_source

if TYPE_CHECKING:
    from jaywalk.experiments.studies.summary import Comparison, Study
    from jaywalk.experiments.studies.sweeps import Sweep

UNDEFINED = "n/a"
_INTERVAL_NOTE = "Brackets give 95% confidence intervals."
_UNFINISHED_NOTE = "Unfinished episodes timed out or left the road."


class Table(NamedTuple):
    """A table whose cells are already formatted, with an optional note to show below it."""

    title: str
    header: list[str]
    rows: list[list[str]]
    note: str = ""


def number(value: float | None, style: str = ".2f", unit: str = "") -> str:
    """Format a value with its unit, or return `UNDEFINED` for None."""
    return UNDEFINED if value is None else f"{value:{style}} {unit}".strip()


def percent(value: float | None) -> str:
    """Format a fraction as a whole percentage, or return `UNDEFINED` for None."""
    return number(value, ".0%")


def measure_style(measure: str | None) -> str:
    """Return the number format for an attributed measure. Harm is a probability, and shows as a percentage."""
    return ".2%" if measure == "harm" else ".2f"


def setting_of(run: Run) -> str:
    """Describe in one line what was run: the scenario, seed, stack, agent, faults and simulator."""
    spec, recording = run.episode.spec, run.episode.recording
    faults = "".join(f", fault {fault}" for fault in spec.stack.faults)
    oracles = [stage for stage, component in spec.stack.components.items() if component.is_oracle]
    repaired = f" (oracles: {', '.join(oracles)})" if oracles and spec.stack.name != "ideal" else ""
    reacting = "; some actors react to the car" * spec.case.instance.scenario.reacts_to_ego
    return (
        f"{spec.case.name}, seed {spec.case.seed}, stack {spec.stack.name}{repaired}, "
        f"agent {spec.agent.name}{faults}; "
        f"{recording.simulator} simulator, {detection_source(spec.stack)} detections{reacting}"
    )


def safety_facts(outcome: Safety) -> dict[str, str]:
    """Return an episode's main safety figures by label: the impact if it collided, or else how close it came."""
    contact = {
        "Impact speed": number(3.6 * (outcome.impact_speed or 0), ".1f", "km/h"),
        "Harm": number(outcome.harm, ".2%"),
    }
    near_miss = {
        "Minimum gap": number(outcome.min_gap, unit="m"),
        "Minimum time to collision": number(outcome.min_ttc, unit="s"),
    }
    return (contact if outcome.collided else near_miss) | {
        "Peak braking": number(outcome.peak_decel, ".1f", "m/s²"),
        "Needless hard brakes": str(outcome.needless_brakes),
        "Time lost": number(outcome.time_lost, ".1f", "s"),
    }


def error_table(errors: Errors) -> Table:
    """Tabulate each stage's error, with its coverage and false positives beside it."""
    detection, localization, tracking, prediction = (
        errors.detection,
        errors.localization,
        errors.tracking,
        errors.prediction,
    )
    rows = [
        [
            "detection",
            f"AP {number(detection.ap)}, delay {number(detection.delay, unit='s')}",
            percent(detection.recall),
            str(detection.ghosts),
        ],
        [
            "localization",
            f"MAE {number(localization.mae, unit='m')}, 95th percentile {number(localization.p95, unit='m')}",
            percent(localization.coverage),
            "",
        ],
        [
            "tracking",
            f"HOTA {number(tracking.hota)}, velocity error {number(tracking.velocity_error, unit='m/s')}",
            percent(tracking.coverage),
            str(tracking.ghosts),
        ],
        [
            "prediction",
            f"top-1 ADE {number(prediction.top1_ade, unit='m')}, "
            f"from ground truth {number(prediction.from_truth.top1_ade, unit='m')}",
            percent(prediction.coverage),
            "",
        ],
    ]
    return Table("Errors by stage", ["Stage", "Error", "Coverage", "False positives"], rows)


def breakdown_table(run: Run) -> Table:
    """Tabulate a run's errors by the actors' class, range and visible share."""
    header = [
        "Group",
        "Samples",
        "Recall",
        "False positives",
        "Detection delay, s",
        "Localization MAE, m",
        "Tracking coverage",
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
        "Errors by class, range and visibility", header, rows, "A sample is one visible actor within 50 m at one step."
    )


def share_table(attribution: Attribution, measure: str) -> Table:
    """Tabulate how much of the measure falls to each stage, to occlusion and to the residual."""
    terms = attribution.shares | {
        "occlusion": attribution.occlusion,
        "residual": attribution.residual,
        "total": attribution.harm,
    }
    return Table(
        f"Shares of {measure}", ["Term", "Share"], [[n, number(v, measure_style(measure))] for n, v in terms.items()]
    )


def arm_table(study: "Study") -> Table:
    """Tabulate the safety results of a study, with one row for each arm."""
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
    header = ["Arm", "Collisions", "At fault", "Harm", "Time lost, s", "Needless brakes", "Unfinished", "Failed"]
    note = f"{_INTERVAL_NOTE} Counts are numbers of episodes. {_UNFINISHED_NOTE} Failed ones ended in an error."
    return Table("Safety", header, rows, note)


def _simulator_table(study: "Study") -> Table:
    cases: dict[tuple[int, str, str], dict[str, str]] = {}
    for suite_item, scenario, arm, simulator, collided, finished, harm, gap in study.side_by_side().iter_rows():
        cell = f"{collided}/{finished} collided, harm {harm:.2%}, minimum gap {number(gap, unit='m')}"
        cases.setdefault((suite_item, scenario, arm), {})[simulator] = cell
    simulators = study.episodes["simulator"].unique(maintain_order=True).to_list()
    rows = [
        [f"{m + 1}. {name}", arm, *(cells.get(s, "failed") for s in simulators)]
        for (m, name, arm), cells in cases.items()
    ]
    return Table("The same cases on each simulator", ["Case", "Arm", *simulators], rows)


def _scenario_table(study: "Study") -> Table:
    cells = {
        (scenario, arm): f"{collided}/{finished} collided" + f", {needless} braked needlessly" * (needless > 0)
        for scenario, arm, finished, collided, needless, _ in study.by_scenario().iter_rows()
    }
    arms, scenarios = [arm.label for arm in study.arms], study.episodes["scenario"].unique(maintain_order=True)
    return Table(
        "Episodes by scenario",
        ["Scenario", *arms],
        [[s, *(cells.get((s, a), "failed") for a in arms)] for s in scenarios],
    )


def _comparison_table(title: str, comparisons: "list[Comparison]") -> Table:
    rows = [
        [c.label, f"{c.collisions:+.1%}", f"{c.harm:+.2%}", f"{c.time_lost:+.1f}", f"{c.needless_brakes:+.1%}"]
        for c in comparisons
    ]
    return Table(title, ["Arm", "Collision rate", "Harm", "Time lost, s", "Needless brake rate"], rows)


def study_tables(study: "Study") -> list[Table]:
    """Return the tables that apply to a study: safety first, then comparisons, scenarios and attribution."""
    tables = [arm_table(study)]
    if study.comparisons and study.comparisons != study.perception_losses:
        title = f"Difference from the first arm ({study.comparisons[0].against}), on the same seeds"
        tables.append(_comparison_table(title, study.comparisons))
    if study.perception_losses:
        tables.append(_comparison_table("Difference from ideal perception, on the same seeds", study.perception_losses))
    if study.episodes["simulator"].n_unique() > 1 and study.finished:
        tables.append(_simulator_table(study))
    elif study.episodes["scenario"].n_unique() > 1 and study.finished:
        tables.append(_scenario_table(study))
    style = measure_style(study.measure)
    for arm in study.arms:
        if arm.shares and arm.causes is not None:
            cause_counts = arm.causes | {"residual": arm.causes.get("agent", 0) + arm.causes.get("unavoidable", 0)}
            rows = [[term, f"{share:{style}}", str(cause_counts.get(term, 0))] for term, share in arm.shares.items()]
            pairs = [f"{pair} {value:{style}}" for pair, value in (arm.interactions or {}).items() if value.value]
            note = "Interactions (negative means that either repair is enough): " + "; ".join(pairs) if pairs else ""
            tables.append(
                Table(
                    f"Shares of {study.measure}: {arm.label}",
                    ["Term", "Mean share", "Times named as the cause"],
                    rows,
                    note,
                )
            )
    return tables


def _metric_label(column: str) -> str:
    words = column.replace("ghosts", "false_positives").replace("from_truth", "from_ground_truth")
    return words.replace("_", " ")


def stage_error_table(study: "Study") -> Table:
    """Tabulate the mean of each error metric, with one column for each arm."""
    rows = [[_metric_label(name), *(f"{arm.errors[name]:.2f}" for arm in study.arms)] for name in study.arms[0].errors]
    return Table("Errors by stage", ["Mean over episodes", *(arm.label for arm in study.arms)], rows)


def sweep_table(sweep: "Sweep") -> Table:
    """Tabulate the safety results of a sweep, with one row for each combination of doses."""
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
    header = [*sweep.faults, "Collisions", "Harm", "Time lost, s", "Unfinished"]
    return Table("Safety at each fault dose", header, rows, f"{_INTERVAL_NOTE} {_UNFINISHED_NOTE}")
