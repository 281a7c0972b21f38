"""`jaywalk track`, `jaywalk replay` and `jaywalk export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from jaywalk.cli import options
from jaywalk.cli.default_folders import reserve_folder
from jaywalk.cli.options import pairs
from jaywalk.cli.output import at_work, print_json, print_tables, say, say_where
from jaywalk.core.errors import counted

Poses = Annotated[Path | None, Option("--poses", metavar="DIR", help="KITTI's oxts files, or pose matrices.")]
Scores = Annotated[str | None, Option("--scores", metavar="chance|logit|saturated", help="How to read the scores.")]
EgoId = Annotated[str | None, Option(metavar="ID", help="The ego's id in a table. [default: ego or AV]")]
BagLabels = Annotated[Path | None, Option(metavar="PATH", help="Labels in place of a bag's own tracks.")]
Topics = Annotated[list[str] | None, Option(metavar="NAME", help="Which of a bag's like topics to take.")]
Rate = Annotated[float | None, Option("--rate", metavar="HZ", help="Frames a second, if the files do not say.")]


def track(
    detections: Annotated[Path, Argument(help="A file of detections, or a folder.")],
    format: Annotated[str, Option(metavar="kitti|mot", help="The format of the files that are read and written.")],
    calib: Annotated[Path | None, Option(metavar="DIR", help="KITTI's calibration files.")] = None,
    poses: Poses = None,
    scores: Scores = None,
    labels: Annotated[Path | None, Option(metavar="DIR", help="The ground truth. [default: MOT's gt/gt.txt]")] = None,
    use: Annotated[
        list[str] | None,
        Option(metavar="tracking=NAME|FILE", help="The tracker. [default: pc3t for kitti, deepsort for mot]"),
    ] = None,
    no_reshape: Annotated[bool, Option("--no-reshape", help="Keep KITTI detections' own image boxes.")] = False,
    rate: Rate = None,
    images: Annotated[bool, Option("--images", help="Give the tracker MOT's img1/, for appearance.")] = False,
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Track recorded detections online, and score them if there are labels."""
    from jaywalk.api import tracking
    from jaywalk.report.logs import skip_lines, tracking_tables

    out = out or reserve_folder(Path("runs"), f"track-{detections.stem}")
    with at_work():
        found = tracking.track(
            detections,
            format,
            calib=calib,
            poses=poses,
            scores=scores,
            labels=labels,
            use=pairs("--use", use),
            reshape=not no_reshape,
            rate=rate,
            images=images,
            out=out,
        )
    if as_json:
        print_json(found.as_json())
        return
    say(
        f"{found.tracker} tracked {found.frames} frames of {counted(len(found.sequences), 'sequence')} "
        f"in {found.track_seconds:.2f} s."
    )
    for line in (*found.notes, *skip_lines(found.skipped)):
        say(line, "bold")
    print_tables(tracking_tables(found.scores))
    say_where(out)


def replay(
    log: Annotated[Path, Argument(help="Any log that import reads, a folder of images, or a video.")],
    sequence: Annotated[str | None, Option(metavar="NAME", help="The drive to take, if there are several.")] = None,
    detections: Annotated[Path | None, Option(metavar="PATH", help="Detections, in place of a detector.")] = None,
    poses: Poses = None,
    scores: Scores = None,
    rate: Rate = None,
    ego: EgoId = None,
    labels: BagLabels = None,
    topic: Topics = None,
    stack: Annotated[
        str | None, Option(metavar="NAME|FILE", help="The perception stack. [default: LiDAR clusters, or else YOLO]")
    ] = None,
    use: options.Uses = None,
    fault: options.FaultOption = None,
    repair: options.Repairs = None,
    out: options.Out = None,
    no_report: options.NoReport = False,
    as_json: options.Json = False,
) -> None:
    """Run a stack over a recording, and measure each stage's error where there are labels."""
    from jaywalk.api.replays import LogFiles, replay_log
    from jaywalk.experiments.execution import Execution
    from jaywalk.logs.readers.options import LogOptions
    from jaywalk.report.logs import replay_headline, replay_setting, replay_tables, skip_lines

    out = out or reserve_folder(Path("runs"), f"replay-{sequence or log.stem}")
    files, system = (
        LogFiles(log, sequence, detections, scores, poses, LogOptions.of(ego, rate, labels, topic or ())),
        options.system(stack, use, None, fault, repair),
    )
    with at_work():
        found = replay_log(files, system, Execution.of(out=out, report=not no_report))
    if as_json:
        print_json(found.as_json())
        return
    say("\n".join([replay_setting(found), *found.episode.recording.instance.scenario.notes]), "dim")
    say("\n".join([replay_headline(found), *skip_lines(found.skipped)]), "bold")
    print_tables(replay_tables(found)[:2])
    say_where(out)


def export(
    targets: options.Targets,
    format: Annotated[str, Option(metavar="kitti|yolo|table", help="KITTI tracking, Ultralytics' YOLO, or CSV.")],
    seeds: options.Seeds = 5,
    seed: options.Seed = 0,
    settings: options.SettingLists = None,
    stack: Annotated[str, Option(metavar="NAME|FILE", help="The stack, whose sensors are recorded.")] = "ideal",
    agent: options.AgentName = "planner",
    sim: options.Sim = "embedded",
    out: options.Out = None,
    as_json: options.Json = False,
) -> None:
    """Write simulated episodes as a labelled data set."""
    from jaywalk.api.exports import export_episodes
    from jaywalk.experiments.execution import Execution
    from jaywalk.experiments.selection import Selection

    out = out or reserve_folder(Path("runs"), f"{format}-{Path(targets[0]).stem}")
    selection = Selection.of(targets, options.lists("--set", settings), seed, seeds)
    system, execution = options.system(stack, None, agent), Execution.of(sim, progress=True, out=out)
    with at_work():
        sequences = export_episodes(selection, system, execution, format)
    frames = sum(each["frames"] for each in sequences)
    if as_json:
        print_json({"frames": frames, "sequences": sequences, "out": str(out)})
    else:
        say(f"Wrote {frames} frames of {counted(len(sequences), 'episode')}.")
        say_where(out)
