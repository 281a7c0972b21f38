from pathlib import Path

import pytest

import jaywalk

pytestmark = pytest.mark.slow

ACTORS = {
    "adult": {"kind": "adult", "at": {"s": 10, "d": -1}},
    "beside": {"kind": "adult", "at": {"s": 10, "d": -0.35}},
    "child": {"kind": "child", "at": {"s": 16, "d": 3}},
    "cyclist": {"kind": "cyclist", "at": {"s": 7, "d": 4}},
    "car": {"kind": "car", "at": {"s": -14, "d": 3}, "heading_deg": 25},
}


@pytest.mark.parametrize(
    ("model", "stage", "name"), [("lidar", "detection", "pillars"), ("appearance", "tracking", "deepsort")]
)
def test_training_makes_weights_that_a_stack_loads(cli, model, stage, name):
    code, result, _ = cli("train", model, "--streets", 6, "--steps", 30, "--out", "mine", "--json")
    use = {stage: {"use": name, "model": result["weights"]}}
    own, bundled = (
        jaywalk.run({"duration": 0.2, "actors": ACTORS}, use=each).episode.provenance[stage]
        for each in (use, {stage: name})
    )
    assert code == 0 and own["weights_sha256"] != bundled["weights_sha256"]
    Path(result["weights"]).write_bytes(b"not weights")
    with pytest.raises(jaywalk.InputError, match=r"no weights|is not the network"):
        jaywalk.run({"duration": 0.2, "actors": ACTORS}, use=use)
