"""Calls a stage and validates its result, so that a bad value is reported at the stage that made it."""

import math
import traceback
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import fields, replace
from numbers import Real
from typing import Any

import numpy as np

from jaywalk.core.arrays import Array, Rows
from jaywalk.core.errors import InputError, JaywalkError, SimulatorError, StageError
from jaywalk.core.records import (
    COASTING,
    FORECAST_TIMES,
    Context,
    Control,
    Detections,
    Forecasts,
    Setup,
    Tracks,
    point_sets,
)
from jaywalk.core.world.kinds import CATEGORY_SIZE, Category
from jaywalk.stack.activity import LIMIT_VARIABLE, is_interrupt, running
from jaywalk.stack.components import REGISTRIES, ComponentSpec
from jaywalk.stack.instances import Instances
from jaywalk.stack.isolation import PrivateInputs, private_options
from jaywalk.stack.timeout import StageTimeout, allowed_seconds, stage_timeout

_ANY = -1
_TIMES = len(FORECAST_TIMES)
_SHAPES: dict[str, tuple[int, ...]] = {
    "image_box": (4,),
    "position": (2,),
    "velocity": (2,),
    "accel": (2,),
    "size": (3,),
    "embedding": (_ANY,),
    "paths": (_ANY, _TIMES, 2),
    "weights": (_ANY,),
    "spread": (_ANY, _TIMES),
    "heat": (_ANY, _ANY),
    "heat_box": (4,),
}
_WHOLE_NUMBERS = {"category", "camera", "key", "id", "detection"}
_LONGEST_LATENCY = 10.0
_USUAL_COVARIANCE = 0.2**2 * np.eye(2)


class _ContractError(Exception):
    pass


def _require(holds: Any, problem: str) -> None:
    if not holds:
        raise _ContractError(problem)


def _column(record: Rows, name: str, column: Any, count: int) -> Array:
    """Return a copy of a column that has the right type and shape."""
    if name == "points":
        _require(len(column) == count, f"{len(column)} point sets for {count} rows")
        return point_sets([np.array(indices, np.int64).ravel() for indices in column])
    array = np.array(column, dtype=float)
    _require(np.isfinite(array).all(), f"NaN or infinity in '{name}'")
    shape = ((4, 4) if isinstance(record, Tracks) else (2, 2)) if name == "covariance" else _SHAPES.get(name, ())
    if count == 0 and array.size == 0 and array.ndim <= len(shape):
        array = array.reshape(0, *(abs(side) for side in shape))
    fits = array.ndim == len(shape) + 1 and all(
        w in (_ANY, s) for w, s in zip((count, *shape), array.shape, strict=True)
    )
    _require(fits, f"'{name}' of shape {array.shape}, not {(count, *shape)}".replace(str(_ANY), "any"))
    if name in _WHOLE_NUMBERS:
        _require((array == np.rint(array)).all(), f"fractions in '{name}'")
        return np.array(column, np.int64).reshape(count)
    return array


def _in_range(record: Rows, name: str, low: float, high: float, hint: str = "") -> None:
    column = getattr(record, name)
    _require(
        column is None or ((low <= column) & (column <= high)).all(), f"'{name}' outside {low:g} to {high:g}{hint}"
    )


def _among(keys: Array | None, known: Array | None, *also: int) -> bool:
    return keys is None or known is None or bool(np.isin(keys, np.r_[known, also]).all())


class CheckedStage:
    """A running stage or agent, with the methods of `core.stages`. Any failure in it becomes a `StageError`.

    A user's own stage gets copies of its input and its results are copied too, so it can change nothing but itself.
    """

    def __init__(self, spec: ComponentSpec, *, separate: bool = False) -> None:
        """With `separate`, an object that the user passed in is copied."""
        self.spec, self._trusted, self._label = spec, spec.capabilities.trusted, spec.label
        self._seconds = 0.0 if self._trusted else allowed_seconds()
        self.is_shared = not self._trusted and isinstance(spec.source, type)
        """Whether it is a user's class, of which `Instances` keeps the only instance."""
        self.step_latency = 0.0
        """How long a user's component says that its last call took, s."""
        self._instances = Instances.current() if self.is_shared else None
        self.instance = self._instances.get(spec, self._build) if self._instances else self._build()
        if separate and self.instance is spec.source:
            self.instance = self._guard(deepcopy, None, self.instance)

    def _build(self) -> Any:
        own = self.spec if self._trusted else replace(self.spec, options=private_options(self.spec.options))
        return self._guard(own.build, None, passing=JaywalkError)

    @property
    def provenance(self) -> dict[str, Any] | None:
        """What identifies its weights. A user's stage declares that by having a `provenance` mapping."""
        if self._trusted and not self.spec.capabilities.has_weights:
            return None
        declared = getattr(self.instance, "provenance", None)
        return dict(declared) if isinstance(declared, Mapping) else None

    @property
    def _method(self) -> Any:
        return getattr(self.instance, REGISTRIES[self.spec.role].method)

    def _ask(self, *arguments: Any) -> Any:
        """Call the component's method. A user's gets copies, and may then say how long it took."""
        if self._trusted:
            return self._method(*arguments)
        result = self._method(*map(self._private, arguments))
        given = getattr(self.instance, "step_latency", 0.0)
        is_valid = isinstance(given, Real) and 0 <= float(given) <= _LONGEST_LATENCY
        _require(is_valid, f"a step_latency of {given!r}, not 0 to {_LONGEST_LATENCY:g} seconds,")
        self.step_latency = float(given)
        return result

    def reset(self, setup: Setup) -> None:
        """Forget the last episode."""
        if self._instances:
            self.instance = self._instances.get(self.spec, self._build)
        if not self._trusted:
            self._private = PrivateInputs(setup)
        self._guard(self.instance.reset, None, setup if self._trusted else self._private.setup)

    def detect(self, context: Context) -> Detections:
        """Run a detector."""
        return self._guard(self._detect, context.time, context)

    def locate(self, found: Detections, context: Context) -> Detections:
        """Run a locator."""
        return self._guard(self._locate, context.time, found, context)

    def track(self, located: Detections, context: Context) -> Tracks:
        """Run a tracker."""
        return self._guard(self._method if self._trusted else self._track, context.time, located, context)

    def perceive(self, context: Context) -> Tracks:
        """Run a black box."""
        return self._guard(self._tracks, context.time, context).replace(detection=None)

    def predict(self, tracks: Tracks, context: Context) -> Forecasts:
        """Run a predictor."""
        return self._guard(self._method if self._trusted else self._predict, context.time, tracks, context)

    def queue(self, tracks: Tracks, context: Context) -> int:
        """Queue one step's tracks in a batched predictor, and return the size of its queue."""
        return int(self._guard(self.instance.queue, context.time, tracks, context))

    def predict_queued(self, time: float) -> Forecasts:
        """Forecast all that a batched predictor has queued by a time, s."""
        forecasts: Forecasts = self._guard(self.instance.predict_queued, time)
        return forecasts

    def act(self, tracks: Tracks, forecasts: Forecasts, context: Context) -> Control:
        """Run an agent."""
        return self._guard(self._act, context.time, tracks, forecasts, context)

    def _guard[Result](
        self,
        call: Callable[..., Result],
        time: float | None,
        *arguments: Any,
        passing: type[JaywalkError] = SimulatorError,
    ) -> Result:
        try:
            if self._trusted:
                return call(*arguments)
            with running(self._label, _when(time), self._seconds), stage_timeout(self._seconds):
                return call(*arguments)
        except passing:
            raise
        except (Exception, SystemExit, StageTimeout) as error:
            if is_interrupt(error):
                raise KeyboardInterrupt from None
            if self._trusted and isinstance(error, InputError):
                raise
            when = _when(time)
            if self._instances:
                # It may be in any state now, so the next episode gets a new one.
                self._instances.discard(self.spec)
            if isinstance(error, StageTimeout):
                place = traceback.extract_tb(error.__traceback__)[-2]
                problem = f"gave no answer for {self._seconds:g} s {when} ({place.filename}, line {place.lineno})"
                raise StageError(f"{self.spec.label} {problem}. {LIMIT_VARIABLE} sets that limit.") from None
            if isinstance(error, _ContractError):
                raise StageError(f"{self.spec.label} returned {error} {when}. See docs/extending.md.") from None
            if isinstance(error, JaywalkError) and self.spec.is_adapter:
                raise type(error)(f"{self.spec.label} failed {when}: {error}") from error
            place = traceback.extract_tb(error.__traceback__)[-1]
            problem = f"{type(error).__name__}: {error} ({place.filename}, line {place.lineno})"
            raise StageError(f"{self.spec.label} failed {when}: {problem}") from error

    def _call[Record: Rows](self, kind: type[Record], *arguments: Any) -> Record:
        result: Record = self._ask(*arguments)
        if self._trusted:
            return result
        _require(isinstance(result, kind), f"{type(result).__name__} instead of {kind.__name__}")
        try:
            columns = {name: _column(result, name, c, len(result)) for name, c in vars(result).items() if c is not None}
            record = kind(**vars(result) | columns)
        except (TypeError, ValueError) as error:
            raise _ContractError(f"{kind.__name__} whose columns are missing or not numbers ({error})") from None
        for field in fields(record):
            _require(field.default is None or getattr(record, field.name) is not None, f"no '{field.name}'")
        if kind is not Forecasts:
            _in_range(record, "category", 0, Category.UNKNOWN)
            _in_range(record, "size", 0, 1000, ", as if in other units than metres,")
        return record

    def _detections(self, context: Context, *arguments: Any) -> Detections:
        found = self._call(Detections, *arguments, context)
        if self._trusted:
            return found
        _in_range(found, "score", 0, 1)
        _in_range(found, "camera", 0, max(len(context.setup.rig.cameras) - 1, 0))
        if len(indices := found.flat_points()[0]):
            _require(0 <= indices.min() <= indices.max() < len(context.frame.points), "point indices outside the sweep")
        if found.position is None:
            return found
        defaults = {
            "size": CATEGORY_SIZE[found.category],
            "heading": np.full(len(found), context.ego.heading),
            "covariance": np.tile(_USUAL_COVARIANCE, (len(found), 1, 1)),
        }
        found = found.replace(**{name: column for name, column in defaults.items() if getattr(found, name) is None})
        _require((np.linalg.eigvalsh(np.asarray(found.covariance)) >= 0).all(), "a covariance with a negative variance")
        return found

    def _detect(self, context: Context) -> Detections:
        found = self._detections(context)
        evidence = (found.image_box, found.points, found.position)
        _require(
            not len(found) or any(column is not None for column in evidence), "neither boxes, points nor positions"
        )
        return found

    def _locate(self, found: Detections, context: Context) -> Detections:
        located = self._detections(context, found)
        if not self._trusted:
            _require(located.position is not None, "no 'position'")
            _require(located.key is not None, "no 'key' (use detections.replace, which keeps it)")
            _require(_among(located.key, found.key), "keys that it was not given")
        return located

    def _tracks(self, *arguments: Any) -> Tracks:
        tracks = self._call(Tracks, *arguments)
        _require(len(np.unique(tracks.id)) == len(tracks), "two tracks with one id")
        return tracks

    def _track(self, located: Detections, context: Context) -> Tracks:
        tracks = self._tracks(located, context)
        _require(_among(tracks.detection, located.key, COASTING), "a 'detection' that is no key")
        return tracks

    def _predict(self, tracks: Tracks, context: Context) -> Forecasts:
        forecasts = self._call(Forecasts, tracks, context)
        _require(len(forecasts) == len(tracks), f"{len(forecasts)} forecasts for {len(tracks)} tracks")
        modes = {forecasts.paths.shape[1], forecasts.weights.shape[1], forecasts.spread.shape[1]}
        _require(len(modes) == 1, "paths, weights and spread with different numbers of modes")
        _require((forecasts.heat is None) == (forecasts.heat_box is None), "only one of 'heat' and 'heat_box'")
        _in_range(forecasts, "weights", 0, 1)
        _in_range(forecasts, "spread", 0, math.inf)
        _require(np.allclose(forecasts.weights.sum(axis=1), 1, atol=1e-3), "weights that do not sum to 1")
        return forecasts

    def _act(self, *arguments: Any) -> Control:
        control = self._ask(*arguments)
        _require(isinstance(control, Control), f"{type(control).__name__} instead of Control")
        accel, steer = float(control.accel), None if control.steer is None else float(control.steer)
        _require(math.isfinite(accel) and math.isfinite(steer or 0.0), "NaN or infinity")
        _require(steer is None or self.spec.capabilities.steers, "a steering angle, against its `steers = False`,")
        return Control(accel, steer)


def _when(time: float | None) -> str:
    return "before the first step" if time is None else f"at {round(float(time), 2)} s"
