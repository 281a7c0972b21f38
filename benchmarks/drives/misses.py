"""Say why the `lidar` and `fusion` detectors miss actors on imported drives.

Each drive is played with `log`, and the detectors get one frame a second. As for recall, an actor counts while it is
visible and within 50 m. A miss has the first of the causes that applies.
"""

import argparse
from pathlib import Path

import numpy as np
import polars as pl

from jaywalk.core.world.kinds import KIND_NAMES, Kind
from jaywalk.core.world.lane_strips import covers, lane_strips
from jaywalk.core.world.road import CARRIAGEWAY
from jaywalk.loop.closed_loop import Loop
from jaywalk.loop.episodes import AgentDriver
from jaywalk.loop.matching import match_detections
from jaywalk.loop.pipeline import Pipeline
from jaywalk.metrics.samples import SCORED_RANGE
from jaywalk.perception.fusion import FusionDetector
from jaywalk.perception.lidar.cluster_shapes import SCENERY
from jaywalk.perception.lidar.detector import LidarDetector, find_objects
from jaywalk.scenarios.logical import LogicalScenario
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.sim.simulator import NO_ACTOR
from jaywalk.stack.instances import Instances
from jaywalk.stack.system import System

STEPS_APART, FEWEST_RETURNS = 10, 3


def lidar_cause(actor, loop, objects, owners):
    """Return why the LiDAR would miss an actor. `owners` is the actor behind each point of `objects.indices`."""
    states, road = loop.sim_step.truth.actor_states, loop.setup.road
    if states.kind[actor] == Kind.OBSTACLE:
        return "an obstacle, such as a cone"
    clusters = np.searchsorted(objects.starts, np.flatnonzero(owners == actor), "right") - 1
    returns = np.bincount(clusters, minlength=1)
    cluster = returns.argmax()
    if returns[cluster] < FEWEST_RETURNS:
        return "too few returns"
    others = owners[objects.starts[cluster] : objects.starts[cluster + 1]]
    if len(others := others[others != actor]) > 0.2 * returns[cluster]:
        return "one cluster with " + ("scenery" if (others == NO_ACTOR).mean() > 0.5 else "another actor")
    if objects.category[cluster] != SCENERY:
        return "refuted or taken by an image box"
    on_road = covers(lane_strips(road, *CARRIAGEWAY), *states.position[actor, :2])
    return "taken for scenery, " + ("on the carriageway" if on_road else "off the carriageway")


def rows_of(loop, detectors):
    """Yield a row for each scored actor and each false positive of each detector, at the loop's present step."""
    truth, objects = loop.sim_step.truth, find_objects(loop.context)
    owners = truth.point_actor_ids()[objects.indices]
    ranges = np.hypot(*(truth.actor_states.position[:, :2] - (truth.ego.x, truth.ego.y)).T)
    for name, detector in detectors.items():
        found = match_detections(detector.detect(loop.context), truth)
        yield from [{"detector": name, "step": truth.step, "result": "false positive"}] * int((found == NO_ACTOR).sum())
        for actor in np.flatnonzero(truth.visibility.visible & (ranges <= SCORED_RANGE)):
            yield {
                "detector": name,
                "step": truth.step,
                "result": "found" if actor in found else lidar_cause(actor, loop, objects, owners),
                "actor": loop.instance.actors[actor].name,
                "kind": KIND_NAMES[truth.actor_states.kind[actor]],
                "range": ranges[actor],
                "in_camera": bool(truth.visibility.in_camera[actor].any()),
            }


def played(folder, detectors):
    instance = LogicalScenario.load(folder / "scenario.yaml").case(0).instance
    stack, agent = System.of("ideal", agent="log").build("embedded")
    for loop in Loop(EmbeddedSimulator(), Pipeline(stack)).drive(instance, AgentDriver(agent)):
        if not loop.sim_step.truth.step:
            for detector in detectors.values():
                detector.reset(loop.setup)
        if loop.sim_step.truth.step % STEPS_APART == 0:
            yield from ({"drive": folder.name} | row for row in rows_of(loop, detectors))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drives", type=Path, nargs="+", help="folders that 'jaywalk import' wrote")
    parser.add_argument("--out", type=Path, help="a Parquet file for all rows")
    arguments = parser.parse_args()
    with Instances():
        detectors = {"lidar": LidarDetector(), "fusion": FusionDetector()}
        rows = [row for folder in arguments.drives for row in played(folder, detectors)]
    table = pl.DataFrame(rows, infer_schema_length=None)
    if arguments.out:
        table.write_parquet(arguments.out)
    is_false, is_found = pl.col("result") == "false positive", pl.col("result") == "found"
    is_road_user = pl.col("kind") != "obstacle"
    recalls = table.group_by("detector", source=pl.col("drive").str.extract("^([^-]*)")).agg(
        samples=(~is_false).sum(),
        recall=is_found.filter(~is_false).mean(),
        of_road_users=is_found.filter(is_road_user).mean(),
        of_those_in_camera=is_found.filter(is_road_user, "in_camera").mean(),
        false_positives_per_frame=is_false.sum() / pl.struct("drive", "step").n_unique(),
    )
    misses = table.filter(~is_false, ~is_found).group_by("detector", "result").agg(pl.len(), pl.median("range"))
    misses = misses.with_columns(share=pl.col("len") / pl.col("len").sum().over("detector"))
    with pl.Config(tbl_formatting="MARKDOWN", tbl_rows=-1, tbl_width_chars=200, fmt_str_lengths=50, float_precision=2):
        print(recalls.sort("detector", "source"), misses.sort("detector", "share", descending=[False, True]), sep="\n")


if __name__ == "__main__":
    main()
