"""Fit the surrogate to a real detector."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from jaywalk.core.errors import InputError, counted
from jaywalk.logs.readers.options import LogOptions
from jaywalk.report.error_models import fit_page
from jaywalk.results.error_models import FittedDetector
from jaywalk.results.folders import new_folder, require_free
from jaywalk.results.manifests import write_result
from jaywalk.scenarios.drives.record import LabelledView
from jaywalk.training.errors.from_logs import Reading, fit_detector, read_tables, write_model

Paths = str | Path | Sequence[str | Path]


def _paths(given: Paths | None) -> list[Path]:
    return [Path(each).expanduser() for each in ([given] if isinstance(given, str | PathLike) else given or ())]


def train_error_model(
    log: Paths,
    out: str | Path,
    *,
    detections: Paths | None = None,
    sequence: str | Sequence[str] | None = None,
    poses: str | Path | None = None,
    scores: str | None = None,
    ego: str | int | None = None,
    rate: float | None = None,
    labels: str | Path | None = None,
    topics: str | Sequence[str] = (),
    report: bool = True,
) -> FittedDetector:
    """Fit a model of a real detector's errors to its logs, and write a stack that makes such errors in any scenario.

    Args:
        log: One or more logs with labels, in any format that `import_log` reads, or folders that it wrote.
        out: A new or empty folder, for stack.yaml, the model and its report.
        detections: What the detector reported: one path for all logs, or one for each.
        sequence: The drives to take from each log. The default is all.
        poses: The ego's poses for KITTI drives, if they are not in the folder's oxts/ or poses*/.
        scores: How to read the scores of the detections, as in `track`.
        ego: The ego's id in a table, unless its id or its class is a word such as `ego`.
        rate: The frames a second of a table that counts frames.
        labels: A bag or a table with the true objects, in place of a bag's own tracks.
        topics: The topics to take, where a bag has several of one type.
        report: Whether to write report.html.
    """
    if not (logs := _paths(log)):
        raise InputError("log is an empty list.")
    require_free(target := Path(out).expanduser())
    sequences = [sequence] if isinstance(sequence, str) else sequence or ()
    options = Reading(sequences, _paths(detections), poses, scores, LogOptions.of(ego, rate, labels, topics))
    model, fitted = fit_detector(*read_tables(logs, options), target)
    description = f"A model of a real detector's errors, fitted to {counted(len(fitted.drives), 'drive')}."
    with new_folder(target) as folder:
        write_model(model, LabelledView(fitted.fov_deg, fitted.range), description, folder)
        summary = fitted.as_json() | {"model": fitted.model.name, "stack": fitted.stack.name}
        write_result(folder, "error-model", summary, report=fit_page(fitted) if report else None)
    return fitted
