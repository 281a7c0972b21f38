"""Turn a recorded drive into a scenario."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from jaywalk.core.errors import InputError, counted
from jaywalk.core.spreadsheets import write_csv
from jaywalk.experiments.near_misses import SUITE
from jaywalk.logs.importing import (
    CLIPS_FILE,
    ERROR_MODEL_FILE,
    SCENARIO_FILE,
    clips_of,
    reversing_notes,
    tables_of,
    write_scenario,
)
from jaywalk.results.folders import new_folder, require_free
from jaywalk.results.manifests import write_result
from jaywalk.scenarios.conditions import EGO
from jaywalk.scenarios.drives.encounters import describe_actors
from jaywalk.scenarios.drives.operating_point import score_notes
from jaywalk.scenarios.drives.parameters import ACTORS_FILE, short_id
from jaywalk.scenarios.drives.record import DriveRecord

_NEAREST = 5


@dataclass(frozen=True)
class Imported:
    """What `import_log` wrote."""

    out: Path
    name: str
    log_format: str
    seconds: float
    actors: dict[str, int]
    """The number of actors of each kind."""
    has_map: bool
    """Whether the road comes from the log's map. Otherwise it is inferred from where people drove and walked."""
    has_detections: bool
    clips: int
    """How many episodes cover the drive. If there are several, `scenario` plays the first, and clips.yaml lists all."""
    near_misses: int
    notes: tuple[str, ...]
    skipped: dict[str, int]
    """The number of the log's rows that were left out, by reason."""
    nearest: list[dict[str, Any]]
    """The first rows of actors.csv, with ids as short as `set` takes them."""

    @property
    def scenario(self) -> Path:
        """The scenario file, which `run` and every other function takes."""
        return self.out / SCENARIO_FILE

    @property
    def suite(self) -> Path | None:
        """The suite of near misses, if there are any."""
        return self.out / SUITE if self.near_misses else None

    @property
    def clip_suite(self) -> Path | None:
        """The suite that covers a drive which one episode cannot play."""
        return self.out / CLIPS_FILE if self.clips > 1 else None

    def as_json(self) -> dict[str, Any]:
        """Return what `jaywalk import --json` prints."""
        return asdict(self) | {"out": str(self.out)}


def import_log(
    log: str | Path,
    out: str | Path,
    *,
    sequence: str | None = None,
    detections: str | Path | None = None,
    poses: str | Path | None = None,
    scores: str | None = None,
    ego: str | int | None = None,
    rate: float | None = None,
    labels: str | Path | None = None,
    topics: str | Sequence[str] = (),
    near_misses: int = 0,
    seed: int = 0,
) -> Imported:
    """Write a recorded drive as a scenario, which plays its traffic in closed loop.

    Args:
        log: A KITTI tracking folder, an Argoverse 2 log or scenario, a ScenarioNet file, a ROS 2 bag, or a table.
        out: A new or empty folder, for scenario.yaml and its tables.
        sequence: The drive to take, if the log holds several.
        detections: What the log's detector reported, for the stack `recorded`.
        poses: The ego's poses for a KITTI drive, if they are not in the folder's oxts/ or poses*/, or for a table.
        scores: How to read the scores of the detections, as in `track`.
        ego: The ego's id in a table, unless its id or its class is a word such as `ego`.
        rate: The frames a second of a table that counts frames.
        labels: A bag or a table with the true objects, in place of a bag's own tracks.
        topics: The topics to take, where a bag has several of one type.
        near_misses: How many hazards to make from the drive, as suite.yaml.
        seed: Another number gives other near misses.
    """
    from jaywalk.logs.readers import read_drive
    from jaywalk.logs.readers.finding import chosen
    from jaywalk.logs.readers.options import LogOptions

    if near_misses < 0:
        raise InputError(f"the number of near misses cannot be {near_misses}.")
    require_free(folder := Path(out).expanduser())
    drive = chosen(log := Path(log).expanduser(), sequence)
    record, others = read_drive(drive, detections, poses, scores, LogOptions.of(ego, rate, labels, topics)), []
    if near_misses and detections:
        from jaywalk.training.errors.from_logs import other_drives

        # An added walker has only modelled errors, and this drive may show the detector nobody on foot.
        others = list(other_drives(log, drive, Path(detections).expanduser(), poses, scores))
    return import_record(record, folder, near_misses, seed, others)


def import_record(
    record: DriveRecord, out: Path, near_misses: int = 0, seed: int = 0, others: Sequence[pl.DataFrame] = ()
) -> Imported:
    """Do what `import_log` does, for a drive that is already read. `others` are more tables of the same detector."""
    if others:
        note = f"The model of the detector is fitted to this drive and {counted(len(others), 'other')}."
        record = replace(record, notes=(*record.notes, note))
    tables = tables_of(record)
    if "detections" in tables:
        record = replace(record, notes=(*record.notes, *score_notes(tables["detections"])))
    motion, clips = tables["objects"], clips_of(tables["objects"])
    record = replace(record, notes=(*record.notes, *reversing_notes(motion)))
    kinds = (
        motion.filter(motion["id"] != EGO).unique("id")["kind"].value_counts().sort("count", "kind", descending=True)
    )
    actors = describe_actors(motion)
    with new_folder(out) as folder:
        write_result(folder, "import", {}, tables=tables)
        if "detections" in tables:
            from jaywalk.training.errors.recorded import fit_to_tables

            (folder / ERROR_MODEL_FILE).write_bytes(fit_to_tables([tables["detections"], *others]).as_bytes())
        write_scenario(record, tables, clips, folder)
        write_csv(actors, folder / ACTORS_FILE)
        made = 0
        if near_misses:
            from jaywalk.experiments.near_misses.suite import write_suite

            made = write_suite(folder, near_misses, seed)
        imported = Imported(
            out,
            record.name,
            record.format,
            float(motion["time"].to_numpy().max()),
            dict(kinds.iter_rows()),
            record.map is not None,
            "detections" in tables,
            len(clips),
            made,
            record.notes,
            dict(record.skips),
            [row | {"id": short_id(row["id"], actors["id"].to_list())} for row in actors.head(_NEAREST).to_dicts()],
        )
        write_result(folder, "import", imported.as_json())
    return imported
