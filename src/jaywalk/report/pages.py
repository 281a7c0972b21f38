"""Render the reports. Each is one HTML file that needs no network. matplotlib loads only when a page is made."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from jaywalk.attribution.explanation import Explanation
from jaywalk.attribution.phrases import what_happened
from jaywalk.loop.closed_loop import UNSAFE
from jaywalk.metrics.safety import Harm
from jaywalk.report import wording
from jaywalk.results.runs import Run

if TYPE_CHECKING:
    from jaywalk.experiments.studies.summary import Study
    from jaywalk.experiments.sweeps.results import Sweep

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


def _episode_page(runs: dict[str, Run], **content: Any) -> str:
    """Render one player panel for each titled run. `content` overrides the template's default variables."""
    from jaywalk.report.episode_figures import PLOT_LEFT, PLOT_RIGHT, time_plots
    from jaywalk.report.playback import playback

    first = next(iter(runs.values()))
    recordings = {title: run.episode.recording for title, run in runs.items()}
    recording = first.episode.recording
    contact, end = recording.outcome.contact, max(0.1, *(float(each.times[-1]) for each in recordings.values()))
    # The page opens a little before what it is about: the contact, or else the hardest braking.
    opening_time = contact.time - 0.9 if contact else float(recording.times[recording.ego[:, 4].argmin()])
    player = {
        "runs": [playback(each, contact and contact.actor) for each in recordings.values()],
        "plot": [PLOT_LEFT, PLOT_RIGHT],
        "end": end,
        "step": recording.dt,
    }
    defaults = {
        "name": first.episode.spec.case.name,
        "setting": wording.setting_of(first),
        "description": recording.instance.scenario.description,
        "notes": recording.instance.scenario.notes,
        "parameters": {
            n: f"{v:.3g}" if isinstance(v, float) else v for n, v in first.episode.spec.case.parameters.items()
        },
        "digest": first.digest,
        "unsafe": recording.outcome.ending in UNSAFE,
        "panels": [
            (title, wording.safety_facts(run.outcome), len(run.episode.recording.setup.rig.cameras))
            for title, run in runs.items()
        ],
        "player": player,
        "has_stages": first.episode.spec.stack.has_stages,
        "opening": round(max(opening_time, 0.0), 1),
        "plots": content.get("plots") or time_plots(recordings, end),
        "plotted": "Speed, braking and time to collision",
        "tables": wording.error_tables(first),
    }
    return _TEMPLATES.get_template("episode.html").render(defaults | content)


def run_page(run: Run) -> str:
    """Return the HTML report of one simulated run."""
    return _episode_page({"this run": run}, headline=what_happened(run.episode.recording), story=[], waterfall=None)


def replay_page(run: Run, skipped: Mapping[str, int]) -> str:
    """Return the HTML report of a replayed log. `skipped` counts the skipped input by reason."""
    from jaywalk.report import logs
    from jaywalk.report.episode_figures import count_plot

    recording = run.episode.recording
    return _episode_page(
        {"as recorded": run},
        headline=logs.replay_headline(run),
        setting=logs.replay_setting(run),
        story=[*recording.instance.scenario.notes, *logs.skip_lines(skipped)],
        unsafe=False,
        notes=(),
        plots=count_plot(recording),
        plotted="Counts of objects",
        opening=round(recording.times[-1] / 2, 1),
        waterfall=None,
        tables=logs.replay_tables(run),
        panels=[("as recorded", {}, 1)],
    )


def explanation_page(explanation: Explanation, harm: Harm) -> str:
    """Return the HTML report of `explain`, with the original episode beside its repaired rerun if there is one."""
    from jaywalk.report.episode_figures import waterfall

    runs = {"as it happened": Run(explanation.original, harm)}
    if explanation.contrast:
        runs[explanation.contrast[0]] = Run(explanation.contrast[1](), harm)
    picture = waterfall(explanation.terms, explanation.measure)
    original = runs["as it happened"]
    tables = [wording.share_table(explanation), *wording.error_tables(original)]
    headline, *story = explanation.story
    return _episode_page(runs, headline=headline, story=story, waterfall=picture, tables=tables)


def study_page(study: "Study", links: dict[int, str]) -> str:
    """Return the HTML report of a study. `links` maps the worst episodes' numbers to the paths of their reports."""
    from jaywalk.report import study_figures as draw
    from jaywalk.report.scorecards import panels, score_table

    figures = [
        (f"Shares for {a.label}", draw.arm_waterfall(a, str(study.measure)), False) for a in study.arms if a.shares
    ]
    figures += [
        ("Harm against time lost", draw.harm_against_time(study), False),
        ("Position error after each stage", draw.error_growth(study), False),
        ("How well AP, HOTA and ADE predicted harm", draw.metrics_against_harm(study), True),
    ]
    safety, *others = wording.study_tables(study)
    return _TEMPLATES.get_template("study.html").render(
        name=study.name,
        study=study,
        headline=wording.study_headline(study),
        first_table=safety,
        scorecards=[(score_table(card), panels(card)) for card in study.scores],
        figures=figures,
        tables=[*others, wording.stage_error_table(study)],
        worst=[row | {"link": links.get(row["episode"])} for row in study.worst(10).iter_rows(named=True)],
    )


def sweep_page(sweep: "Sweep") -> str:
    """Return the HTML report of a sweep: a curve for one swept name, a heat map for two, and else a curve for each."""
    from jaywalk.report.sweep_figures import dose_map, dose_response, each_alone
    from jaywalk.report.sweeps import joint_tables, sweep_table

    headline, *statements = sweep.statements()
    return _TEMPLATES.get_template("sweep.html").render(
        name=sweep.study.name,
        sweep=sweep,
        headline=headline,
        statements=statements,
        errors=sweep.errors,
        joint_tables=joint_tables(sweep),
        figure={1: dose_response, 2: dose_map}.get(len(sweep.axes), each_alone)(sweep),
        table=sweep_table(sweep),
    )


def listing_page(
    name: str,
    headline: str,
    setting: str,
    tables: list[wording.Table],
    figures: Sequence[tuple[str, str]] = (),
    links: Mapping[str, str] | None = None,
    headline_class: str = "",
) -> str:
    """Return a plain HTML report of tables, figures and links, as `check` and `search` write.

    `figures` holds pairs of a description and an image URL, and `links` maps each linked report's path to its label.
    `headline_class` colours the headline: "good", "bad" or empty.
    """
    content = {"headline": headline, "setting": setting, "tables": tables, "figures": figures, "links": links}
    return _TEMPLATES.get_template("listing.html").render(name=name, headline_class=headline_class, **content)
