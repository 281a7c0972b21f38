"""What version 0.1.0 wrote, in format-1/, must always open."""

import shutil
from pathlib import Path

import polars as pl
import pytest

import jaywalk

STORED = Path(__file__).parent / "format-1"


def test_a_run_folder_is_explained_unless_its_episode_really_differs():
    assert jaywalk.explain(STORED / "run").cause == "agent"
    actors = Path(shutil.copytree(STORED / "run", "run")) / "actors.parquet"
    pl.read_parquet(actors.read_bytes()).with_columns(pl.col("y") + 0.001).write_parquet(actors)
    with pytest.raises(jaywalk.SimulatorError, match="did not repeat"):
        jaywalk.explain("run")


def test_a_study_opens_and_serves_as_a_baseline_for_its_own_scenario_only():
    assert jaywalk.load_study(STORED / "study").collision_rate.count == 3
    found = jaywalk.check(STORED / "crossing.yaml", STORED / "study", agent="aeb", workers=1)
    assert (found.pairs, found.criteria[0].better) == (3, 3)
    Path("crossing.yaml").write_text((STORED / "crossing.yaml").read_text().replace("kph: 6", "kph: 7"))
    with pytest.raises(jaywalk.InputError, match="other scenarios"):
        jaywalk.check("crossing.yaml", STORED / "study", workers=1)
