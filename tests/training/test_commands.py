import pytest

import jaywalk

pytestmark = pytest.mark.slow


def test_training_makes_weights_that_a_stack_loads(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    code, result, _ = cli("train", "detector", "--images", 8, "--steps", 3, "--out", "mine", "--json")
    stack = {"extends": "fusion", "detection": {"use": "yolo", "weights": result["weights"]}}
    run = jaywalk.run({"duration": 0.2}, stack=stack)
    assert (code, run.episode.provenance["detection"]["precision"]) == (0, "openvino int8")
    assert cli("train", "detector", "--images", 8, "--steps", 3, "--out", "mine")[0] == 2
