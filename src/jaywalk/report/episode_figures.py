"""Draw the figures of one episode, alone or beside its repaired rerun. Each is returned as a data URL."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from jaywalk.loop.recording import Recording
from jaywalk.metrics.safety import times_to_collision
from jaywalk.report.figures import COLOURS, GREY, embedded, figure

PLOT_LEFT, PLOT_RIGHT = 0.06, 0.985
"""Where the time axis starts and ends, as fractions of the figure's width. The page needs them for its cursor."""
_LONGEST_TTC = 6.0


_FIRST_TERMS = ("residual", "occlusion", "coverage", "other_objects")
_TERM_LABELS = {"other_objects": "other\nobjects", "localization": "locali-\nzation", "sensor_faults": "sensor\nfaults"}


def time_plots(recordings: Mapping[str, Recording], end: float) -> str:
    """Plot the speed, braking and time to collision of each titled recording, up to `end` seconds."""
    with figure(11.5, 4.4, automatic_layout=False) as drawn:
        speed, braking, ttc = drawn.subplots(3, sharex=True)
        drawn.subplots_adjust(left=PLOT_LEFT, right=PLOT_RIGHT, top=0.94, bottom=0.1, hspace=0.42)
        for colour, (title, recording) in zip(COLOURS, recordings.items(), strict=False):
            times, ttcs = recording.times, times_to_collision(recording)
            speed.plot(times, 3.6 * recording.ego[:, 3], color=colour, label=title)
            braking.plot(times, -recording.ego[:, 4], color=colour)
            braking.step(times[:-1], -recording.controls[:, 0], where="post", color=colour, linestyle=":", linewidth=1)
            ttc.plot(times, np.where(ttcs < _LONGEST_TTC, ttcs, np.nan), ".-", color=colour, markersize=3)
            if contact := recording.outcome.contact:
                speed.plot(contact.time, 3.6 * contact.ego_speed, "X", color=colour, markersize=10, clip_on=False)
        speed.set(title="Speed, km/h (a cross marks contact)", ylim=(0, 1.15 * speed.get_ylim()[1] + 1))
        braking.set(title="Braking, m/s² (dotted: as commanded)", ylim=(-3.5, 10))
        ttc.set(title="Ground-truth time to collision, s", ylim=(0, _LONGEST_TTC), xlim=(0, end), xlabel="Time, s")
        if len(recordings) > 1:
            speed.legend(loc="lower left", ncols=2)
        return embedded(drawn)


def count_plot(recording: Recording) -> str:
    """Plot the numbers of detections, tracks and labels over time. A replay shows this, since it has no braking."""
    assert recording.perception is not None
    steps = {"detections": recording.perception.detections.step, "tracks": recording.perception.track_step}
    with figure(11.5, 2.2, automatic_layout=False) as drawn:
        axes = drawn.subplots()
        drawn.subplots_adjust(left=PLOT_LEFT, right=PLOT_RIGHT, top=0.88, bottom=0.22)
        for name, at in (steps | {"labels": np.nonzero(recording.visible)[0]}).items():
            if len(at) or name in steps:
                axes.plot(recording.times, np.bincount(at, minlength=len(recording.times)), label=name)
        axes.set(title="Objects", xlabel="Time, s", xlim=(0, max(recording.times[-1], 0.1)), ylim=(0, None))
        axes.legend(loc="upper right", ncols=3)
        return embedded(drawn)


def draw_waterfall(axes: Axes, terms: Mapping[str, float], measure: str) -> None:
    """Draw how the terms add up: from ideal perception without occlusion, through each stage, to the real stack."""
    scale, unit = (100.0, "Risk of death, %") if measure == "harm" else (1.0, measure.replace("_", " ").capitalize())
    order = sorted(terms, key=lambda term: _FIRST_TERMS.index(term) if term in _FIRST_TERMS else len(_FIRST_TERMS))
    values = scale * np.array([terms[term] for term in order])
    labels = ["residual", *(_TERM_LABELS.get(term, term) for term in order[1:]), "real\nstack"]
    colours = [GREY, *(COLOURS[1] if value > 0 else COLOURS[0] for value in values[1:]), GREY]
    heights = np.r_[values, values.sum()]
    bars = axes.bar(labels, heights, bottom=np.r_[np.cumsum(values) - values, 0], color=colours, width=0.7)
    axes.bar_label(bars, [f"{height:z.2f}" for height in heights], padding=2)
    axes.hlines(np.cumsum(values), np.arange(len(values)) - 0.35, np.arange(len(values)) + 1.35, GREY, linewidth=0.6)
    axes.use_sticky_edges = False
    axes.margins(y=0.12)
    axes.set_ylabel(unit)
    axes.grid(visible=False, axis="x")


def waterfall(terms: Mapping[str, float], measure: str) -> str:
    """Return `draw_waterfall`'s chart as a figure of its own."""
    with figure(7.5, 2.9) as drawn:
        draw_waterfall(drawn.subplots(), terms, measure)
        return embedded(drawn)
