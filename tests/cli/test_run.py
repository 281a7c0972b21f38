"""What `jaywalk run` and `jaywalk list` print and write."""

import json
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import jaywalk

IDEAL = ("--stack", "ideal", "--no-report")


def test_run_keeps_the_json_contract_and_writes_a_whole_folder(cli):
    code, result, _ = cli("run", "ncap/cpna", "--agent", "cruise", "--seed", 4, "--json")
    assert (code, result["scenario"], result["seed"]) == (0, "ncap/cpna", 4)
    assert (result["simulator"], result["detections"]) == ("embedded", "inferred")
    assert result["outcome"].items() >= {"collided": True, "min_gap": 0}.items()
    assert result["timing"]["steps"] == 57 and result["errors"]["localization"]["mae"] < 1
    out = Path(result["out"])
    manifest = json.loads((out / "manifest.json").read_text())
    assert (manifest["format"], manifest["digest"]) == (1, result["digest"])
    assert len(manifest["models"]["detection"]["weights_sha256"]) == 64
    assert len(pl.read_parquet(out / "ego.parquet")) == 58 and (out / "report.html").exists()

    code, explained, _ = cli("explain", out, "--json", "--no-report")
    assert (code, explained["cause"], explained["causes"]) == (0, "agent", [])
    assert explained["residual"] == explained["harm"] == result["outcome"]["harm"]


@pytest.mark.slow
def test_the_same_seed_gives_the_same_digest_in_a_new_process(root):
    command = [sys.executable, root / "run_scenario.py", "--seed", "5", "--no-report", "--json"]
    elsewhere = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert elsewhere["digest"] == jaywalk.run(seed=5).digest
    assert jaywalk.run(seed=5, stack="ideal").digest != jaywalk.run(seed=6, stack="ideal").digest


@pytest.mark.slow
def test_list_names_only_things_that_run(cli):
    _, listed, _ = cli("list", "--json")
    assert {"scenarios", "suites", "stacks", "agents", "faults"} <= listed.keys()
    assert cli("list", "agents", "--json")[1] == {"agents": listed["agents"]}
    for scenario in listed["scenarios"]:
        assert cli("run", scenario["name"], *IDEAL)[0] == 0


def test_list_gives_one_kind_as_it_stands_in_the_whole_list(cli):
    _, listed, _ = cli("list", "--json")
    assert list(listed) == ["scenarios", "suites", "stacks", "stages", "agents", "faults"]
    assert cli("list", "Agents", "--json")[1] == {"agents": listed["agents"]}
    assert "detection.miss" in cli("list", "faults")[1]


def test_a_crash_is_printed_with_the_command_that_explains_it(cli):
    code, text, _ = cli("run", "ncap/cpna", *IDEAL, "--agent", "cruise", "--out", "my run")
    assert code == 0 and "Find out why: jaywalk explain 'my run'" in text
    assert "Cause: agent" in cli("explain", "my run", "--no-report")[1]
