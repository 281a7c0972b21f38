"""Time `jaywalk import` on each public drive, with its detections, in a new process and with no compiled kernels."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from public_drives import DATA_HELP, public_drives


def seconds_for(drive):
    with TemporaryDirectory() as folder:
        options = ["--sequence", drive.sequence, "--out", f"{folder}/drive"]
        options += ["--detections", drive.detections] * bool(drive.detections)
        started, environment = perf_counter(), os.environ | {"NUMBA_CACHE_DIR": folder}
        command = [sys.executable, "-m", "jaywalk", "import", drive.log, *options]
        subprocess.run(command, check=True, env=environment, stdout=subprocess.DEVNULL)
        return perf_counter() - started


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=DATA_HELP)
    times = {drive.name: seconds_for(drive) for drive in public_drives(parser.parse_args().data)}
    print(*(f"{name}: {seconds:.1f} s" for name, seconds in times.items()), sep="\n")
    print(f"Median {median(times.values()):.1f} s, longest {max(times.values()):.1f} s")


if __name__ == "__main__":
    main()
