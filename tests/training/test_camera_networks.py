import pytest

import jaywalk
from jaywalk import Category
from jaywalk.training.multiverse import trainer

pytestmark = pytest.mark.slow

ACTORS = {
    "adult": {"kind": "adult", "at": {"s": 7, "d": -1}},
    "child": {"kind": "child", "at": {"s": 12, "d": 1}},
    "car": {"kind": "car", "at": {"s": 16, "d": 4}},
}


@pytest.mark.parametrize(
    ("model", "stage", "name"),
    [
        ("distance", "localization", "cdr"),
        ("depth", "localization", "depth"),
        ("multiverse", "prediction", "multiverse"),
    ],
)
def test_each_network_can_be_trained_and_used(cli, monkeypatch, model, stage, name):
    monkeypatch.setattr(trainer, "SCENARIOS", [{"extends": "kerb-walkers", "duration": 3}])
    more = ("--seeds", 1, "--workers", 1) if model == "multiverse" else ()
    code, made, _ = cli("train", model, "--streets", 2, "--steps", 3, *more, "--json")
    scenario = {"duration": 0.5, "actors": ACTORS}
    run = jaywalk.run(scenario, stack="camera", use={stage: {"use": name, "model": made["weights"]}})
    assert code == 0 and run.errors.localization.coverage > 0.5
    assert Category.PEDESTRIAN in run.episode.recording.perception.tracks.category
