import math

import numpy as np
import pytest
import torch
from hypothesis import given, settings, strategies as st

import jaywalk
from jaywalk.core.concatenation import stack_rows
from jaywalk.core.geometry.polyline import Polyline
from jaywalk.loop.episodes import iterate_steps
from jaywalk.loop.oracles.tracking import true_tracks
from jaywalk.prediction.modeseq.batches import NO_AGENT, batch_of
from jaywalk.prediction.modeseq.design import Design, Span
from jaywalk.prediction.modeseq.lanes import lane_map, nearest_lanes
from jaywalk.prediction.modeseq.network import Network
from jaywalk.prediction.modeseq.scenes import Agents, views_of
from jaywalk.prediction.modeseq.stage import ModeSeq
from jaywalk.sim.embedded.simulator import EmbeddedSimulator
from jaywalk.training.forecasting.recipe import LIBRARY, Recipe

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
    padded, same = forecast(roomy, crowded, [[0, 1, NO_AGENT], [6, 7, 8]])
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
