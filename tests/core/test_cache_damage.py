"""Caches that are damaged, closed or shared cost time and nothing else."""

import os
import subprocess
import sys

import pytest

from jaywalk.perception.camera import networks

KERNEL = "from jaywalk.core.geometry.frames import wrap as f; print(round(f(7.0), 3), sum(f.stats.cache_hits.values()))"


def in_process(code, **environment):
    kept = os.environ | ({"NUMBA_CACHE_DIR": ""} if "XDG_CACHE_HOME" in environment else {})
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=kept | environment, check=False
    )


@pytest.mark.slow
def test_a_damaged_kernel_cache_is_made_anew(tmp_path):
    def attempt():
        return in_process(KERNEL, XDG_CACHE_HOME=str(tmp_path)).stdout

    assert attempt() == "0.717 0\n"
    for suffix in ("nbi", "nbc"):
        (file,) = tmp_path.rglob(f"*.{suffix}")
        file.write_bytes(file.read_bytes()[:40])
        assert attempt() == "0.717 0\n"
    assert attempt() == "0.717 1\n"


@pytest.mark.slow
def test_a_damaged_converted_model_is_made_anew(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    weights = networks.export_openvino(networks.weights_file("bundled")).with_suffix(".bin")
    whole = weights.read_bytes()
    weights.write_bytes(bytes(len(whole)))
    assert networks.export_openvino(networks.weights_file("bundled")).with_suffix(".bin").read_bytes() == whole


@pytest.mark.slow
def test_a_home_that_cannot_be_written_only_costs_the_cache(tmp_path):
    (home := tmp_path / "a file").touch()
    done = in_process(KERNEL, HOME=str(home), XDG_CACHE_HOME="")
    assert done.stdout == "0.717 0\n" and "XDG_CACHE_HOME" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.slow
def test_two_processes_fill_one_cache_at_once(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    both = [subprocess.Popen([sys.executable, "-c", KERNEL], stdout=subprocess.PIPE, env=environment) for _ in range(2)]
    assert [each.communicate()[0][:5] for each in both] == [b"0.717"] * 2
    assert in_process(KERNEL, NUMBA_CACHE_DIR=str(tmp_path)).stdout == "0.717 1\n"
