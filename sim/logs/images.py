"""Reads images by frame number, from a folder or a video."""

import re
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps

from jaywalk.core.arrays import Bytes, Floats
from jaywalk.core.errors import InputError

SUFFIXES = (".png", ".jpg", ".jpeg", ".bmp", ".webp", ".tif", ".tiff", ".ppm", ".pgm")
_FULL_SCALES = {"I": 65535, "F": 1}
"""The value of white in Pillow's modes for 16-bit and floating-point images."""


def _in_natural_order(path: Path) -> list[str | int]:
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", path.name.lower())]


def read_picture(path: Path) -> Bytes:
    """Read an image file as (H, W, 3) RGB."""
    try:
        with Image.open(path) as image:
            upright = ImageOps.exif_transpose(image)
            if full_scale := _FULL_SCALES.get(image.mode[0]):
                # Pillow would cut such grey levels off at 255.
                levels = np.rint(np.nan_to_num(np.asarray(upright) * (255 / full_scale)))
                upright = Image.fromarray(levels.clip(0, 255).astype(np.uint8))
            return np.array(upright.convert("RGB"))
    except (OSError, Image.DecompressionBombError) as error:
        raise InputError(f"{path} cannot be read as an image: {error}.") from None


def _images_in(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*") if path.suffix.lower() in SUFFIXES and not path.name.startswith(".")]


def holds_images(folder: Path) -> bool:
    """Tell whether a folder has the frames of a film. A single picture beside other files is none."""
    return len(_images_in(folder)) > 1 or (folder / "img1").is_dir()


class ImageFolder:
    """The images of a folder, in the natural order of their names."""

    rate: float | None = None
    times: Floats | None = None

    def __init__(self, folder: Path) -> None:
        self.files = sorted(_images_in(folder), key=_in_natural_order)
        if not self.files:
            raise InputError(f"{folder} holds no images.")

    def __len__(self) -> int:
        return len(self.files)

    def read(self, number: int) -> Bytes:
        """Return a frame as (H, W, 3) RGB."""
        return read_picture(self.files[number])


class Video:
    """The frames of a video file."""

    def __init__(self, path: Path) -> None:
        self._path, stamps, capture = path, [], cv2.VideoCapture(str(path.resolve()))
        self.rate: float | None = capture.get(cv2.CAP_PROP_FPS) or None
        # The count in a video's header is often wrong.
        while capture.grab():
            stamps.append(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000)
        if not stamps:
            raise InputError(f"{path} cannot be read as a video.")
        self._count, times = len(stamps), np.array(stamps) - stamps[0]
        self.times = times if times[-1] > 0 and (np.diff(times) >= 0).all() else None
        """(F,) when each frame is shown, s, if the file says so. Phones and screen recorders vary their rate."""
        self._capture, self._next = capture, self._count

    def __len__(self) -> int:
        return self._count

    def read(self, number: int) -> Bytes:
        """Return a frame as (H, W, 3) RGB. Seeking is inexact in some codecs, so going back decodes from the start."""
        if number < self._next - 1 or self._next == self._count:
            self._capture, self._next = cv2.VideoCapture(str(self._path.resolve())), 0
        while self._next <= number:
            self._capture.grab()
            self._next += 1
        decoded, image = self._capture.retrieve()
        if not decoded:
            raise InputError(f"{self._path}: frame {number} cannot be decoded.")
        return np.asarray(cv2.cvtColor(image, cv2.COLOR_BGR2RGB), np.uint8)
