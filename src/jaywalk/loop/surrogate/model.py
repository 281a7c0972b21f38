"""The error model's tables, the cells that index them, and its file."""

import json
import math
import zipfile
from functools import lru_cache
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from jaywalk.core.arrays import Array, Floats, Ints
from jaywalk.core.errors import InputError
from jaywalk.core.jit import anywhere, tight_kernel
from jaywalk.core.world.kinds import Category, Kind
from jaywalk.core.world.rig import Rig
from jaywalk.core.world.weather import Weather
from jaywalk.stack.model_limits import RIG_KEY

FORMAT = 2
BUNDLED_MODEL = Path(__file__).parent / "weights" / "fusion.npz"

RANGES = np.array([6.0, 12.0, 20.0, 30.0, 40.0, 50.0, 62.0])
SHARES = np.array([1e-6, 0.12, 0.25, 0.5, 0.85])
AHEAD = np.array([-80.0, -40.0, -10.0, 0.0, 6.0, 12.0, 20.0, 30.0, 40.0, 50.0, 65.0, 80.0])
BESIDE = np.array([0.0, 1.2, 1.8, 2.6, 4.0, 7.0, 12.0, 20.0, 35.0, 80.0])
"""The edges of the bins: range in m, visible share, and for false positives m along and beside the route."""
LIGHTS = ("day", "dusk", "night", "murk")
CELLS = (len(Kind), len(SHARES) + 1, len(RANGES) + 1, 2, len(LIGHTS))
"""The axes of the tables: kind, visible share, range, whether a camera sees the actor, and light."""
FALSE_POSITIVE_CELLS = (len(LIGHTS), len(Category), len(AHEAD) - 1, len(BESIDE) - 1)
FURTHEST = 80.0

UNSEEN, MISSED, FOUND = range(3)
"""The state of an actor's Markov chain: whether it was out of view, missed or detected in the step before."""
STREAKS = (0.45, 0.8, 0.97)
"""The edges of the bins of how far an actor's earlier steps agree with that state."""
AGES = np.array([1.0, 4.0, 15.0])
"""The edges of the bins of a false positive's age, in steps."""
EXAMPLES = 128
"""How many real outliers and second boxes are kept for each kind of actor."""
# Columns of `detection`: the chance of a detection after each of those, then these, then each category's chance.
SCORE, SCORE_SPREAD, BLURRED, CATEGORIES = range(3, 7)
# Columns of `localization`. The first six are pairs, along and across.
BIAS, WHITE, SLOW, MEMORY, STATED, GROWTH = range(0, 12, 2)
HEADING, OUTLIER, OUTLIER_SIZE = range(12, 15)
# Columns of `ghosts`.
BIRTHS, FALSE_SCORE, FALSE_STATED, JITTER, SURVIVAL = range(5)
# Entries of `limits`.
HALF_VIEW, REACH, LEAST_SCORE, IS_REAL = range(4)
SIMULATED_LIMITS = np.array([4.0, 1e9, 0.05, 0.0])
BLURRED_FROM = 0.3
"""A detection that states a larger standard deviation, m, has errors of another kind, and its own rows."""
FIRST_VEHICLE = int(Kind.CYCLIST)


class ErrorModel(NamedTuple):
    """The fitted tables. Their names are those in the file."""

    detection: Floats
    """(cells, 12) how likely a detection is, and its score and class."""
    localization: Floats
    """(cells, 2, 15) the position errors of sharp and of blurred detections."""
    ghosts: Floats
    """(lights, the other false-positive cells, 8) how often false positives appear, and their survival by age."""
    streaks: Floats
    """(kinds, 3, 4) a factor on the odds of a detection, by the chain's state and by `streak_of`."""
    outliers: Floats
    """(kinds, 2, E, 2) real outliers, along and across, in units of `OUTLIER_SIZE`. With E = 0 they go any way."""
    duplicates: Floats
    """(cells, 2) the chance of a second box on an actor, after a step without one and after a step with one."""
    duplicate_boxes: Floats
    """(kinds, E, 5) real second boxes: category, score, stated spread in m, and the offset in halves of the actor."""
    limits: Floats
    """(4,) half the field of view in rad, the range in m, the least score, and 1 if it was fitted to logs."""
    objects: Floats
    """(kinds, ranges) how many different actors it was fitted to, or 0 if the file does not say."""

    def as_bytes(self, rig: Rig | None = None) -> bytes:
        """Return the content of the model's file, which records the rig that it was fitted to."""
        content: dict[str, Any] = {name: table.astype(np.float32) for name, table in self._asdict().items()}
        if rig:
            content[RIG_KEY] = json.dumps(rig.describe())
        np.savez_compressed(file := BytesIO(), format=FORMAT, **content)
        return file.getvalue()


_SHAPES = (
    (math.prod(CELLS), CATEGORIES + len(Category)),
    (math.prod(CELLS), 2, OUTLIER_SIZE + 1),
    (FALSE_POSITIVE_CELLS[0], math.prod(FALSE_POSITIVE_CELLS[1:]), SURVIVAL + len(AGES) + 1),
    (len(Kind), 3, len(STREAKS) + 1),
    (len(Kind), 2, EXAMPLES, 2),
    (math.prod(CELLS), 2),
    (len(Kind), EXAMPLES, 5),
    SIMULATED_LIMITS.shape,
    (len(Kind), len(RANGES) + 1),
)


def _from_format_1(detection: Floats, localization: Floats, ghosts: Floats) -> ErrorModel:
    """Return a model that draws what the first format did, which had these tables alone, and fewer places."""
    columns = [0, 2, 3, 4] + [1] * (len(AGES) + 1)
    ghosts = np.pad(
        ghosts.reshape(*FALSE_POSITIVE_CELLS[:2], 7, 6, 5)[..., columns], ((0, 0), (0, 0), (2, 2), (0, 3), (0, 0))
    )
    blank = ErrorModel(*map(np.zeros, _SHAPES))
    return blank._replace(
        detection=detection,
        localization=localization,
        ghosts=ghosts.reshape(blank.ghosts.shape),
        streaks=blank.streaks + 1,
        outliers=blank.outliers[:, :, :0].copy(),
        limits=SIMULATED_LIMITS,
    )


def _is_sound(model: ErrorModel) -> bool:
    """Kernels do not check their indices, so every table must have its shape, and every category must be one."""
    shapes = [table.shape for table in model]
    shapes[4] = _SHAPES[4] if shapes[4] == (len(Kind), 2, 0, 2) else shapes[4]
    return (
        tuple(shapes) == _SHAPES
        and all(np.isfinite(table).all() for table in model)
        and bool(np.isin(model.duplicate_boxes[..., 0], list(Category)).all())
    )


@lru_cache(maxsize=8)
def parse_model(content: bytes, name: str) -> ErrorModel:
    """Read a model's file. It holds numbers and text only, so reading it runs no code."""
    try:
        with np.load(BytesIO(content)) as file:
            if file["format"] not in (1, FORMAT):
                raise InputError(
                    f"{name} has format {file['format']}, and this jaywalk reads {FORMAT}. Upgrade jaywalk."
                )
            tables = (file[table].astype(float) for table in ErrorModel._fields)
            model = ErrorModel(*tables) if file["format"] == FORMAT else _from_format_1(*islice(tables, 3))
    except InputError:
        raise
    except (OSError, KeyError, ValueError, TypeError, EOFError, zipfile.BadZipFile):
        model = None
    if not model or not _is_sound(model):
        raise InputError(f"{name} is no error model. Make one with 'jaywalk train error-model'.")
    return model


def light_of(weather: Weather) -> int:
    """Return the index into `LIGHTS` for some weather."""
    return LIGHTS.index("murk" if weather.extinction > 0.03 else weather.light)


@tight_kernel
def bin_of(edges: Floats, value: float) -> int:
    """Return how many of the ascending edges a value has reached."""
    index = 0
    while index < len(edges) and value >= edges[index]:
        index += 1
    return index


@tight_kernel
def cell_of(kind: int, share: float, distance: float, in_camera: bool, light: int) -> int:
    """Return the row of the tables for an actor of some kind, visible share and distance, m."""
    return int(
        (((kind * CELLS[1] + bin_of(SHARES, share)) * CELLS[2] + bin_of(RANGES, distance)) * 2 + in_camera) * CELLS[4]
        + light
    )


def cells_of(kind: Ints, share: Floats, distance: Floats, in_camera: Array, light: int) -> Ints:
    """Return `cell_of` for (N,) actors at once, without a kernel."""
    bins = np.digitize(share, SHARES), np.digitize(distance, RANGES)
    return np.asarray(np.ravel_multi_index((kind, *bins, in_camera.astype(int), np.full(len(kind), light)), CELLS))


@anywhere
def streak_of(hit_rate: float, state: int) -> int:
    """Return from 0 to 3 how far an actor's earlier steps agree with its last one."""
    agreement = hit_rate if state == FOUND else 1.0 - hit_rate
    return int(agreement >= STREAKS[0]) + int(agreement >= STREAKS[1]) + int(agreement >= STREAKS[2])


@anywhere
def next_hit_rate(hit_rate: float, state: int) -> float:
    """Add a step to the running share of steps in which an actor was detected. It starts at a half."""
    return 0.5 if state == UNSEEN else hit_rate + 0.15 * ((state == FOUND) - hit_rate)


@anywhere
def error_axes(kind: Any, dx: Any, dy: Any, heading: Any) -> tuple[Any, Any]:
    """Return the direction of `along`, rad, and the sign of `across`, for an actor or (N,) at (dx, dy) from the ego.

    A pedestrian's errors lie along and across the line of sight. A vehicle's lie along its own sides, away from the
    ego.
    """
    sight, is_vehicle = np.arctan2(dy, dx), kind >= FIRST_VEHICLE
    along = is_vehicle * (heading + np.pi * (np.cos(heading - sight) < 0.0)) + (kind < FIRST_VEHICLE) * sight
    return along, np.copysign(1.0, np.sin(sight - along))
