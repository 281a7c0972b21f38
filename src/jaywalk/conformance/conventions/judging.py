"""Drives a stage through the probe scene, and judges each quantity that it reports."""

from collections.abc import Callable

import numpy as np

from jaywalk.conformance.conventions.boxes import check_headings, check_image_boxes, check_sizes
from jaywalk.conformance.conventions.positions import Positions
from jaywalk.conformance.conventions.scene import TURNING_STEP, variant_of
from jaywalk.conformance.conventions.truth import LEAST_REPORTS, NO_OBJECT, Truth
from jaywalk.conformance.conventions.velocities import Motion, fit_motion, fit_velocities, motion_verdict, speed_unit
from jaywalk.conformance.drives import Drive, Probe
from jaywalk.conformance.verdicts import TOO_LITTLE, Verdict, failure
from jaywalk.core.arrays import Complexes, Ints
from jaywalk.core.concatenation import stack_forecasts, stack_rows
from jaywalk.core.geometry.frames import as_points
from jaywalk.core.records import FORECAST_TIMES, Tracks

POSITIONS = "right in its positions"
_FORECAST_STEP = float(FORECAST_TIMES[0])


def check_conventions(drive_through: Callable[[Probe], Drive], probe: Probe) -> dict[str, Verdict]:
    """Return a verdict on each quantity that a stage reports in the probe scene, by the name of its check."""
    drive = drive_through(probe)
    truth = Truth.of(drive)
    if drive.role == "prediction":
        return _check_forecasts(drive, truth)
    checks = {}
    if drive.role == "detection" and any(each.image_box is not None and each.image_box.any() for each in drive.answers):
        checks["right in its image boxes"] = check_image_boxes(drive)
    placed = {step: answer for step, answer in enumerate(drive.answers) if answer.position is not None}
    steps = np.repeat(np.array([*placed], np.int64), [len(answer) for answer in placed.values()])
    if len(steps) < LEAST_REPORTS:
        gives_only_evidence = not len(steps) and any(map(len, drive.answers))
        return checks if gives_only_evidence else checks | {POSITIONS: TOO_LITTLE}
    rows = stack_rows([answer for answer in placed.values() if len(answer)])
    positions = Positions(as_points(rows.position), steps, truth)
    checks[POSITIONS], best = positions.verdict(), positions.best
    is_only_late, age = best.shift.is_delay and len(best.mistakes) == 1, best.shift.frame_age
    if is_only_late and _responds_at_once(drive, drive_through(variant_of(probe)), age):
        words = f"they trail moving objects by about {age * truth.setup.dt:.2g} s, as a filter's may"
        checks[POSITIONS] = Verdict("note", words)
    if checks[POSITIONS] == TOO_LITTLE or (checks[POSITIONS].result == "failed" and not best.mistakes):
        return checks
    actors = positions.actors()
    if isinstance(rows, Tracks):
        motion = fit_velocities(as_points(rows.velocity), rows.heading, steps, actors, truth)
        if motion and best.mistakes:
            # Velocities are made from positions, so a mistake in those may spoil them in ways that have no name.
            motion = motion._replace(is_far=False)
        unit = best.convention.unit
        checks["right in its velocity"] = motion_verdict(motion, lambda each: speed_unit(each, truth.setup.dt, unit))
    if rows.heading is not None and rows.size is not None:
        kept = actors != NO_OBJECT
        matched = rows.heading[kept], rows.size[kept], steps[kept], actors[kept]
        if np.ptp(rows.heading):
            checks["right in its heading"] = check_headings(*matched, truth)
        checks["right in its sizes"] = check_sizes(*matched, truth)
    return checks


def _responds_at_once(drive: Drive, variant: Drive, age: int) -> bool:
    """Tell a filter that lags from a delay of `age` steps. Only the filter follows a change at once."""
    step = TURNING_STEP + 1
    if len(variant.answers) <= step or not len(drive.answers[step]) or not len(variant.answers[step]):
        return False
    true, changed = Truth.of(drive).position, Truth.of(variant).position
    expected, reports = true[step - age], []
    for each in (drive, variant):
        given = as_points(each.answers[step].position)
        reports.append(given[np.abs(given - expected[:, None]).argmin(axis=1)])
    is_reported = (np.abs(np.subtract(reports, expected)) < 1.5).all(axis=0)
    shares = ((reports[1] - reports[0]) / (changed[step] - true[step])).real[is_reported]
    return len(shares) > 1 and bool(shares.mean() > 0.005 + 2.5 * shares.std(ddof=1) / np.sqrt(len(shares)))


def _check_forecasts(drive: Drive, truth: Truth) -> dict[str, Verdict]:
    """Judge where each track's likeliest path starts, and how it moves at first."""
    steps = np.repeat(np.arange(len(drive.answers)), [len(answer) for answer in drive.answers])
    name, motion_name = "right in where its paths start", "right in its paths' motion"
    if len(steps) < LEAST_REPORTS:
        return {name: TOO_LITTLE}
    forecasts = stack_forecasts([each.replace(heat=None, heat_box=None) for each in drive.answers if len(each)])
    paths = as_points(forecasts.paths[np.arange(len(steps)), forecasts.weights.argmax(axis=1)])
    starts, actors = 2 * paths[:, 0] - paths[:, 1], np.concatenate([each.track_actor_ids for each in drive.outputs])
    if np.median(np.abs(starts)) < 0.2 * np.median(np.abs(paths[:, -1])) + 1:
        start = Verdict("failed", "they are relative to the track. Add the track's position")
    else:
        positions = Positions(starts, steps, truth)
        start, best = positions.verdict(), positions.best
        if best.shift.is_delay and best.shift.frame_age == round(_FORECAST_STEP / truth.setup.dt):
            early = "they start at 0 s, or from tracks that are 0.2 s old. Give the points at jaywalk.FORECAST_TIMES"
            start = failure([*best.convention.mistakes, early])
        if best.convention.unit != 1:
            paths = paths / best.convention.unit
    early_motion, late_motion = (_motion(paths, part, steps, actors, truth) for part in (slice(0, 3), slice(7, None)))

    def time_base(motion: Motion) -> str:
        # An honest forecast may slow down, but it does not keep to a fixed share of the speed.
        is_steady = late_motion is not None and abs(abs(late_motion.gain) / motion.gain - 1) < 0.1
        if motion.gain < 1.5 and not (is_steady and 0.1 < motion.gain < 0.6 and motion.misfit < 0.15):
            return ""
        apart = f"its points are about {motion.gain * _FORECAST_STEP:.2f} s apart, not {_FORECAST_STEP:g} s"
        return f"it has another time base: {apart}. Give the points at jaywalk.FORECAST_TIMES"

    if early_motion and start.result == "failed":
        early_motion = early_motion._replace(is_far=False)
    return {name: start, motion_name: motion_verdict(early_motion, time_base)}


def _motion(paths: Complexes, part: slice, steps: Ints, actors: Ints, truth: Truth) -> Motion | None:
    """Fit the mean velocity over a part of (M, T) paths."""
    velocity = (paths[:, part][:, -1] - paths[:, part][:, 0]) / np.ptp(FORECAST_TIMES[part])
    return fit_motion(velocity, steps, actors, truth)
