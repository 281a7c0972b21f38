"""Present a model of a real detector: its errors beside the real ones, and the data that it had."""

from collections import Counter

from jaywalk.core.errors import counted
from jaywalk.loop.surrogate.thin_data import FEWEST_OBJECTS, RANGE_NAMES
from jaywalk.report.pages import listing_page
from jaywalk.report.wording import Table, number
from jaywalk.results.error_models import FittedDetector

_MEASURES = {
    "position_error": "Mean position error, m",
    "gap_seconds": "Mean length of a gap, s",
    "miss_seconds": "Mean length of any run of misses, s",
    "score": "Mean score",
    "false_positives_per_frame": "False positives in a frame",
    "false_positive_seconds": "Mean life of a false positive, s",
}


def fit_headline(fitted: FittedDetector) -> str:
    """Count the figures in which the model agrees with the real detector."""
    counts = Counter(each.agreement for each in fitted.figures)
    close = (
        f"On held-out {'drives' if fitted.held_out == 'drives' else 'blocks of time'}, the model is close to the "
        f"detector in {counts['close']} of {len(fitted.figures)} figures."
    )
    if counts["close"] == len(fitted.figures):
        return close
    held, off = counts["in interval"] or "none", counts["off"] or "none"
    return f"{close} Of the rest, the interval holds {held}, and it is off in {off}."


def fit_setting(fitted: FittedDetector) -> str:
    """Say what the model was fitted to, and how it was tested."""
    tested = "Each drive is tested with a model that was fitted to other drives, and the figures are pooled."
    if fitted.held_out != "drives":
        tested = (
            "With only one drive, each block of its time is tested with a model that was fitted to the other blocks. "
            "These share actors and streets, so expect larger differences on another drive."
        )
    data = (
        f"Fitted to {counted(len(fitted.drives), 'drive')} with {fitted.frames:,} frames, within {fitted.fov_deg:.0f}° "
        f"and {fitted.range:.0f} m, at scores of {fitted.min_score:g} or more."
    )
    return " ".join([data, tested, *fitted.notes])


def fit_tables(fitted: FittedDetector) -> list[Table]:
    """Return the tables of recall and of the other errors."""
    recall, others = [], []
    for each in fitted.figures:
        scale, style = (100, ".1f") if each.measure == "recall" else (1, ".3f")
        real, low, high, modelled = (
            number(value and scale * value, style) for value in (each.real, each.low, each.high, each.modelled)
        )
        cells = [f"{each.count:,}", real, f"{low} to {high}", modelled, each.agreement]
        if each.measure == "recall":
            recall.append([each.category, each.band, *cells])
        else:
            others.append([_MEASURES[each.measure], each.category, *cells])
    header = ["Real", "95 % interval", "Modelled", "Agreement"]
    interval = f"The interval is that of the real value, from resampling the {fitted.held_out}."
    return [
        Table(
            "Recall, %",
            ["Class", "Range", "Labels", *header],
            recall,
            f"Close means within 5 points. {interval} Labels count however much of them is hidden.",
        ),
        Table(
            "Other errors",
            ["Measure", "Class", "Count", *header],
            others,
            "Close means within 25 %. A gap is a run of misses between two detections of one actor. A second box on "
            "an actor counts as a false positive.",
        ),
    ]


def _recall_figure(fitted: FittedDetector) -> str:
    from jaywalk.report.figures import COLOURS, embedded, figure

    rows = [each for each in fitted.figures if each.measure == "recall" and each.band != "all"]
    categories = list(dict.fromkeys(each.category for each in rows))
    with figure(10, 3) as drawn:
        panels = drawn.subplots(1, len(categories), sharey=True, squeeze=False)[0]
        for axes, category in zip(panels, categories, strict=True):
            own = [each for each in rows if each.category == category]
            bands = [each.band.replace(" to ", "-").removesuffix(" m") for each in own]
            axes.vlines(
                bands, [100 * each.low for each in own], [100 * each.high for each in own], COLOURS[0], alpha=0.4
            )
            axes.plot(bands, [100 * each.real for each in own], "o-", label="real")
            axes.plot(bands, [100 * (each.modelled or 0) for each in own], "s--", label="modelled")
            axes.set(title=category, xlabel="Range, m", ylim=(-3, 103))
        panels[0].set_ylabel("Recall, %")
        panels[0].legend()
        return embedded(drawn)


def fit_page(fitted: FittedDetector) -> str:
    """Return the HTML report of a model that was fitted to logs."""
    data = Table(
        "Different actors in the logs",
        ["Kind", *RANGE_NAMES],
        [[kind, *map(str, counts)] for kind, counts in fitted.objects.items()],
        f"With fewer than {FEWEST_OBJECTS}, the model leans on similar kinds and ranges, and a result says so if its "
        "episode held such an actor. Logs do not give their light or weather, so the model is the same in all. "
        f"The drives are {', '.join(fitted.drives)}.",
    )
    figures = [("Real and modelled recall by class and range", _recall_figure(fitted))]
    return listing_page("error model", fit_headline(fitted), fit_setting(fitted), [*fit_tables(fitted), data], figures)
