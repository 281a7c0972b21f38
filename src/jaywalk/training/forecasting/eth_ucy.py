"""ETH/UCY as Social GAN cut it: rows of frame, person, x and y, ten frames to a step of 0.4 s."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from jaywalk.core.arrays import Complexes, Floats
from jaywalk.core.errors import InputError, unknown
from jaywalk.core.world.kinds import CATEGORY_SIZE, Category
from jaywalk.prediction.modeseq.design import Design, Span
from jaywalk.prediction.modeseq.lanes import NO_MAP
from jaywalk.prediction.modeseq.scenes import Agents, views_of
from jaywalk.sim.logs.text_tables import check_frames, read_table, text_files
from jaywalk.training.forecasting.examples import Data, Examples

_SEEN, _AHEAD, _FRAMES, _SECONDS = 8, 12, 10, 0.4
SPAN = Span(
    ago=tuple(round(_SECONDS * step, 1) for step in range(_SEEN)),
    ahead=tuple(round(_SECONDS * step, 1) for step in range(1, _AHEAD + 1)),
    kinematic=False,
)
SCENES = {
    "eth": ("biwi_eth",),
    "hotel": ("biwi_hotel",),
    "univ": ("students001", "students003"),
    "zara1": ("crowds_zara01",),
    "zara2": ("crowds_zara02",),
}
_FIRST_VALIDATION_FRAME = {
    "biwi_eth": 10240,
    "biwi_hotel": 14400,
    "students001": 3550,
    "students003": 4320,
    "crowds_zara01": 7110,
    "crowds_zara02": 8420,
    "crowds_zara03": 6030,
    "uni_examples": 5940,
}
_TRAINING_SHARE = 0.8


def read_walks(path: Path) -> Floats:
    """Return (N, 4) frame, person, x and y, sorted by the first two, or raise `InputError`."""
    table = read_table(path, (4,), "trajectories")
    if not len(table):
        raise InputError(f"{path} has no rows.")
    if len(wrong := table[~np.isfinite(table).all(axis=1)]):
        raise InputError(f"{path}: a value is missing or not finite in the row {' '.join(f'{v:g}' for v in wrong[0])}.")
    check_frames(path, table[:, 0], 0)
    table = np.unique(table, axis=0)
    if len(twice := table[1:][(table[1:, :2] == table[:-1, :2]).all(axis=1)]):
        raise InputError(f"{path}: person {twice[0, 1]:g} is in two places in frame {twice[0, 0]:g}.")
    if (np.diff(np.unique(table[:, 0])) < _FRAMES).any():
        raise InputError(f"{path}: frame numbers must be {_FRAMES} apart, which stands for {_SECONDS} s.")
    return table


def _windows(walks: Floats) -> Complexes:
    """Return (N, 20) where each row's person is from 7 steps before it to 12 after; NaN where absent."""
    _, person = np.unique(walks[:, 1], return_inverse=True)
    keys = walks[:, 0].astype(np.int64) * len(walks) + person
    window_keys = keys[:, None] + np.arange(1 - _SEEN, _AHEAD + 1) * _FRAMES * len(walks)
    rows = np.minimum(np.searchsorted(keys, window_keys), len(keys) - 1)
    return np.where(keys[rows] == window_keys, (walks[:, 2] + 1j * walks[:, 3])[rows], np.nan)


def examples_of(walks: Floats, design: Design, least_people: int) -> Examples:
    """Return a file's examples. Everyone in view is a neighbour.

    A target is present for a whole window, in which at least `least_people` are present throughout.
    """
    windows, count = _windows(walks), len(walks)
    past, whole = windows[:, _SEEN - 1 :: -1], np.isfinite(windows).all(axis=1)
    scene = np.unique(walks[:, 0], return_inverse=True)[1]
    velocity = np.nan_to_num(-np.diff(past, axis=1, append=np.nan) / _SECONDS)
    velocity[:, -1] = velocity[:, -2]
    agents = Agents(
        scene=scene,
        category=np.full(count, Category.PEDESTRIAN),
        position=past,
        velocity=velocity,
        measured=np.isfinite(past),
        heading=np.angle(velocity.sum(axis=1)),
        size=np.tile(CATEGORY_SIZE[Category.PEDESTRIAN, :2], (count, 1)),
        accel=(velocity[:, 0] - velocity[:, 1]) / _SECONDS,
        uncertainty=np.full((count, 2), 0.1),
        guess=past[:, :1] + velocity[:, :1] * SPAN.ahead,
    )
    targets = whole & (np.bincount(scene, whole)[scene] >= least_people)
    return Examples.of(views_of(agents, NO_MAP, design, SPAN), windows[:, _SEEN:], targets)


def _for_training(walks: Floats, design: Design) -> Examples:
    """Return examples forwards and backwards in time.

    A file is weighted by the square root of its size, so that a crowded one does not drown the others.
    """
    backwards = np.unique(walks * (-1, 1, 1, 1), axis=0)
    both = Examples.joined([examples_of(each, design, 1) for each in (walks, backwards)])
    return replace(both, weight=both.weight / np.sqrt(both.weight.sum() + 1))


def eth_ucy_data(folder: Path, leave_out: str | None, design: Design) -> Data:
    """Read and split the files. One that is not in the benchmark gives its last fifth to validation."""
    files = {path.stem.lower(): path for path in (text_files(folder) if folder.is_dir() else [folder])}
    held = SCENES.get(leave_out.lower(), (leave_out.lower(),)) if leave_out else ()
    if leave_out and not files.keys() >= set(held):
        raise unknown(f"scene in {folder}", leave_out, [*(s for s in SCENES if SCENES[s][0] in files), *files])
    train, validation, test = [], [], []
    for name, path in files.items():
        walks = read_walks(path)
        early = walks[:, 0] < _FIRST_VALIDATION_FRAME.get(name, np.quantile(np.unique(walks[:, 0]), _TRAINING_SHARE))
        if name in held:
            test.append(examples_of(walks, design, 2))
        elif early.any() and not early.all():
            train.append(_for_training(walks[early], design))
            validation.append(examples_of(walks[~early], design, 2))
    return Data(SPAN, Examples.joined(train), Examples.joined(validation), Examples.joined(test) if test else None)
