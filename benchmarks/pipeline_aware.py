"""Measure how much forecast error tracking adds, and how much of it training on tracks removes.

Every predictor gets the same tracks, and is scored 2 s ahead on the same windows. `--true-model` names the output of
`jaywalk train predictor --true-histories`.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from closed_loop import plan_of
from real_data.pedestrians import DT, FRAME_RATES, recorded

import jaywalk
from jaywalk.core.concatenation import stack_forecasts
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.core.records import Context, Ego, Setup, Tracks
from jaywalk.core.world.kinds import CATEGORY_SIZE, Category
from jaywalk.core.world.rig import Rig, Vehicle
from jaywalk.core.world.road import Road, Route
from jaywalk.loop.episodes import play
from jaywalk.metrics.samples import forecast_errors, join_truth
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.stack.components import ComponentSpec


def forecasts_from(predictor, recording, tracks_at):
    stage = ComponentSpec.choose("prediction", predictor).build()
    stage.reset(recording.setup)
    contexts = (
        Context(time, Ego(*ego), None, recording.setup)
        for time, ego in zip(recording.times, recording.ego, strict=True)
    )
    return stack_forecasts(
        [stage.predict(tracks, context) for tracks, context in zip(tracks_at, contexts, strict=True)]
    )


class RecordingPredictor:
    """Forecast as `kinematic` does, and record the input of both copies: one gets tracks, and one ground truth."""

    inputs = []  # noqa: RUF012

    def reset(self, setup):
        self.stage, self.tracks = ComponentSpec.choose("prediction", "kinematic").build(), []
        self.stage.reset(setup)
        RecordingPredictor.inputs = [*RecordingPredictor.inputs[-1:], self.tracks]

    def predict(self, tracks, context):
        self.tracks.append(tracks)
        return self.stage.predict(tracks, context)


def add_errors(found, recording, predictors):
    for name, predictor in predictors.items():
        tracked, true = (forecasts_from(predictor, recording, tracks) for tracks in RecordingPredictor.inputs)
        samples = join_truth(recording, replace(recording.perception, forecasts=tracked, true_forecasts=true)).samples
        scored = samples.select(samples.manoeuvre >= 0)
        found[name].append(np.column_stack([scored.from_truth[:, :4], scored.from_tracks[:, :4], scored.category]))


def show(title, found):
    for group, wanted in (("everyone", list(Category)), ("pedestrians", [Category.PEDESTRIAN])):
        tables = {name: np.concatenate(parts) for name, parts in found.items()}
        means = {name: table[np.isin(table[:, 8], wanted), :8].mean(axis=0) for name, table in tables.items()}
        print(f"{title}, {group}, {np.isin(tables['aware'][:, 8], wanted).sum():,} windows: ADE, FDE, minADE, minFDE")
        for name, mean in means.items():
            print(f"  {name:18} from ground truth {mean[:4].round(3)}, from tracks {mean[4:].round(3)}")
        added = means["true"][4:] - means["true"][:4]
        print(
            f"  share of the added error removed: {((means['true'][4:] - means['aware'][4:]) / added).round(2)}",
            flush=True,
        )


def simulated(predictors, seeds):
    plan = plan_of(
        ["urban/test", "nuisance"], "test", seeds, {"extends": "fusion", "prediction": "kinematic"}, "planner"
    )
    found = defaultdict(list)
    for spec in map(plan.spec, range(len(plan))):
        stack = replace(
            spec.stack,
            components=spec.stack.components | {"prediction": ComponentSpec.choose("prediction", RecordingPredictor)},
        )
        add_errors(found, play(replace(spec, stack=stack), EmbeddedSimulator()).recording, predictors)
    show("Simulated", found)


def kitti(predictors, folder):
    found = defaultdict(list)
    for labels in sorted((folder / "label_02").glob("*.txt")):
        run = jaywalk.replay(
            folder, sequence=labels.stem, detections=folder / "det_pointrcnn", use={"prediction": RecordingPredictor}
        )
        add_errors(found, run.episode.recording, predictors)
    show("KITTI", found)


def vci_errors(predictor, people, vehicles):
    """Score one clip, with its first vehicle as the ego. There is no map, and velocities span the last 0.2 s."""
    stage, errors, everyone = (
        ComponentSpec.choose("prediction", predictor).build(),
        [],
        np.concatenate([people, vehicles]),
    )
    velocity = np.pad(everyone[:, 2:] - everyone[:, :-2], ((0, 0), (2, 0), (0, 0)), constant_values=np.nan) / (2 * DT)
    category, ego = np.where(np.arange(len(everyone)) < len(people), Category.PEDESTRIAN, Category.CAR), len(people)
    stage.reset(setup := Setup(Rig.of(), Vehicle(), Road(()), Route(Polyline.through([(0, 0), (1, 0)]), 0, 1, 1)))
    heading = np.arctan2(velocity[..., 1], velocity[..., 0])
    for step in np.flatnonzero(np.isfinite(heading[ego, :-20])):
        rows = np.flatnonzero(np.isfinite(heading[:, step]) & (np.arange(len(everyone)) != ego))
        state = everyone[rows, step], velocity[rows, step], CATEGORY_SIZE[category[rows]], heading[rows, step]
        car = Ego(*everyone[ego, step], heading[ego, step], np.hypot(*velocity[ego, step]))
        forecasts = stage.predict(Tracks(rows, category[rows], *state), Context(step * DT, car, None, setup))
        errors.append(forecast_errors(forecasts, everyone[rows, step + 2 : step + 21 : 2])[rows < ego, :4])
    return errors


def vci(predictors, data):
    for source in FRAME_RATES:
        for name, predictor in predictors.items():
            table = np.concatenate([part for clip in recorded(data / source) for part in vci_errors(predictor, *clip)])
            table = table[np.isfinite(table).all(axis=1)]
            print(f"{source}, {len(table):,} windows, {name:18} {table.mean(axis=0).round(3)}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--true-model", default=str(Path(__file__).parent / "weights" / "modeseq-true-histories.pt"))
    parser.add_argument("--data", type=Path, help="A folder with kitti-tracking, vci-citr and vci-dut.")
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_args()
    chosen = {
        "constant velocity": "constant-velocity",
        "true": {"use": "modeseq", "model": arguments.true_model},
        "aware": "modeseq",
    }
    simulated(chosen, arguments.seeds)
    if arguments.data:
        kitti(chosen, arguments.data / "kitti-tracking")
        vci(chosen, arguments.data)
