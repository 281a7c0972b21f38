"""Turn results into sentences and tables of text, which the terminal and the HTML pages both show."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from jaywalk.attribution.findings import Findings, RerunOutcome
from jaywalk.attribution.phrases import FAILURES, recorded_part, recorded_part_of, speed
from jaywalk.loop.surrogate.thin_data import thin_data_note
from jaywalk.metrics.errors import Errors
from jaywalk.metrics.reductions import ratio
from jaywalk.metrics.safety import Safety
from jaywalk.results.runs import Run, detection_source
from jaywalk.stack import PIPELINE, ROLES, TERMS

if TYPE_CHECKING:
    from jaywalk.experiments.studies.summary import Comparison, Study

UNDEFINED = "n/a"
_INTERVAL_NOTE = "Brackets give 95% confidence intervals."
_UNFINISHED_NOTE = "Unfinished episodes left the road or did not arrive, which is as unsafe as a collision."
_COPIES_NOTE = "Where seeds changed nothing, the figures are exact for those episodes, and have no interval."
_WHOLE_REPAIRS_NOTE = "A term's share is what repairing it for every object, from the start, would gain."
_MEASURE_LABELS = {
    "harm": "Harm (risk of death)",
    "contact": "Contact",
    "impact_speed": "Impact speed, m/s",
    "gap": "Minus the least gap, m",
    "needless_brakes": "Needless brakes",
}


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
    return number(value, "z.0%")


def measure_style(measure: str | None) -> str:
    """Return the number format for an attributed measure. Harm is a probability, and shows as a percentage."""
    return ".2%" if measure == "harm" else ".2f"


def setting_of(run: Run) -> str:
    """Describe in one line what was run: the scenario, seed, stack, agent, faults and simulator."""
    spec, recording = run.episode.spec, run.episode.recording
    faults = "".join(f", fault {fault}" for fault in spec.stack.faults_in(spec.case.instance.scenario))
    perfect = {role for role, each in spec.stack.components.items() if each.is_oracle} | spec.stack.repairs
    oracles = [name for name in dict.fromkeys((*ROLES, *TERMS)) if name in perfect - {"latency"}]
    repaired = f" (oracles: {', '.join(oracles)})" if oracles and spec.stack.name != "ideal" else ""
    reacting = "; some actors react to the car" * spec.case.instance.scenario.reacts_to_ego
    source = f"{detection_source(spec.stack)} detections" if spec.stack.has_stages else "the agent reads the sensors"
    reversing = "; the car reverses" * recording.setup.reverse
    return (
        f"{spec.case.name}, seed {spec.case.seed}, stack {spec.stack.name}{repaired}, "
        f"agent {spec.agent.name}{faults}; "
        f"{recording.simulator} simulator, {source}{reversing}{reacting}"
    )


def safety_facts(outcome: Safety) -> dict[str, str]:
    """Return an episode's main safety figures by label: the impact if it collided, or else how close it came."""
    contact = {
        "Impact speed": number(3.6 * (outcome.impact_speed or 0), ".1f", "km/h"),
        "Harm (risk of death)": number(outcome.harm, ".2%"),
    }
    near_miss = {
        "Minimum gap": number(outcome.min_gap, unit="m"),
        "Minimum time to collision": number(outcome.min_ttc, unit="s"),
    }
    return (contact if outcome.collided else near_miss) | {
        "Peak braking": number(outcome.peak_decel, ".1f", "m/s²"),
        "Needless hard brakes": str(outcome.needless_brakes),
        "Time lost": number(outcome.time_lost, ".1f", "s"),
        **({"Over the set speed": number(3.6 * outcome.speeding, ".0f", "km/h")} if outcome.speeding else {}),
        **({"Under the set speed": number(3.6 * outcome.dawdling, ".0f", "km/h")} if outcome.dawdling else {}),
        **({"Off its route": number(outcome.lane_departure, ".1f", "m")} if outcome.lane_departure else {}),
        **({"Red lights run": str(outcome.red_lights)} if outcome.red_lights else {}),
    }


def _stage_errors(errors: Errors) -> dict[str, str]:
    """Give each stage's main error, with its coverage."""
    detection, localization, tracking, prediction = (getattr(errors, stage) for stage in PIPELINE)
    return {
        "detection": f"recall {percent(detection.recall)}, delay {number(detection.delay, unit='s')}",
        "localization": f"MAE {number(localization.mae, unit='m')}, "
        f"95th percentile {number(localization.p95, unit='m')}",
        "tracking": f"coverage {percent(tracking.coverage)}, "
        + f"position error {number(tracking.position_error, unit='m')}, " * (detection.never_detected is None)
        + f"velocity error {number(tracking.velocity_error, unit='m/s')}",
        "prediction": f"coverage {percent(prediction.coverage)}, top-1 ADE {number(prediction.top1_ade, unit='m')} "
        f"({number(prediction.from_truth.top1_ade, unit='m')} from ground truth)",
    }


def _tracks(count: int | None, per_km: float | None) -> str:
    return number(count, "d") + ("" if per_km is None else f" ({per_km:.0f} per km)")


def error_table(run: Run) -> Table:
    """Tabulate each stage's error for the objects that matter and for all, with the false positives below."""
    relevant, overall = _stage_errors(run.relevant_errors), _stage_errors(run.errors)
    detection, tracking = run.errors.detection, run.errors.tracking
    overall["detection"] += f", AP {number(detection.ap)}"
    overall["tracking"] += f", HOTA {number(tracking.hota)}"
    note = (
        "Objects matter if they move, or are in or near the car's path. "
        f"False-positive tracks: {_tracks(tracking.false_tracks, tracking.false_tracks_per_km)}, "
        f"of which {_tracks(tracking.false_tracks_in_path, tracking.false_tracks_in_path_per_km)} in the car's path. "
        f"Duplicate tracks: {_tracks(tracking.duplicate_tracks, tracking.duplicate_tracks_per_km)}. "
        f"False-positive detections: {number(detection.ghosts, 'd')} in {run.timing.steps + 1} frames."
    )
    stack = run.episode.spec.stack
    if "detection" not in stack.exposed:
        note = note.partition(" False-positive detections")[0]
    if sources := run.error_sources:
        steps = sources.victim_recorded_steps or 0, sources.victim_modelled_steps or 0
        note = " ".join(filter(None, (note, recorded_part(sources), recorded_part_of(str(run.outcome.actor), *steps))))
    note = f"{note} {thin_data_note(run.episode.thin_data)}".strip()
    names = {"tracking": "perception"} if stack.is_box else {}
    rows = [[names.get(stage, stage), relevant[stage], overall[stage]] for stage in stack.exposed]
    return Table("Errors by stage", ["Stage", "Objects that matter", "All objects"], rows, note)


def error_tables(run: Run) -> list[Table]:
    """Return the tables of a run's perception errors. A stack without stages has none."""
    return [error_table(run), breakdown_table(run)] if run.episode.spec.stack.has_stages else []


def breakdown_table(run: Run) -> Table:
    """Tabulate a run's errors by the actors' class, range and visible share."""
    columns: list[tuple[str, str, Callable[[Errors], str]]] = [
        ("detection", "Recall", lambda errors: percent(errors.detection.recall)),
        ("detection", "False-positive detections", lambda errors: number(errors.detection.ghosts, "d")),
        ("detection", "Detection delay, s", lambda errors: number(errors.detection.delay)),
        ("localization", "Localization MAE, m", lambda errors: number(errors.localization.mae)),
        ("tracking", "Tracking coverage", lambda errors: percent(errors.tracking.coverage)),
        ("tracking", "Position error, m", lambda errors: number(errors.tracking.position_error)),
        ("tracking", "Velocity error, m/s", lambda errors: number(errors.tracking.velocity_error)),
        ("prediction", "Top-1 ADE, m", lambda errors: number(errors.prediction.top1_ade)),
    ]
    shown = {title: cell for stage, title, cell in columns if stage in run.episode.spec.stack.exposed}
    rows = [
        [f"{by}: {name}", str(errors.detection.samples), *(cell(errors) for cell in shown.values())]
        for by, name, errors in run.analysis.breakdown()
    ]
    return Table(
        "Errors by class, range, visibility and relevance",
        ["Group", "Samples", *shown],
        rows,
        "A sample is one visible actor within 50 m at one step.",
    )


def _rerun_result(outcome: RerunOutcome, findings: Findings) -> str:
    if outcome.impact_speed is not None:
        return speed(outcome.impact_speed) + f", {outcome.actor}" * (outcome.actor != findings.subject)
    if outcome.avoids:
        return "avoided" if findings.cause else "no contact"
    return FAILURES.get(outcome.ending, "still brakes")


def share_table(findings: Findings) -> Table:
    """Tabulate each term: the impact speed without it, its part of the whole, and its share in the measure's unit."""
    style, fractions = measure_style(findings.measure), findings.fractions
    results = {term: _rerun_result(outcome, findings) for term, outcome in findings.outcomes.items()}

    def amount(term: str, value: float) -> str:
        ends = findings.intervals[term] if findings.intervals else None
        return number(value, f"z{style}") + (f" ({ends.low:z{style}} to {ends.high:z{style}})" if ends else "")

    rows = [
        [term, results.get(term, ""), percent(fractions[term]), amount(term, value)]
        for term, value in findings.terms.items()
    ]
    rows.append(["total", "", percent(1.0 if findings.harm > 0 else None), amount("harm", findings.harm)])
    scope = f"for {findings.subject}, from {findings.first_evidence:.1f} s on" if findings.subject else "for no object"
    note = (
        f"Each stage is repaired alone, {scope}. The rows below them repair every stage for every object. "
        "Coverage adds sensors of unlimited range and view, and occlusion also sees through obstacles."
    )
    if "light" in findings.shares:
        note = (
            "Each change of the world is made alone, and counts only if it helps the agent to respond to the victim. "
            "Occlusion makes all four, and also leaves the occluders unrendered."
        )
    if findings.intervals:
        note += f" Terms are means of reruns, and impacts are medians. {_INTERVAL_NOTE}"
    header = ["Term", "Impact when repaired", "Part of the whole", _MEASURE_LABELS[findings.measure]]
    return Table(f"Shares of {findings.measure}", header, rows, note)


def study_headline(study: "Study") -> str:
    """State a study's collisions over all arms, and its other unsafe outcomes if it has any."""
    unfinished = sum(arm.unfinished_rate.count for arm in study.arms)
    return f"Collisions: {study.collision_rate}" + f"; {unfinished} left the road or did not arrive" * (unfinished > 0)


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
            *(str(each.count) if each.total else UNDEFINED for each in (arm.speeding_rate, arm.red_light_rate)),
            str(arm.failed),
        ]
        for arm in study.arms
    ]
    header = ["Arm", "Collisions", "At fault", "Harm", "Time lost, s", "Needless brakes"]
    header += ["Unfinished", "Speeding", "Red lights", "Failed"]
    exact = [arm.collision_rate.exact for arm in study.arms]
    notes = [_INTERVAL_NOTE] * (not all(exact)) + [_COPIES_NOTE] * any(exact)
    notes += ["Counts are numbers of episodes.", _UNFINISHED_NOTE, "Failed ones ended in an error."]
    notes += [f"{arm.label}: {thin_data_note(arm.thin_data)}" for arm in study.arms if arm.thin_data]
    return Table("Safety", header, rows, " ".join(notes))


def _error_source_table(study: "Study") -> Table:
    def modelled(counts: dict[str, int], name: str) -> str:
        part, rest = (counts[name.format(each)] for each in ("modelled", "recorded"))
        return f"{part} of {part + rest}"

    rows = [
        [
            arm.label,
            f"{counts['modelled_steps']} of {counts['steps']}",
            modelled(counts, "{}_actor_steps"),
            modelled(counts, "victim_{}_steps"),
            f"{counts['modelled_false_positive_steps']} of {counts['steps']}",
        ]
        for arm in study.arms
        if (counts := arm.error_sources)
    ]
    header = ["Arm", "Steps", "Sightings of actors", "Sightings of those hit", "Steps of false positives"]
    note = "A sighting is one actor in view at one step. The rest had the errors that the drive's detector made."
    return Table("Where the fitted model took over from the recording", header, rows, note)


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
        (scenario, arm): f"{collided}/{finished} collided"
        + f", {unfinished} unfinished" * (unfinished > 0)
        + f", {needless} braked needlessly" * (needless > 0)
        for scenario, arm, finished, collided, needless, _, unfinished in study.by_scenario().iter_rows()
    }
    arms, scenarios = [arm.label for arm in study.arms], study.episodes["scenario"].unique(maintain_order=True)
    return Table(
        "Episodes by scenario",
        ["Scenario", *arms],
        [[s, *(cells.get((s, a), "failed") for a in arms)] for s in scenarios],
    )


def _comparison_table(title: str, comparisons: "list[Comparison]") -> Table:
    rows = [
        [
            c.label,
            f"{c.collisions:+.1%}",
            f"{c.unsafe:+.1%}",
            f"{c.harm:+.2%}",
            f"{c.time_lost:+.1f}",
            f"{c.needless_brakes:+.1%}",
        ]
        for c in comparisons
    ]
    header = ["Arm", "Collision rate", "Unsafe outcomes", "Harm", "Time lost, s", "Needless brake rate"]
    return Table(title, header, rows, "Unsafe outcomes are collisions and unfinished episodes.")


def study_tables(study: "Study") -> list[Table]:
    """Return the tables that apply to a study: safety first, then comparisons, scenarios and attribution."""
    tables = [arm_table(study)]
    if any(arm.error_sources for arm in study.arms):
        tables.append(_error_source_table(study))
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
            whole = sum(share.value or 0.0 for share in arm.shares.values())
            rows = [
                [
                    term,
                    percent(ratio(share.value or 0.0, max(whole, 0.0))),
                    f"{share:{style}}",
                    str(cause_counts.get(term, 0)),
                ]
                for term, share in arm.shares.items()
            ]
            pairs = [f"{pair} {value:{style}}" for pair, value in (arm.interactions or {}).items() if value.value]
            unsettled = [f"In {arm.unsettled} of the episodes, the cause did not become clear."] * bool(arm.unsettled)
            note = " ".join([*arm.remarks, *unsettled, _WHOLE_REPAIRS_NOTE]) + (
                " Interactions (negative means that either repair is enough): " + "; ".join(pairs) if pairs else ""
            )
            tables.append(
                Table(
                    f"Shares of {study.measure}: {arm.label}",
                    [
                        "Term",
                        "Part of the whole",
                        f"Mean {_MEASURE_LABELS[str(study.measure)].lower()}",
                        "Times it is the largest",
                    ],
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
