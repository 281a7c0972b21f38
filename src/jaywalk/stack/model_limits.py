"""Refuses a rig or a fault that a stack's error model knows nothing of.

The model's tables hold the errors of one rig. They follow how much of an actor is in view, but not the sensors'
resolution, noise or overlap, and its false positives follow nothing of the rig. So only the cameras' names may change.
"""

import json
import logging
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from jaywalk.core.config.documents import read_document
from jaywalk.core.errors import InputError
from jaywalk.core.models.weights import BUNDLED
from jaywalk.core.world.rig import Camera, Lidar, Rig
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.fault_specs import FAULT_KINDS, Fault

RIG_KEY = "rig"
"""The entry of a model's file that holds its rig, as JSON."""


def check_faults(stack_name: str, faults: Iterable[Fault]) -> None:
    """Raise `InputError` for a fault on a sensor, since a modelled detector reads none."""
    for fault in faults:
        if (kind := FAULT_KINDS[fault.kind]).sensor and kind.severity(fault.value):
            raise InputError(
                f"{fault} cannot act on {stack_name}: its detections come from an error model, which reads no "
                f"{kind.sensor}. Use a stack that reads one, such as fusion, or a fault on the detections, such as "
                "detection.miss."
            )


def check_models(components: Iterable[ComponentSpec], rig: Rig) -> None:
    """Raise `InputError` if one of the components is an error model that was fitted to another rig."""
    for model in dict.fromkeys(str(each.options["model"]) for each in components if each.is_modelled):
        if fitted := fitted_rig(model):
            check_rig(model, fitted, rig)
        # A model with limits keeps to its detector's view on any rig.
        elif zipfile.is_zipfile(model) and not zipfile.Path(model, "limits.npy").exists():
            logging.getLogger("jaywalk").warning(
                "%s does not record its rig, so it is not checked. Fit it again.", model
            )


def check_rig(model: str, fitted: Rig, rig: Rig) -> None:
    """Raise `InputError` unless a rig is the one that a model was fitted to."""
    if rig != fitted and (differences := list(_differences(rig, fitted))):
        raise InputError(
            f"{'the surrogate' if model == BUNDLED else model} was fitted to another rig, and knows nothing of this "
            f"one: {'; '.join(differences)}. Give this rig to a stack that reads its sensors, such as fusion, and run "
            "that, or fit a model to it with 'jaywalk train error-model --stack FILE'."
        )


def fitted_rig(name: str) -> Rig | None:
    """Return the rig that a model's file records, or else that of the stack file which was written with it."""
    if name == BUNDLED:
        return Rig.of()
    model = Path(name).expanduser()
    try:
        with np.load(model) as file:
            if RIG_KEY in file:
                return Rig.of(**json.loads(str(file[RIG_KEY])))
    except (OSError, ValueError, TypeError, EOFError, zipfile.BadZipFile):
        # The stage that loads the tables says what is wrong with the file.
        return None
    try:
        beside = read_document(model.with_name("stack.yaml")).data
        return Rig.of(**beside["rig"]) if beside["detection"]["model"] == model.name else None
    except (InputError, KeyError, TypeError, ValueError):
        return None


def _differences(rig: Rig, fitted: Rig) -> Iterator[str]:
    if len(rig.cameras) != len(fitted.cameras):
        yield f"the number of cameras is {len(rig.cameras)}, not {len(fitted.cameras)}"
    else:
        for camera, other in zip(_in_order(rig), _in_order(fitted), strict=True):
            yield from _changed_keys(f"cameras.{camera.name}", camera, other)
    if rig.lidar and fitted.lidar:
        yield from _changed_keys("lidar", rig.lidar, fitted.lidar)
    elif rig.lidar or fitted.lidar:
        yield "the LiDAR is new" if rig.lidar else "the LiDAR is missing"


def _in_order(rig: Rig) -> list[Camera]:
    return sorted(rig.cameras, key=lambda camera: (camera.yaw_deg, *camera.model_dump(exclude={"name"}).values()))


def _changed_keys(name: str, sensor: Camera | Lidar, fitted: Camera | Lidar) -> Iterator[str]:
    for key, value in sensor.model_dump(exclude={"name"}).items():
        if value != getattr(fitted, key):
            yield f"{name}.{key} is {value:g}, not {getattr(fitted, key):g}"
