"""Finds the frame and the unit of a stage's velocities, or of the motion in its forecasts."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from jaywalk.conformance.conventions.mistakes import FEET
from jaywalk.conformance.conventions.truth import LEAST_OBJECTS, NO_OBJECT, Truth
from jaywalk.conformance.verdicts import OK, TOO_LITTLE, Verdict, failure
from jaywalk.core.arrays import Complexes, Floats, Ints

_SETTLING_STEPS, _WINDOW = 4, 10
_MOVING = 1.0
_FITS, _CLEARLY_BETTER = 0.4, 0.55
"""The most misfit that a reading may have: by itself, and as a share of the right reading's."""
_ROTATE = "Rotate it by the ego's heading"
_OWN_FRAME = "it is in the object's own frame, forward and left. Rotate it by the object's heading"
_RELATIVE = "it is relative to the ego. Add the ego's own velocity"
_IN_EGO_FRAME = f"it is in the ego frame. {_ROTATE}"
_TURNED = "it is rotated by the object's heading once too often"
# From a true velocity and the ego's unit heading, to what the stage would report.
_FRAMES: dict[str, Callable[[Complexes, Complexes], Complexes]] = {
    "": lambda v, ego: v,
    "y is mirrored in the world frame. Negate it": lambda v, ego: v.conj(),
    "y is mirrored in the ego frame. Negate it there": lambda v, ego: (v / ego).conj() * ego,
    "x and y are swapped in the world frame. Swap them back": lambda v, ego: 1j * v.conj(),
    "x and y are swapped in the ego frame. Swap them back there": lambda v, ego: 1j * (v / ego).conj() * ego,
    _IN_EGO_FRAME: lambda v, ego: v / ego,
    f"it is in the ego frame, with y mirrored. Negate y. {_ROTATE}": lambda v, ego: (v / ego).conj(),
    f"it has a camera's axes. Take x = forward and y = -right. {_ROTATE}": lambda v, ego: 1j * v / ego,
    "it had a camera's axes before it was rotated. Take x = forward and y = -right": lambda v, ego: 1j * v,
    "it is rotated by the ego's heading twice. Rotate it once": lambda v, ego: v * ego,
}


class Motion(NamedTuple):
    """The reading that fits some reported velocities best."""

    mistakes: list[str]
    """A sentence and its mend for each thing that is wrong with their frame."""
    gain: float
    """The reported speed over the true one."""
    misfit: float
    """The share of the reported velocities that the reading leaves unexplained."""
    is_far: bool
    """Whether they point astray at the right speed, or are worse than no velocity at all."""


def fit_motion(reported: Complexes, steps: Ints, actors: Ints, truth: Truth) -> Motion | None:
    """Fit (M,) velocities, given the step and the actor of each. Return None if too few moving actors are reported."""
    first_seen = np.full(len(truth.size) + 1, len(truth.ego))
    np.minimum.at(first_seen, actors, steps)
    kept = (actors != NO_OBJECT) & (steps >= first_seen[actors] + _SETTLING_STEPS)
    reported, steps, actors = reported[kept], steps[kept], actors[kept]
    # The median over a second or so removes most of a tracker's noise, and the tracks that it has only just begun.
    labels = actors * len(truth.ego) + steps // _WINDOW
    groups = [rows for label in np.unique(labels) if len(rows := np.flatnonzero(labels == label)) >= 3]
    middle = np.array([rows[len(rows) // 2] for rows in groups], np.int64)
    given = np.array([complex(np.median(reported[rows].real), np.median(reported[rows].imag)) for rows in groups])
    steps, actors = steps[middle], actors[middle]
    true, ego = truth.velocity[steps, actors], truth.ego_heading[steps]
    moving = np.abs(true) > _MOVING
    if len(np.unique(actors[moving])) < LEAST_OBJECTS:
        return None
    ratios = given[moving] / true[moving]
    is_askew = np.median(np.abs(np.abs(ratios) - 1)) < 0.2 and np.median(np.abs(np.angle(ratios))) > 0.6
    is_far = bool(is_askew or np.median((np.abs(ratios - 1) - 1.3) * np.abs(true[moving])) > 0.5)

    def read(mistakes: list[str], expected: Complexes) -> Motion:
        gain = float(np.median((given * expected.conj()).real[moving] / (np.abs(expected[moving]) ** 2 + 1e-9)))
        misfit = np.abs(given - gain * expected).sum() / np.abs(given).sum() if given.any() else 1.0
        return Motion([words for words in mistakes if words], gain, float(misfit), is_far)

    right, *wrong = (
        read([relative, frame], convert(true - ego_velocity, ego))
        for relative, ego_velocity in (("", 0), (_RELATIVE, truth.ego_speed[steps] * ego))
        for frame, convert in _FRAMES.items()
    )
    # A heading may be off by half a turn, so in its own frame an object may go either way.
    wrong.append(read([_OWN_FRAME], np.copysign(np.abs(true), given.real).astype(complex)))
    best = min(wrong, key=lambda each: each.misfit + 0.02 * len(each.mistakes))
    return best if best.misfit < min(_FITS, _CLEARLY_BETTER * right.misfit) else right


def fit_velocities(reported: Complexes, heading: Floats, steps: Ints, actors: Ints, truth: Truth) -> Motion | None:
    """Fit (M,) velocities of tracks, given the heading of each, by which an adapter may have rotated it.

    That happens to a velocity that a message gives along the map's or the ego's axes, where the object's are expected.
    """
    motion = fit_motion(reported, steps, actors, truth)
    turned = fit_motion(reported * np.exp(-1j * heading), steps, actors, truth)
    if not (motion and turned and {*turned.mistakes} <= {_RELATIVE, _IN_EGO_FRAME}):
        return motion
    if turned.misfit < min(_FITS, _CLEARLY_BETTER * motion.misfit):
        axes = "the ego's" if _IN_EGO_FRAME in turned.mistakes else "the world's"
        words = f"{_TURNED}, as if it had been given along {axes} axes in place of the object's own"
        return turned._replace(mistakes=[words, *(each for each in turned.mistakes if each == _RELATIVE)])
    return motion


def motion_verdict(motion: Motion | None, scale: Callable[[Motion], str]) -> Verdict:
    """Name the mistakes. `scale` names that of a motion which fits but for its gain, or returns an empty string."""
    if motion is None:
        return TOO_LITTLE
    mistakes = list(motion.mistakes)
    if motion.misfit < _FITS:
        mistakes += ["it points backwards. Negate it"] * (motion.gain < 0)
        mistakes += filter(None, [scale(motion._replace(gain=abs(motion.gain)))])
    if mistakes:
        return failure(mistakes)
    if motion.is_far:
        return Verdict("failed", "it is far from the true motion, and no known mistake explains it. Give m/s")
    return Verdict("note", f"it shows only {max(motion.gain, 0):.0%} of the true speed") if motion.gain < 0.5 else OK


def speed_unit(motion: Motion, dt: float, unit: float) -> str:
    """Name the unit of a velocity, given the step's length, s, and how many of the positions' units make a metre."""
    units = {dt: "metres per step", 100.0: "centimetres per second", 1000.0: "millimetres per second"}
    units |= {FEET: "feet per second"} if unit == FEET else {3.6: "km/h"}
    # A slow filter's km/h looks like these, so only a close fit is taken for them.
    for factor, name in ((FEET, "feet per second"), (2.237, "miles per hour")):
        if abs(motion.gain / factor - 1) < 0.03 and motion.misfit < 0.1:
            units[factor] = name
    factor = min(units, key=lambda each: abs(math.log(motion.gain / each)))
    if 0.65 < motion.gain / factor < 1.25:
        return f"it is in {units[factor]}. Give m/s"
    return f"it is {motion.gain:.1f} times the true speed. Give m/s, with `setup.dt` as the step" * (motion.gain > 1.6)
