"""Measure how `jaywalk study` scales: two workers against one, and peak memory from 1,000 to 10,000 episodes."""

import json
import os
import subprocess
import sys
import tempfile
from time import perf_counter


def study(*arguments):
    """Run a study, and return its JSON, its seconds including start-up, and its largest process's peak MB."""
    with tempfile.TemporaryDirectory() as out:
        command = [
            sys.executable,
            "-m",
            "jaywalk",
            "study",
            *map(str, arguments),
            "--no-report",
            "--json",
            "--out",
            out,
        ]
        started = perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            result = json.load(process.stdout)
            usage = os.wait4(process.pid, 0)[2]
        return result, perf_counter() - started, usage.ru_maxrss / 1024


def main():
    study("starter", "--seeds", 1)
    for stack, seeds in (("fusion", 20), ("ideal", 300)):
        (one, slow, _), (two, quick, _) = (
            study("starter", "--stack", stack, "--seeds", seeds, "--workers", n) for n in (1, 2)
        )
        assert one["digest"] == two["digest"]
        print(
            f"{stack}, {one['planned']} episodes: {slow:.1f} s on one worker, {quick:.1f} s on two; {slow / quick:.2f}x"
        )
    for seeds in (1000, 10_000):
        _, seconds, megabytes = study("child-dart-out", "--stack", "ideal", "--seeds", seeds)
        print(f"{seeds} ideal episodes: {megabytes:.0f} MB, {seconds:.0f} s")


if __name__ == "__main__":
    main()
