"""The committed source installs in each way that the README allows, and runs outside the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from jaywalk.core.hashes import file_hash

pytestmark = pytest.mark.slow


def call(*command, **options):
    return subprocess.run([*map(str, command)], check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def installed(source, target):
    """Install without the dependencies, and return the hash of each file of the package."""
    call(sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", target, source)
    files = (path for path in Path(target, "jaywalk").rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(target).as_posix(): file_hash(path) for path in files}


def test_a_wheel_an_sdist_a_git_url_and_a_clone_without_links_install_the_same_working_package(root):
    call("git", "clone", "--quiet", root, "linked")
    call("git", "clone", "--quiet", "--config", "core.symlinks=false", root, "unlinked")
    assert Path("linked/src/jaywalk/sim").is_dir() and Path("unlinked/src/jaywalk/sim").is_file()
    call(sys.executable, "-m", "hatchling", "build", cwd="linked")
    (wheel,), (sdist,) = (Path("linked/dist").glob(pattern) for pattern in ("*.whl", "*.tar.gz"))

    files = installed(wheel, "site")
    tracked = call("git", "ls-files", "agents", "perception", "prediction", "scenarios", "sim", cwd="linked").split()
    assert {f"jaywalk/{name}" for name in tracked} | {"jaywalk/py.typed"} <= files.keys()
    for number, source in enumerate([sdist, f"git+{Path('linked').resolve().as_uri()}", "./unlinked"]):
        assert installed(source, f"site-{number}") == files, source

    environment = os.environ | {"PYTHONPATH": str(Path("site").resolve()), "NUMBA_CACHE_DIR": "kernels"}
    assert "site/jaywalk" in call(sys.executable, "-c", "import jaywalk; print(jaywalk.__file__)", env=environment)
    result = json.loads(call("site/bin/jaywalk", "run", "ncap/cpna", "--out", "run", "--json", env=environment))
    assert result["outcome"]["ending"] == "goal" and Path("run/report.html").is_file()

    # The first run compiled the kernels, and this one loads them. That must not change a bit.
    call("site/bin/jaywalk", "run", "ncap/cpna", "--out", "again", env=environment)
    for table in Path("run").glob("*.parquet"):
        assert pl.read_parquet(table).equals(pl.read_parquet(Path("again", table.name))), table
