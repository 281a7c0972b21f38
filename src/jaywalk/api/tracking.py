"""Track a file of detections, and score the tracks."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from jaywalk.core.errors import InputError, unknown
from jaywalk.logs.kitti_tracking import bundled_tuning, track_kitti
from jaywalk.logs.scoring import KITTI_CLASSES, score_kitti, score_mot
from jaywalk.logs.tracking import track_mot
from jaywalk.metrics.mot import Tally
from jaywalk.results.folders import new_folder, require_free
from jaywalk.sim.logs import kitti_files, mot_files
from jaywalk.sim.logs.images import ImageFolder
from jaywalk.sim.logs.kitti_scores import READINGS, reading_of, with_chances
from jaywalk.sim.logs.text_tables import MAX_FRAME, Skips
from jaywalk.stack.components import ComponentSpec
from jaywalk.stack.config import check_stages

_USUAL_TRACKERS = {"kitti": "pc3t", "mot": "deepsort"}


@dataclass(frozen=True)
class Tracked:
    format: str
    tracker: str
    frames: int
    track_seconds: float
    """In the tracker alone."""
    sequences: dict[str, str]
    """Each one's result, as its file's text."""
    scores: dict[str, dict[str, dict[str, Any]]]
    """By class, and then by sequence and for `all`."""
    skipped: dict[str, int]
    notes: list[str]
    out: Path | None = None

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"sequences": list(self.sequences), "out": self.out and str(self.out)}


class _Done(NamedTuple):
    name: str
    text: str
    frames: int
    seconds: float
    tallies: dict[str, Tally]


def _beside(detections: Path, name: str) -> Path | None:
    return next((folder / name for folder in detections.resolve().parents[:3] if (folder / name).is_dir()), None)


class _Kitti(NamedTuple):
    calib: Path | None
    poses: Path | None
    labels: Path | None
    scores: str | None
    reshape: bool


def _kitti(path: Path, given: _Kitti, tracker: ComponentSpec, skips: Skips, notes: list[str]) -> Iterator[_Done]:
    sequences, (calib, poses, labels, scores, reshape) = kitti_files.find_sequences(path), given
    if (calib := calib or _beside(path, "calib")) is None:
        raise InputError("KITTI detections need their calibration. Give --calib, a folder with SEQUENCE.txt for each.")
    if len(sequences) > 1 and any(each and each.is_file() for each in (poses, labels)):
        raise InputError(f"{path} holds {len(sequences)} sequences, so --poses and --labels must be folders.")
    read = {name: kitti_files.read_objects(files, skips) for name, files in sequences.items()}
    notes.append(READINGS[reading := reading_of(list(read.values()), scores)])
    detected = [kind for kind, (own, _) in KITTI_CLASSES.items() if any(own in each.type for each in read.values())]
    if not poses:
        notes.append("Without --poses the ego's own motion is unknown, and tracks break more often.")
    for name, scored in read.items():
        calibration = kitti_files.Calibration(kitti_files.file_of(name, calib, "calibration"))
        found = with_chances(scored, reading)
        way = kitti_files.poses_of(name, poses, calibration, int(found.frame.max(initial=-1)) + 1)
        tracks, seconds = track_kitti(
            found, calibration.projection, way, bool(poses), tracker, reshape, bundled_tuning()
        )
        tallies = {}
        if labels:
            truth = kitti_files.read_objects([kitti_files.file_of(name, labels, "label file")], skips)
            tallies = {kind: score_kitti(truth, tracks, kind) for kind in detected}
        yield _Done(name, tracks.as_text(scores=True), len(way), seconds, tallies)


def _mot(
    path: Path, labels: Path | None, tracker: ComponentSpec, rate: float | None, images: bool, skips: Skips
) -> Iterator[_Done]:
    sequences = mot_files.find_sequences(path)
    for each in sequences:
        found, (stated_rate, length) = mot_files.read_boxes(each.detections, skips), each.info()
        count, own_rate = max(int(found.frame.max(initial=0)) + 1, min(length, MAX_FRAME)), rate or stated_rate
        if not 0.1 <= own_rate <= 1000:
            raise InputError(f"{each.name}: a frame rate is 0.1 to 1000, not {own_rate}.")
        pictures = ImageFolder((each.folder or path) / "img1") if images else None
        if pictures and len(pictures) < count:
            raise InputError(f"{each.name} has {len(pictures)} images for {count} frames. Leave --images out.")
        tracks, seconds = track_mot(found, count, own_rate, tracker, pictures.read if pictures else None)
        places = [each.folder / "gt/gt.txt"] if each.folder else []
        if labels:
            places = [labels / each.name / "gt/gt.txt", labels / f"{each.name}.txt", *[labels] * (len(sequences) == 1)]
        if not (file := next((place for place in places if place.is_file()), None)) and labels:
            raise InputError(f"there are no labels for {each.name}: looked for {places[0]} and {places[1]}.")
        tallies = {"Pedestrian": score_mot(mot_files.read_boxes(file, skips), tracks, each.name)} if file else {}
        yield _Done(each.name, tracks.as_text(), count, seconds, tallies)


def _scores(done: list[_Done]) -> dict[str, dict[str, dict[str, Any]]]:
    scores = {}
    for kind in dict.fromkeys(kind for each in done for kind in each.tallies):
        tallies = {each.name: each.tallies[kind] for each in done if kind in each.tallies}
        scores[kind] = {name: t.scores() for name, t in (tallies | {"all": Tally.pooled(tallies.values())}).items()}
    return scores


def track(
    detections: str | Path,
    format: str,
    *,
    calib: str | Path | None = None,
    poses: str | Path | None = None,
    labels: str | Path | None = None,
    use: Mapping[str, Any] | None = None,
    scores: str | None = None,
    reshape: bool = True,
    rate: float | None = None,
    images: bool = False,
    out: str | Path | None = None,
) -> Tracked:
    """Track the detections in a file or a folder, online.

    Args:
        format: `kitti` or `mot`.
        calib: With `poses` and `labels`, a folder with a file for each sequence, or the one file.
        use: Another tracker, as `{"tracking": ...}`.
        scores: For KITTI, `chance`, `logit` or `saturated`; by default told from their values.
        reshape: For KITTI, whether to smooth the image boxes and narrow people's.
        rate: For MOT, frames a second; by default as seqinfo.ini says, or 30.
        images: For MOT, whether the tracker gets the images in img1/.
        out: A new or empty folder for SEQUENCE.txt. Without it nothing is written.
    """
    if (format := format.lower()) not in _USUAL_TRACKERS:
        raise unknown("format", format, _USUAL_TRACKERS)
    check_stages(use or (), ("tracking",))
    tracker, skips = (
        ComponentSpec.choose("tracking", next(iter((use or {}).values()), _USUAL_TRACKERS[format])),
        Counter[str](),
    )
    if tracker.is_oracle:
        raise InputError("the tracking oracle needs the truth. Use 'jaywalk replay' with --repair tracking.")
    if out is not None:
        require_free(Path(out))
    path = Path(detections).expanduser()
    calib_path, pose_path, label_path = (Path(each).expanduser() if each else None for each in (calib, poses, labels))
    notes: list[str] = []
    if format == "kitti":
        done = list(_kitti(path, _Kitti(calib_path, pose_path, label_path, scores, reshape), tracker, skips, notes))
    else:
        done = list(_mot(path, label_path, tracker, rate, images, skips))
    frames, seconds = sum(each.frames for each in done), sum(each.seconds for each in done)
    result = Tracked(
        format, tracker.name, frames, seconds, {d.name: d.text for d in done}, _scores(done), dict(skips), notes
    )
    if out is None:
        return result
    with new_folder(Path(out)) as scratch:
        for name, text in result.sequences.items():
            (scratch / f"{name}.txt").write_text(text, encoding="utf-8")
    return replace(result, out=Path(out))
