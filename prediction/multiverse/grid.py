"""The grid round a person's feet in the image, and the projection between ground and image. Points are x + iy."""

from typing import NamedTuple

import numpy as np

from jaywalk.core.arrays import Bools, Bytes, Complexes, Floats
from jaywalk.core.records import Ego
from jaywalk.core.world.rig import Camera
from jaywalk.prediction.multiverse.segmentation import SCENE_CLASSES

SEEN, AHEAD, STEP = 8, 12, 0.4
AGO, TIMES = tuple(STEP * np.arange(SEEN)[::-1]), STEP * np.arange(1, AHEAD + 1)
ROWS, COLUMNS, UNSEEN = 7, 13, len(SCENE_CLASSES)
CELLS = (np.arange(COLUMNS) - COLUMNS // 2) + 1j * (np.arange(ROWS) - ROWS // 2)[:, None]
"""(rows, columns) the centres of the cells, in cells from the feet."""
_CELL_WIDTH, _CELL_HEIGHT = 0.7, 0.4
"""The size of a cell, as a share of the person's height."""
_PERSON, _NEAREST, _FURTHEST = 1.7, 2.0, 50.0


class Grids(NamedTuple):
    """One grid for each person, centred on the feet and scaled by the height in the image."""

    feet: Complexes
    """(N,) pixels."""
    height: Floats
    """(N,) the person's height, pixels."""

    def to_cells(self, pixels: Complexes) -> Complexes:
        """Convert (N, ...) points from pixels to cells from the feet."""
        own = ((pixels.T - self.feet) / self.height).T
        return np.asarray(own.real / _CELL_WIDTH + 1j * own.imag / _CELL_HEIGHT)

    def to_pixels(self, cells: Complexes) -> Complexes:
        """Convert (N, ...) points from cells to pixels."""
        return np.asarray(((cells.real * _CELL_WIDTH + 1j * cells.imag * _CELL_HEIGHT).T * self.height + self.feet).T)

    def scenes(self, classes: Bytes, camera: Camera) -> Bytes:
        """Return (N, rows, columns) the scene class at each cell's centre, or `UNSEEN` outside the image."""
        pixels = self.to_pixels(np.broadcast_to(CELLS, (len(self.feet), ROWS, COLUMNS)))
        rows = np.floor(pixels.imag * classes.shape[0] / camera.height).clip(-1, classes.shape[0]).astype(int)
        columns = np.floor(pixels.real * classes.shape[1] / camera.width).clip(-1, classes.shape[1]).astype(int)
        return np.asarray(np.pad(classes, (0, 1), constant_values=UNSEEN)[rows, columns])


class Viewpoint(NamedTuple):
    """A camera held where it is now. Past and future are drawn into this one image, so the ego's motion drops out."""

    camera: Camera
    ego: Ego

    def _projected(self, ground: Complexes) -> Floats:
        own = (ground - complex(self.ego.x, self.ego.y)) * np.exp(-1j * self.ego.heading)
        return np.asarray(
            np.stack([own.real, own.imag, np.ones(own.shape)], axis=-1) @ self.camera.projection[:, [0, 1, 3]].T
        )

    def to_image(self, ground: Complexes) -> Complexes:
        """Project world positions to pixels. A point level with the camera or behind it is put just in front."""
        projected = self._projected(ground)
        centre = complex(self.camera.width, self.camera.height) / 2
        return np.asarray(centre + (projected @ (1, 1j, -centre)) * (1 / np.maximum(projected[..., 2], _NEAREST / 2)))

    def to_ground(self, pixels: Complexes) -> Complexes:
        """Project pixels to world positions. One near or above the horizon is put at twice the forecast range."""
        camera = self.camera
        own = (pixels - complex(camera.width, camera.height) / 2) / camera.focal
        rays = np.stack([own.real, own.imag, np.ones(own.shape)], axis=-1) @ camera.axes
        reach = camera.z / np.maximum(-rays[..., 2], camera.z / (2 * _FURTHEST))
        positions = complex(camera.x, camera.y) + reach * (rays @ (1, 1j, 0))
        return np.asarray(complex(self.ego.x, self.ego.y) + positions * np.exp(1j * self.ego.heading))

    def grids(self, ground: Complexes) -> Grids:
        """Return the grids of people who stand at (N,) world positions."""
        depth = np.maximum(self._projected(ground)[:, 2], _NEAREST)
        return Grids(self.to_image(ground), _PERSON * self.camera.focal / depth)

    def shows(self, ground: Complexes) -> Bools:
        """Return which of (N,) world positions are within the image's width, and in range to be forecast."""
        depth, feet = self._projected(ground)[:, 2], self.to_image(ground)
        return np.asarray(
            (depth > _NEAREST) & (depth < _FURTHEST) & (feet.real >= 0) & (feet.real <= self.camera.width)
        )


def fill_history(states: Complexes) -> Complexes:
    """Return (N, `SEEN`) positions from (N, `SEEN`, 2) positions and velocities.

    A gap is extrapolated backwards from the state that follows it.
    """
    filled = states.copy()
    for step in range(SEEN - 2, -1, -1):
        missing = np.isnan(filled[:, step, 0])
        filled[missing, step] = filled[missing, step + 1] @ ((1, 0), (-STEP, 1))
    return filled[:, :, 0]
