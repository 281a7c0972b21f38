"""`jaywalk import`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from jaywalk.cli import options
from jaywalk.cli.default_folders import reserve_folder
from jaywalk.cli.logs import BagLabels, EgoId, Poses, Rate, Scores, Topics
from jaywalk.cli.output import at_work, print_json, say
from jaywalk.core.errors import counted


def import_drive(
    log: Annotated[Path, Argument(help="KITTI tracking, Argoverse 2, ScenarioNet, a ROS 2 bag, or a table.")],
    sequence: Annotated[str | None, Option(metavar="NAME", help="The drive to take, if the log holds several.")] = None,
    detections: Annotated[Path | None, Option(metavar="PATH", help="What the log's detector reported.")] = None,
    poses: Poses = None,
    scores: Scores = None,
    ego: EgoId = None,
    rate: Rate = None,
    labels: BagLabels = None,
    topic: Topics = None,
    near_misses: Annotated[int, Option(metavar="N", min=0, help="Also make a suite of up to N hazards.")] = 0,
    seed: Annotated[int, Option(metavar="N", min=0, help="Another number gives other near misses.")] = 0,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Turn a recorded drive into a scenario."""
    from jaywalk.api.imports import import_log
    from jaywalk.report.logs import skip_lines

    out = out or reserve_folder(Path("runs"), f"drive-{sequence or log.stem}")
    with at_work():
        found = import_log(
            log,
            out,
            sequence=sequence,
            detections=detections,
            poses=poses,
            scores=scores,
            ego=ego,
            rate=rate,
            labels=labels,
            topics=topic or (),
            near_misses=near_misses,
            seed=seed,
        )
    if as_json:
        print_json(found.as_json())
        return
    actors = ", ".join(f"{count} {kind}" for kind, count in found.actors.items()) or "none"
    road = "comes from its map" if found.has_map else "is inferred from where people drove and walked"
    say(f"Imported {found.name} ({found.log_format}, {found.seconds:g} s). Actors: {actors}. The road {road}.")
    for line in (*found.notes, *skip_lines(found.skipped)):
        say(line, "bold")
    say(f"To play it: jaywalk run {shlex.quote(str(found.scenario))} --agent log")
    if found.nearest:
        say("Actors near the ego, of those in actors.csv:")
        for actor in found.nearest:
            delay = actor["delay_to_meet"]
            meets = "" if delay is None else f"; it crosses the route, and meets the ego with a delay of {delay:g} s"
            say(f"  {actor['id']} ({actor['kind']}): {actor['closest']:g} m at {actor['closest_time']:g} s{meets}")
        first = found.nearest[0]
        change = f"delay={first['delay_to_meet'] or -1:g}" if first["moves"] else "left=1"
        setting = shlex.quote(f"{first['id']}.{change}")
        say(f"To ask what if: jaywalk run {shlex.quote(str(found.scenario))} --set {setting}")
    if found.clip_suite:
        clips = f"One episode cannot play all of it, so scenario.yaml is the first of {found.clips} clips."
        say(f"{clips} To play all: jaywalk study {shlex.quote(str(found.clip_suite))} --agent log", "bold")
    if found.suite:
        say(f"To run its {counted(found.near_misses, 'hazard')}: jaywalk study {shlex.quote(str(found.suite))}")
