"""Keeps third-party libraries from phoning home, in this process only. Call it before importing them."""

import os

from jaywalk.core.caches import cache_folder


def silence_openvino() -> None:
    """Turn OpenVINO's telemetry off."""
    os.environ["OPENVINO_TELEMETRY_OPTOUT"] = "1"


def silence_ultralytics() -> None:
    """Turn Ultralytics' analytics and package installs off, and keep it away from the user's settings file."""
    silence_openvino()
    os.environ.update(YOLO_OFFLINE="true", YOLO_AUTOINSTALL="false", YOLO_VERBOSE="false")
    os.environ["YOLO_CONFIG_DIR"] = str(cache_folder())
