"""Fit the surrogate to a real detector."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from jaywalk.core.errors import InputError, counted
from jaywalk.report.error_models import fit_page
from jaywalk.results.folders import new_folder, require_free
from jaywalk.results.manifests import write_result
from jaywalk.scenarios.drives.record import LabelledView
from jaywalk.training.errors.from_logs import FittedDetector, LogOptions, fit_detector, read_tables, write_model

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
        report: Whether to write report.html.
    """
    if not (logs := _paths(log)):
        raise InputError("log is an empty list.")
    require_free(target := Path(out).expanduser())
    sequences = [sequence] if isinstance(sequence, str) else sequence or ()
    options = LogOptions(sequences, _paths(detections), Path(poses).expanduser() if poses else None, scores)
    model, fitted = fit_detector(*read_tables(logs, options), target)
    description = f"A model of a real detector's errors, fitted to {counted(len(fitted.drives), 'drive')}."
    with new_folder(target) as folder:
        write_model(model, LabelledView(fitted.fov_deg, fitted.range), description, folder)
        summary = fitted.as_json() | {"model": fitted.model.name, "stack": fitted.stack.name}
        write_result(folder, "error-model", summary, report=fit_page(fitted) if report else None)
    return fitted
