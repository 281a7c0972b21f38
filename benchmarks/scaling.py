"""Measure the time and peak memory of each entry point in a new process, on a usual input and on ten times as much."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

STREET = {"duration": 10, "road": {"length": 400}, "ego": {"kph": 5, "distance": 300}, "background": {"walkers": 20}}
FILES = {
    "street": STREET,
    "crowded": STREET | {"background": {"walkers": 200}},
    "long": STREET | {"duration": 100},
    "far": STREET | {"road": {"length": 4000}},
    "pixels": {"extends": "fusion", "rig": {"cameras": [{"width": 2024, "height": 1012}]}},
    "beams": {"extends": "fusion", "rig": {"lidar": {"beams": 640}}},
}
ENV = """import gymnasium, jaywalk
env = gymnasium.make("jaywalk/Drive-v0", scenario="{}.yaml", stack="surrogate")
for seed in range(20):
    env.reset(seed=seed)
    while not any(env.step([0.0])[2:4]): pass"""
GATE = """import pytest
@pytest.mark.jaywalk("street.yaml", stack="surrogate", seeds={})
def test_it(episodes):
    episodes.assert_collision_rate(below=0.9)"""


def jaywalk(words):
    return ["-m", "jaywalk", *words.split()]


def study(seeds):
    return f"street.yaml --stack surrogate --workers 1 --seeds {seeds}"


CASES = {
    "--help": jaywalk("--help"),
    "list": jaywalk("list"),
    "run, the default, with its report": jaywalk("run"),
    "run": jaywalk("run street.yaml"),
    "run, 10 x the actors": jaywalk("run crowded.yaml"),
    "run, 10 x as long": jaywalk("run long.yaml"),
    "run, 10 x the road": jaywalk("run far.yaml"),
    "run, 10 x the pixels": jaywalk("run street.yaml --stack pixels.yaml"),
    "run, 10 x the beams": jaywalk("run street.yaml --stack beams.yaml"),
    "jaywalk.run": ["-c", "import jaywalk; jaywalk.run('street.yaml').errors"],
    "study of 20": jaywalk(f"study {study(20)} --out few"),
    "study of 200": jaywalk(f"study {study(200)} --out many"),
    "check against 20": jaywalk("check street.yaml --baseline few --workers 1"),
    "check against 200": jaywalk("check street.yaml --baseline many --workers 1"),
    "env, 20 episodes": ["-c", ENV.format("street")],
    "env, 10 x the actors": ["-c", ENV.format("crowded")],
    "env, 10 x as long": ["-c", ENV.format("long")],
    "env, 10 x the road": ["-c", ENV.format("far")],
    "pytest, 20 episodes that fail": ["-m", "pytest", "test_20.py"],
    "pytest, 200 that fail": ["-m", "pytest", "test_200.py"],
    "export of 10 s": jaywalk("export street.yaml --format kitti --seeds 1 --out short"),
    "export of 100 s": jaywalk("export long.yaml --format kitti --seeds 1 --out lengthy"),
    "replay of 10 s": jaywalk("replay short"),
    "replay of 100 s": jaywalk("replay lengthy"),
    "track of 10 s": jaywalk("track short/label_02 --format kitti"),
    "track of 100 s": jaywalk("track lengthy/label_02 --format kitti"),
}


def main(wanted):
    with TemporaryDirectory() as folder:
        for name, content in FILES.items():
            Path(folder, f"{name}.yaml").write_text(json.dumps(content))
        for seeds in (20, 200):
            Path(folder, f"test_{seeds}.py").write_text(GATE.format(seeds))
        for name, arguments in CASES.items():
            if not wanted or name.startswith(wanted):
                started, quiet = perf_counter(), subprocess.DEVNULL
                process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=quiet, stderr=quiet)
                _, status, usage = os.wait4(process.pid, 0)
                ended = f" (exit code {os.waitstatus_to_exitcode(status)})" * bool(status)
                print(
                    f"{name:36} {perf_counter() - started:6.2f} s {usage.ru_maxrss / 1024:6.0f} MB{ended}", flush=True
                )


if __name__ == "__main__":
    main(tuple(sys.argv[1:]))
