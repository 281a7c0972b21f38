"""What a user's stage is given: copies that it may keep and change, and that lead nowhere near the ground truth."""

import pickle
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

from jaywalk.core.arrays import Array, Bytes, Floats32, Rows
from jaywalk.core.errors import JaywalkError
from jaywalk.core.records import Context, Frame, Setup, point_sets

_SOURCES: WeakKeyDictionary["PrivateFrame", Frame] = WeakKeyDictionary()
"""A simulator's frame renders from the true world, so a private frame must hold no reference to it."""


class PrivateFrame(Frame):
    """A stage's own frame. It renders a sensor at the first read, and keeps a writable copy of the data."""

    def __init__(self, source: Frame, cameras: int) -> None:
        self._images, self._cameras, self.seconds = {}, cameras, 0.0
        _SOURCES[self] = source

    def _owned(self, data: Array) -> Array:
        return data.copy()

    def image(self, camera: int = 0) -> Bytes:
        """Return the (H, W, 3) RGB image of one of `Rig.cameras`."""
        if camera not in self._images:
            self._images[camera] = self._owned(_SOURCES[self].image(camera))
        return self._images[camera]

    @cached_property
    def points(self) -> Floats32:
        """(P, 4) x, y, z in m, ego frame, and intensity from 0 to 1."""
        return self._owned(_SOURCES[self].points)

    def unread(self) -> "PrivateFrame":
        """Return a frame of the same step that holds no data yet."""
        return type(self)(_SOURCES[self].unread(), self._cameras)

    def __deepcopy__(self, _: object = None) -> Self:
        twin = type(self)(_SOURCES[self], self._cameras)
        vars(twin).update(_duplicate(vars(self)))
        return twin

    __copy__ = __deepcopy__

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process cannot render, so a pickle holds the data of every sensor that has any."""
        images, points = {}, None
        for camera in range(self._cameras):
            with suppress(JaywalkError):
                images[camera] = self.image(camera)
        with suppress(JaywalkError):
            points = self.points
        return _stored_frame, (images, points, self._cameras)


def _stored_frame(images: dict[int, Bytes], points: Floats32, cameras: int) -> PrivateFrame:
    return PrivateFrame(Frame(images.__getitem__, lambda: points), cameras)


def _duplicate[Value](value: Value) -> Value:
    # This is several times as quick as `deepcopy` on a town's lanes. Protocol 5 would keep arrays read-only.
    duplicate: Value = pickle.loads(pickle.dumps(value, protocol=4))
    return duplicate


def _copied_column(column: Array) -> Array:
    return point_sets([indices.copy() for indices in column]) if column.dtype == object else column.copy()


def private_options(value: Any) -> Any:
    """Return a component's options with new lists, mappings, sets and arrays. Any other object may be uncopyable."""
    if type(value) is dict:
        return {key: private_options(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(private_options, value))
    return value.copy() if isinstance(value, set | np.ndarray) else value


class PrivateInputs:
    """Copies one stage's input for one episode. The setup is copied once, so the stage's changes to it last."""

    def __init__(self, setup: Setup) -> None:
        self._original, self.setup = setup, _duplicate(setup)

    def __call__(self, given: Rows | Context) -> Rows | Context:
        """Return the stage's own copy of a record or a context."""
        if isinstance(given, Rows):
            return given.replace(**{name: _copied_column(c) for name, c in vars(given).items() if c is not None})
        setup = self.setup
        if given.setup is not self._original:
            # A fault can change the calibration from one step to the next.
            parts = vars(given.setup).items()
            setup = replace(setup, **{n: _duplicate(part) for n, part in parts if part is not vars(self._original)[n]})
        return Context(given.time, given.ego, PrivateFrame(given.frame, len(given.setup.rig.cameras)), setup)
