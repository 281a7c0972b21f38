"""Writes simulated episodes as a KITTI tracking data set, or as Ultralytics' YOLO one."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import yaml
from PIL import Image
from scipy.linalg import block_diag

from jaywalk.core.arrays import Floats
from jaywalk.core.errors import InputError
from jaywalk.core.geometry.frames import rotation, to_ego
from jaywalk.core.world.kinds import CATEGORY_NAMES, CATEGORY_OF_KIND
from jaywalk.core.world.rig import Camera, Rig
from jaywalk.sim.logs import kitti_files as kitti
from jaywalk.sim.logs.kitti_files import Objects
from jaywalk.sim.simulator import GroundTruth, SimStep

_TYPE_OF_KIND = np.array([*[kitti.PEDESTRIAN] * 2, *[kitti.CYCLIST] * 2, kitti.CAR, kitti.VAN, kitti.TRUCK, kitti.MISC])
_YOLO_PERIOD = 0.5


def check_rig(rig: Rig, format: str) -> None:
    """Raise `InputError` if a format cannot describe a rig."""
    if format != "table" and not rig.cameras:
        raise InputError("an export needs a camera, and this stack's rig has none.")
    if format == "kitti" and (rig.cameras[0].pitch_deg or rig.cameras[0].yaw_deg):
        raise InputError("KITTI's camera is level and looks ahead, and this rig's first one does not.")


def _rigid(turn: Floats, place: Floats) -> Floats:
    return np.block([[turn, place[:, None]], [np.eye(4)[3]]])


def _line(values: Floats) -> str:
    return " ".join(f"{value:.9e}" for value in values.ravel() + 0.0) + "\n"


def _labels(truth: GroundTruth, camera: Camera) -> Objects:
    """Label the actors that the camera sees enough of. One that it barely sees becomes a region to ignore."""
    visibility, rows = truth.visibility, np.flatnonzero(truth.visibility.camera_share[:, 0] > 0)
    actor_states, box, seen = (
        truth.actor_states.select(rows),
        visibility.image_box[rows, 0],
        visibility.in_camera[rows, 0],
    )
    place = (
        np.column_stack([to_ego(actor_states.position[:, :2], truth.ego), actor_states.position[:, 2]])
        - camera.position
    ) @ camera.axes.T
    truncated = (box[:, 0] <= 0) | (box[:, 2] >= camera.width) | (box[:, 3] >= camera.height)
    occluded, turn = (
        2 - np.digitize(visibility.camera_share[rows, 0], (0.5, 0.9)),
        truth.ego.heading + np.radians(camera.yaw_deg) - actor_states.heading,
    )
    kinds = np.where(seen, _TYPE_OF_KIND[actor_states.kind], kitti.DONT_CARE)
    table = [
        np.full(len(rows), truth.step),
        np.where(seen, rows, -1),
        kinds,
        truncated,
        occluded,
        np.zeros(len(rows)),
        box,
    ]
    rest = [actor_states.size[:, ::-1], place, (turn + np.pi / 2) % (2 * np.pi) - np.pi, np.ones(len(rows))]
    return Objects.of(np.column_stack([*table, *rest]))


def _file(folder: Path, name: str) -> Path:
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    return folder / name


def write_kitti(sim_steps: Iterator[SimStep], rig: Rig, folder: Path, name: str) -> int:
    """Write an episode as one KITTI tracking sequence, and return the number of frames."""
    camera, lidar = rig.cameras[0], rig.lidar.position if rig.lidar else np.zeros(3)
    mounted, labels, poses = _rigid(camera.axes.T, camera.position), [], []
    for frame, truth in sim_steps:
        Image.fromarray(frame.image()).save(_file(folder, f"image_02/{name}/{truth.step:06}.png"), compress_level=1)
        if rig.lidar:
            (frame.points - np.append(lidar, 0)).astype("<f4").tofile(
                _file(folder, f"velodyne/{name}/{truth.step:06}.bin")
            )
        poses.append(_rigid(block_diag(rotation(truth.ego.heading), [1.0]), np.append(truth.ego[:2], 0)) @ mounted)
        labels.append(_labels(truth, camera).as_text(scores=False))
    matrices = dict.fromkeys(("P0", "P1", "P2", "P3"), camera.projection @ mounted) | {
        "R0_rect": np.eye(3),
        "Tr_velo_to_cam": (np.linalg.inv(mounted) @ _rigid(np.eye(3), lidar))[:3],
        "Tr_imu_to_velo": _rigid(np.eye(3), -lidar)[:3],
    }
    _file(folder, f"calib/{name}.txt").write_text("".join(f"{key}: {_line(each)}" for key, each in matrices.items()))
    _file(folder, f"poses/{name}.txt").write_text(
        "".join(_line((np.linalg.inv(poses[0]) @ each)[:3]) for each in poses)
    )
    _file(folder, f"label_02/{name}.txt").write_text("".join(labels))
    with _file(folder, "evaluate_tracking.seqmap.training").open("a") as sequences:
        sequences.write(f"{name} empty 000000 {len(poses):06}\n")
    return len(poses)


def write_yolo(sim_steps: Iterator[SimStep], rig: Rig, folder: Path, name: str, split: str) -> int:
    """Write two images a second from every camera, since neighbouring frames teach little. Return their number."""
    count = 0
    for frame, truth in (sim_step for sim_step in sim_steps if round(sim_step.truth.time, 6) % _YOLO_PERIOD == 0):
        category = CATEGORY_OF_KIND[truth.actor_states.kind]
        for index, camera in enumerate(rig.cameras):
            stem, count = f"{split}/{name}-{truth.step:06}-{index}", count + 1
            seen = truth.visibility.in_camera[:, index] & (category < len(CATEGORY_NAMES) - 1)
            box = truth.visibility.image_box[seen, index] / (camera.width, camera.height, camera.width, camera.height)
            rows = np.column_stack([category[seen], (box[:, :2] + box[:, 2:]) / 2, box[:, 2:] - box[:, :2]])
            Image.fromarray(frame.image(index)).save(_file(folder, f"images/{stem}.png"), compress_level=1)
            np.savetxt(_file(folder, f"labels/{stem}.txt"), rows, "%d %.6f %.6f %.6f %.6f")
    has_val = (folder / "images/val").is_dir()
    content = {
        "train": "images/train",
        "val": f"images/{'val' if has_val else 'train'}",
        "names": list(CATEGORY_NAMES[:-1]),
    }
    (folder / "data.yaml").write_text(yaml.safe_dump(content, sort_keys=False))
    return count
