import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch

import jaywalk
from jaywalk.core.errors import InputError
from jaywalk.prediction.modeseq.decoder import Modes
from jaywalk.prediction.modeseq.design import Design
from jaywalk.training import fitting
from jaywalk.training.forecasting import argoverse, eth_ucy, losses
from jaywalk.training.forecasting.recipe import Recipe


def offset_modes(offsets):
    """For (G, K) sideways offsets from a true future at 0."""
    paths = torch.zeros(1, len(offsets), len(offsets[0]), 3, 2)
    paths[0, ..., 1] = torch.tensor(offsets)[..., None]
    return paths, losses.Targets(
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
@pytest.mark.slow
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


@pytest.mark.slow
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
    assert "should be an Argoverse 2 map" in cli("train", "predictor", "--data", "av2", "--out", "other")[2]


@pytest.mark.slow
def test_training_on_a_trackers_output_and_its_refusals(cli):
    command = ("train", "predictor", "kerb-wait", "--steps", 3, "--workers", 1)
    code, report, _ = cli(*command, "--drive", "surrogate=3", "--json")
    assert code == 0 and report["validation"]["windows"] > 10 and Path(report["weights"]).is_file()
    assert "too little data" in cli(*command, "--drive", "surrogate=1", "--out", "few")[2]
    assert "Did you mean 'paper'" in cli(*command, "--recipe", "papre")[2]
    Path("text.pt").write_text("no weights")
    with pytest.raises(InputError, match="train predictor"):
        jaywalk.run(stack="ideal", use={"prediction": {"use": "modeseq", "model": "text.pt"}})
