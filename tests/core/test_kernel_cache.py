import os
import shutil
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

from jaywalk.core import hashes

PROBE = """
from jaywalk.core import kalman
from jaywalk.core.jit import kernel

@kernel
def probe():
    return kalman.PROBE

print(probe(), sum(probe.stats.cache_hits.values()))
"""


def test_a_kernel_is_compiled_again_after_an_edit_to_what_it_imports(root):
    shutil.copytree(root / "src/jaywalk", "jaywalk", ignore=shutil.ignore_patterns("__pycache__", "weights"))
    Path("jaywalk/perception/probe.py").write_text(PROBE)
    kalman = Path("jaywalk/core/kalman.py")
    source = kalman.read_text()

    def value_and_cache_hits(value):
        kalman.write_text(f"{source}\nPROBE = {value}\n")
        command = [sys.executable, "-B", "-c", "import jaywalk.perception.probe"]
        return subprocess.check_output(command, env=os.environ | {"NUMBA_CACHE_DIR": "cache"}, text=True).split()

    assert [value_and_cache_hits(value) for value in (1, 1, 2)] == [["1", "0"], ["1", "1"], ["2", "0"]]


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("jaywalk", cache_dir=None)


@pytest.mark.parametrize("package", hashes._IMPORTS)
def test_the_cache_key_covers_every_package_that_is_imported(graph, package):
    imported = {name.split(".")[1] for name in graph.find_upstream_modules(f"jaywalk.{package}", as_package=True)}
    assert imported <= set(hashes._IMPORTS[package])
