import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given, settings, strategies as st

import jaywalk
from jaywalk.core.concatenation import stack_rows
from jaywalk.core.errors import InputError
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.loop.episodes import iterate_steps
from jaywalk.loop.stages.oracles import true_tracks
from jaywalk.metrics.forecasts import Outcomes, forecast_scores, hits, manoeuvres, mean_precisions
from jaywalk.prediction.histories import Histories
from jaywalk.prediction.modeseq.batches import NOBODY, batch_of
from jaywalk.prediction.modeseq.decoder import Modes
from jaywalk.prediction.modeseq.design import Design, Span
from jaywalk.prediction.modeseq.lanes import lane_map, nearest_lanes
from jaywalk.prediction.modeseq.network import Network
from jaywalk.prediction.modeseq.scenes import Agents, views_of
from jaywalk.prediction.modeseq.stage import ModeSeq
from jaywalk.prediction.resampling import resampling
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.training import fitting
from jaywalk.training.forecasting import argoverse, eth_ucy, losses
from jaywalk.training.forecasting.recipe import LIBRARY, Recipe
from jaywalk.training.forecasting.scoring import calibration_error

SPAN = Span(ago=(0, 0.2, 0.4, 0.8), ahead=(0.5, 1, 1.5))
SMALL = {"width": 16, "heads": 2, "encoder_layers": 2, "neighbours": 6, "lanes": 3}
LANES = [("driving", [(-30, 0), (0, 0), (30, 6)], 3.5), ("pavement", [(30, 9), (-30, 4)], 2.0)]


def network_of(**design):
    torch.manual_seed(0)
    return Network(Design(**SMALL | design), SPAN).eval()


def scene(count=5, seed=0):
    rng = np.random.default_rng(seed)
    position, velocity = (rng.normal(0, size, (count, 4, 2)) @ (1, 1j) for size in (5, 1.5))
    position[1, 2:], position[2, 1], velocity[3] = np.nan, np.nan, 0
    sizes, guess = rng.uniform(0.5, 4, (count, 2)), position[:, :1] + velocity[:, :1] * SPAN.ahead
    states = position, velocity, np.isfinite(position), rng.uniform(-3, 3, count), sizes, velocity[:, 1] / 3
    return Agents(np.zeros(count, np.int64), rng.integers(5, size=count), *states, sizes / 10, guess)


def forecast(network, agents, groups, turn=1, shift=0):
    """Paths in the world, and weights."""
    lines = [(kind, np.array(points) @ (1, 1j) * turn + shift, width) for kind, points, width in LANES]
    lanes = lane_map((kind, Polyline.through(np.column_stack([z.real, z.imag])), width) for kind, z, width in lines)
    views, groups = views_of(agents, lanes, network.design, SPAN), np.array(groups)
    futures = network.futures(views, groups)
    return views.origin[groups, None, None] + views.axis[groups, None, None] * futures.paths, futures.weights


@pytest.mark.parametrize("joint", [1, 2])
@pytest.mark.parametrize("decoding", ["parallel", "recurrent", "unordered"])
def test_within_a_layer_a_mode_depends_on_every_earlier_one_and_on_no_later_one(decoding, joint):
    network = network_of(decoding=decoding, joint=joint)
    batch = batch_of(views_of(scene(), lane_map(()), network.design, SPAN), np.arange(joint)[None], network.design)
    encoded = network.encoder(batch)
    slopes = torch.autograd.functional.jacobian(
        lambda modes: network.decoder.layers[0](modes, encoded, batch), torch.randn(joint, 5, 16)
    )
    depends = slopes.abs().sum(dim=(0, 2, 3, 5)) > 0
    assert depends.tolist() == (np.ones((5, 5)) if decoding == "unordered" else np.tri(5)).astype(bool).tolist()
    assert slopes[0, :, :, -1].abs().sum() > 0


@settings(max_examples=8)
@given(st.floats(-math.pi, math.pi), st.complex_numbers(max_magnitude=1e5), st.sampled_from([1, 3]))
def test_moving_and_turning_the_scene_moves_and_turns_the_forecast(angle, shift, joint):
    network, agents, turn = network_of(joint=joint), scene(), np.exp(1j * angle)
    moved = agents.replace(
        position=agents.position * turn + shift,
        velocity=agents.velocity * turn,
        accel=agents.accel * turn,
        guess=agents.guess * turn + shift,
        heading=agents.heading + angle,
    )
    groups = (np.arange(5)[:, None] + np.arange(joint)) % 5
    (paths, weights), (other, same) = forecast(network, agents, groups), forecast(network, moved, groups, turn, shift)
    assert np.abs(paths * turn + shift - other).max() < 1e-3 and same == pytest.approx(weights, abs=1e-4)


def test_the_order_of_agents_changes_nothing():
    network, agents, order = network_of(joint=3), scene(), np.array([3, 0, 4, 2, 1])
    paths, weights = forecast(network, agents, [[0, 1, 2]])
    shuffled, same = forecast(network, agents.select(order), [np.argsort(order)[[2, 0, 1]]])
    assert np.abs(paths[:, [2, 0, 1]] - shuffled).max() < 1e-4 and same == pytest.approx(weights, abs=1e-5)


def test_padding_changes_nothing():
    """Not empty places for neighbours, lanes or group members, nor unknown states, nor other scenes in the batch."""
    network, agents, roomy = network_of(joint=3), scene(), network_of(joint=3, neighbours=20, lanes=9)
    paths, weights = forecast(network, agents, [[0, 1]])
    spoiled = agents.replace(velocity=np.where(np.isnan(agents.position), 99, agents.velocity))
    crowded = stack_rows([spoiled, scene(9, seed=1).replace(scene=np.ones(9, np.int64))])
    padded, same = forecast(roomy, crowded, [[0, 1, NOBODY], [6, 7, 8]])
    assert np.abs(padded[0, :2] - paths[0]).max() < 1e-4 and same[0] == pytest.approx(weights[0], abs=1e-5)


def test_neighbours_and_the_map_do_change_the_forecast():
    network, agents = network_of(), scene()
    paths = forecast(network, agents, [[0]])[0]
    assert np.abs(forecast(network, agents.select(np.arange(3)), [[0]])[0] - paths).max() > 1e-3
    assert np.abs(forecast(network, agents, [[0]], shift=2j)[0] - paths).max() > 1e-3


@pytest.mark.parametrize("decoding", ["parallel", "recurrent"])
def test_more_modes_than_in_training_leave_the_first_ones_as_they_were(decoding):
    network = network_of(decoding=decoding, rearrange=False)
    batch = batch_of(views_of(scene(), lane_map(()), network.design, SPAN), np.array([[0]]), network.design)
    few, many = network(batch)[-1].paths, network(batch, 24)[-1].paths
    assert torch.allclose(many[:, :, :6], few, atol=1e-5) and len(many[0, 0, :, -1, 0].unique()) == 24


def test_the_next_layer_gets_the_modes_in_order_of_confidence():
    network, given = network_of().train(), []
    network.decoder.layers[1].register_forward_pre_hook(lambda _, arguments: given.append(arguments[0]))
    first = network(batch_of(views_of(scene(), lane_map(()), network.design, SPAN), np.array([[0]]), network.design))[0]
    logits = network.decoder.score_head(network.decoder.norm(given[0]))[..., 0]
    assert torch.allclose(logits, first.logits.sort(descending=True).values, atol=1e-6)


def test_the_nearest_point_of_each_lane():
    lanes = lane_map([("driving", Polyline.through([(0, y), (40, y)]), 3) for y in (5, -1, 90)])
    chosen, vectors = nearest_lanes(np.array([7 + 0j]), lanes, 3)
    assert chosen.tolist() == [[1, 0, -1]] and vectors[0] == pytest.approx(
        np.array([[-1j, 1, 0], [5j, 1, 0], [0] * 3]), abs=1e-9
    )


def test_a_history_keeps_its_gaps_and_times_are_resampled_linearly():
    histories = Histories((0, 0.1, 0.2), 0.1, 1)
    for ids, states in (([7, 3], [1, 10]), ([3], [20]), ([9, 7, 3], [5, 3, 30])):
        found = histories.add(np.array(ids), np.array(states, complex)[:, None])
    assert np.nan_to_num(found[..., 0].real).tolist() == [[5, 0, 0], [3, 0, 1], [30, 20, 10]]
    assert np.array([2, 6]) @ resampling(np.array([1, 2]), np.array([0.5, 1.5, 3])) == pytest.approx([1, 4, 10])


def offset_modes(offsets):
    """For (G, K) sideways offsets from a true future at 0."""
    paths = torch.zeros(1, len(offsets), len(offsets[0]), 3, 2)
    paths[0, ..., 1] = torch.tensor(offsets)[..., None]
    return paths, losses.Wanted(
        torch.zeros(1, len(offsets), 3, 2), torch.ones(1, len(offsets), 3) > 0, torch.ones(1, 1)
    )


@pytest.mark.parametrize(
    ("offsets", "assignment", "chosen"),
    [
        ([[2.0, 0.4, 0.1]], "earliest", 1),
        ([[2.0, 0.4, 0.1]], "nearest", 2),
        ([[2.0, 0.9, 0.7, 3.0]], "earliest", 2),
        ([[0.0, 0.3, 0.0], [2.0, 0.6, 0.0]], "earliest", 1),
    ],
)
def test_the_earliest_match_takes_all_and_else_the_nearest(offsets, assignment, chosen):
    assert losses.assign(*offset_modes(offsets), Recipe(match=0.5, assignment=assignment))[0].item() == chosen


def test_the_losses_agree_with_their_references():
    from torchvision.ops import sigmoid_focal_loss

    (paths, wanted), logits, positive = offset_modes([[2.0, 0.4, 0.1]]), torch.tensor([[1.0, 0, 2]]), torch.eye(3)[1:2]
    likelihood = torch.distributions.Laplace(paths[0, 0, 1], 0.3).log_prob(wanted.future[0, 0]).sum(dim=1).mean()
    modes = Modes(paths, torch.full_like(paths, 0.3), logits)
    assert losses.laplace_loss(modes, torch.tensor([1]), wanted, 0.0) == pytest.approx(-likelihood)
    assert losses.focal_loss(logits, positive > 0) == pytest.approx(sigmoid_focal_loss(logits, positive, -1).mean())
    # The third mode matches, so only the first is ranked against the chosen one.
    ranked = losses.ranking_loss(logits, positive > 0, torch.tensor([[False, True, True]]))
    assert ranked == pytest.approx(0.1 - 0.5 + 1 / (1 + math.exp(-1)))


def test_map_counts_a_second_hit_as_false_and_soft_map_does_not():
    hit, confidence = np.array([[True, True], [False, True]]), np.array([[0.9, 0.8], [0.7, 0.6]])
    assert mean_precisions(hit, confidence, np.array([1, 1])) == pytest.approx(((1 + 2 / 4) / 2, (1 + 2 / 3) / 2))
    assert mean_precisions(hit, confidence, np.array([0, 1])) == pytest.approx((0.75, 0.75))
    assert calibration_error(np.tile([0.75, 0.25], (4, 1)), np.array([0, 0, 0, 1])) == 0
    assert calibration_error(np.tile([0.75, 0.25], (4, 1)), np.array([0, 0, 1, 1])) == 0.25


def test_hits_manoeuvres_and_joint_scores_of_known_futures():
    future = np.array([[[11, 22, 33], [0, 0, 0]], [[10, 15 - 5j, 15 - 15j], [np.nan] * 3]], complex)
    offsets = np.array([[[1.9, 1.1j, 0], [0, 0, 2]], [[0.9, 1.9j, 1.1], [0, 0, 0]]])
    velocity = np.array([[11, 0], [11, 0]], complex)
    outcomes = Outcomes(
        future[:, :, None] + offsets[..., None], np.tile([3, 2, 1], (2, 1)), future, 0 * velocity, velocity, 3
    )
    assert hits(outcomes).tolist() == [[True, False, False], [True, True, False]]
    assert manoeuvres(outcomes).tolist() == [1, 5]
    found = forecast_scores(outcomes)
    assert (found["min_fde"], found["top1_ade"]) == pytest.approx(((0.55 + 0.9) / 2, (0.95 + 0.9) / 2))


def real(root, name):
    if not (folder := root.parent / "shared" / "data" / name).is_dir():
        pytest.skip(f"needs the {name} recordings")
    return folder


@pytest.mark.parametrize(
    ("left_out", "expected"),
    [
        ("eth", (181, 0.995, 2.234)),
        ("hotel", (1053, 0.323, 0.617)),
        ("univ", (24334, 0.524, 1.165)),
        ("zara1", (2253, 0.431, 0.960)),
        ("zara2", (5833, 0.326, 0.728)),
    ],
)
def test_constant_velocity_has_its_known_error_on_eth_ucy(root, left_out, expected):
    test = eth_ucy.eth_ucy_data(real(root, "eth-ucy"), left_out, Design(lanes=0)).test
    gaps = np.abs(test.views.guess - test.future)[test.scored]
    assert (len(gaps), gaps.mean(), gaps[:, -1].mean()) == pytest.approx(expected, abs=5e-4)


def write_walks(path, seed):
    """People who all turn by the same angle at every step, which constant velocity cannot follow."""
    rng, lines = np.random.default_rng(seed), []
    for person in range(60):
        steps = rng.uniform(0.3, 0.6) * np.exp(1j * (rng.uniform(0, 7) + 0.12 * rng.choice([-1, 1]) * np.arange(30)))
        lines += [
            f"{10 * (3 * person + n)}\t{person}\t{z.real:.3f}\t{z.imag:.3f}" for n, z in enumerate(steps.cumsum())
        ]
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(lines))


@pytest.mark.parametrize("joint", [1, 2])
def test_training_learns_a_bend_resumes_to_the_same_weights_and_drives(cli, monkeypatch, joint):
    for seed, name in enumerate(("square.txt", "Café walk.txt")):
        write_walks(Path("walks") / name, seed)
    design = {"width": 16, "modes": 3, "joint": joint, "dropout": 0.05}
    Path("quick.yaml").write_text(
        json.dumps({"extends": "crowds", "design": design, "steps": 120, "batch": 16, "rate": 0.03})
    )
    command = ("train", "predictor", "--data", "walks", "--leave-out", "café walk", "--recipe", "quick.yaml", "--json")
    code, report, _ = cli(*command, "--out", "whole")
    assert code == 0 and report["test"]["top1_ade"] < 0.7 * report["test"]["constant_velocity_ade"]

    def interrupted(peak, step, steps, rate=fitting.learning_rate):
        if step == 70:
            raise KeyboardInterrupt
        return rate(peak, step, steps)

    with monkeypatch.context() as patch:
        patch.setattr(fitting, "_CHECKPOINT_EVERY", 65)
        patch.setattr(fitting, "learning_rate", interrupted)
        assert cli(*command, "--out", "resumed")[0] != 0
    assert cli(*command, "--out", "resumed")[1]["test"] == report["test"]
    predictor = {"use": "modeseq", "model": report["weights"], "modes": 5}
    assert jaywalk.run("kerb-walkers", stack="ideal", use={"prediction": predictor}).errors.prediction.k == 5


def test_trajectory_files_as_people_save_them(tmp_path):
    write_walks(clean := tmp_path / "clean.txt", 0)
    lines = clean.read_text().splitlines()
    saved = "\ufeffFrame; Person; X; Y\r\n\r\n" + "\r\n".join(
        line.replace("\t", "; ") for line in lines[::-1] + lines[:1]
    )
    (tmp_path / "saved.csv").write_bytes(saved.encode())
    assert np.array_equal(eth_ucy.read_walks(tmp_path / "saved.csv"), eth_ucy.read_walks(clean))
    for text, cause in (("0 1 2 3\n0 1 5 5", "two places"), ("0 1 2 3\n1 1 2 3", "10 apart"), ("0 1 nan 3", "missing")):
        clean.write_text(text)
        with pytest.raises(InputError, match=cause):
            eth_ucy.read_walks(clean)


def test_an_argoverse_scenario_is_read_and_trained_on(root, cli):
    import polars as pl

    (path,) = argoverse.scenario_files(real(root, "argoverse2"))
    examples, table = argoverse.read_scenario(path, Design()), pl.read_parquet(path)
    end = table.filter(pl.col("object_category") == 3, pl.col("timestep") == 109).select("position_x", "position_y")
    ends = (examples.views.origin + examples.views.axis * examples.future[:, -1])[examples.scored]
    assert np.abs(ends - complex(*end.row(0))).min() < 1e-3
    assert examples.views.lane_traits[examples.scored, 0, :5].sum(axis=1).tolist() == [1] * len(ends)
    for part in ("train", "val"):
        shutil.copytree(path.parent, f"av2/{part}/one")
    code, report, _ = cli("train", "predictor", "--data", "av2", "--steps", 3, "--json")
    assert code == 0 and report["validation"]["windows"] == len(ends)
    next(Path("av2/val/one").glob("*.json")).unlink()
    assert "with its map" in cli("train", "predictor", "--data", "av2", "--out", "other")[2]


def test_training_on_a_trackers_output_and_its_refusals(cli):
    command = ("train", "predictor", "kerb-wait", "--steps", 3, "--workers", 1)
    code, report, _ = cli(*command, "--drive", "surrogate=3", "--json")
    assert code == 0 and report["validation"]["windows"] > 10 and Path(report["weights"]).is_file()
    assert "too little data" in cli(*command, "--drive", "surrogate=1", "--out", "few")[2]
    assert "Did you mean 'paper'" in cli(*command, "--recipe", "papre")[2]
    Path("text.pt").write_text("no weights")
    with pytest.raises(InputError, match="train predictor"):
        jaywalk.run(stack="ideal", use={"prediction": {"use": "modeseq", "model": "text.pt"}})


def test_every_recipe_builds_and_the_papers_has_its_size():
    networks = {name: Network(Recipe.load(name).design, SPAN).eval() for name in LIBRARY.names()}
    assert (len(networks["paper"].decoder.layers), networks["paper"].design.width) == (6, 128)
    assert all(forecast(network, scene(), [[0]])[1].sum() == pytest.approx(1) for network in networks.values())


def test_the_bundled_network_beats_a_straight_line_and_no_forecast_depends_on_later_frames():
    errors = jaywalk.run(
        "urban/lead-brakes", seed=9001, stack="surrogate", use={"prediction": "modeseq"}
    ).errors.prediction
    assert errors.k == 6 and errors.min_ade < errors.top1_ade < errors.constant_velocity_ade
    assert 0 < errors.map <= errors.soft_map <= 1
    short, long = (
        jaywalk.run(
            {"extends": "kerb-walkers", "duration": seconds}, stack="surrogate", use={"prediction": "modeseq"}
        ).episode.recording.perception.forecasts.paths
        for seconds in (1, 2)
    )
    assert len(short) and np.array_equal(short, long[: len(short)])


def test_the_twin_forecasts_many_moments_at_once_as_the_stage_does_one_by_one():
    run = jaywalk.run({"extends": "busy-street", "duration": 3}, stack="ideal", use={"prediction": "modeseq"})
    stage, singly = ModeSeq(), []
    stage.reset(run.episode.recording.setup)
    for loop in iterate_steps(run.episode.spec, EmbeddedSimulator()):
        singly.append(stage.predict(true_tracks(loop.sim_step.truth), loop.context))
    batched, singly = run.episode.recording.perception.true_forecasts, stack_rows(singly)
    assert len(batched) > 500
    for column in ("paths", "weights", "spread"):
        assert np.isclose(getattr(batched, column), getattr(singly, column), atol=1e-3).mean() > 0.999
