"""Full disks, closed folders, rivals, kills, damaged caches and stages that hang."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import jaywalk
from jaywalk import Control, InputError, StageError
from jaywalk.cli.default_folders import RESERVATIONS, reserve_folder
from jaywalk.perception.camera import networks

KERNEL = "from jaywalk.core.geometry.frames import wrap as f; print(round(f(7.0), 3), sum(f.stats.cache_hits.values()))"
BRIEF = {"duration": 0.3, "actors": {"walker": {"kind": "adult", "at": {"s": 12}}}}


def in_process(code, **environment):
    kept = os.environ | ({"NUMBA_CACHE_DIR": ""} if "XDG_CACHE_HOME" in environment else {})
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=kept | environment, check=False
    )


def test_a_damaged_kernel_cache_is_made_anew(tmp_path):
    def attempt():
        return in_process(KERNEL, XDG_CACHE_HOME=str(tmp_path)).stdout

    assert attempt() == "0.717 0\n"
    for suffix in ("nbi", "nbc"):
        (file,) = tmp_path.rglob(f"*.{suffix}")
        file.write_bytes(file.read_bytes()[:40])
        assert attempt() == "0.717 0\n"
    assert attempt() == "0.717 1\n"


def test_a_damaged_converted_model_is_made_anew(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    weights = networks.export_openvino(networks.weights_file("bundled")).with_suffix(".bin")
    whole = weights.read_bytes()
    weights.write_bytes(bytes(len(whole)))
    assert networks.export_openvino(networks.weights_file("bundled")).with_suffix(".bin").read_bytes() == whole


def test_a_home_that_cannot_be_written_only_costs_the_cache(tmp_path):
    (home := tmp_path / "a file").touch()
    done = in_process(KERNEL, HOME=str(home), XDG_CACHE_HOME="")
    assert done.stdout == "0.717 0\n" and "XDG_CACHE_HOME" in done.stderr and "Traceback" not in done.stderr


def test_two_processes_fill_one_cache_at_once(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    both = [subprocess.Popen([sys.executable, "-c", KERNEL], stdout=subprocess.PIPE, env=environment) for _ in range(2)]
    assert [each.communicate()[0][:5] for each in both] == [b"0.717"] * 2
    assert in_process(KERNEL, NUMBA_CACHE_DIR=str(tmp_path)).stdout == "0.717 1\n"


def test_a_full_disk_gets_a_message_from_every_writer_and_a_study_keeps_what_it_finished():
    Path("brief.yaml").write_text(json.dumps(BRIEF))
    Path("det.txt").write_text("".join(f"{frame},-1,{frame},5,20,40,0.9\n" for frame in range(1, 300)))
    study = [
        "study",
        "brief.yaml",
        "--stack",
        "ideal",
        "--seeds",
        "12",
        "--workers",
        "1",
        "--no-report",
        "--out",
        "study",
    ]
    commands = [
        ["run", "brief.yaml", "--stack", "ideal"],
        ["track", "det.txt", "--format", "mot"],
        ["export", "brief.yaml", "--format", "kitti", "--seeds", "1"],
        ["convert", "busy-street", "copy.yaml"],
        study,
    ]
    done = in_process(f"""
import resource, sys
from jaywalk.cli.main import main
for command in {commands}:
    resource.setrlimit(resource.RLIMIT_FSIZE, (8000 if command[0] == "study" else 100, -1))
    try:
        main(command)
    except SystemExit as end:
        print("ended", end.code)
""")
    assert done.stdout.count("ended 2") == done.stderr.count("cannot write") == len(commands), done.stderr
    assert sorted(path.name for path in Path().iterdir()) == ["brief.yaml", "det.txt", "study"]
    resumed = in_process(f"from jaywalk.cli.main import main; main({study})")
    assert resumed.returncode == 0 and "Resuming" in resumed.stderr and jaywalk.load_study("study").finished == 12


def test_a_kill_while_writing_leaves_no_half_folder():
    code = f"""
import os, jaywalk, jaywalk.api.episodes
jaywalk.api.episodes.run_page = lambda run: os.kill(os.getpid(), 9)
jaywalk.run({BRIEF}, stack="ideal", out="run")
"""
    assert in_process(code).returncode == -signal.SIGKILL and not Path("run").exists()
    assert jaywalk.run(BRIEF, stack="ideal", out="run", report=False).out == Path("run")


def test_commands_that_start_together_get_a_folder_each():
    with RESERVATIONS:
        first, second = reserve_folder(Path("runs"), "same"), reserve_folder(Path("runs"), "same")
        (first / "result").touch()
    assert (first.name, second.name) == ("same", "same-2") and list(Path("runs").iterdir()) == [first]


def test_results_are_kept_beside_a_folder_that_was_taken_meanwhile():
    class Rival:
        def reset(self, setup):
            Path("out").mkdir(exist_ok=True)
            Path("out/theirs").touch()

        def act(self, *_):
            return Control(0.0)

    with pytest.raises(InputError, match=r"these results are in .*out-2"):
        jaywalk.run(BRIEF, stack="ideal", agent=Rival, out="out", report=False)
    assert list(Path("out").iterdir()) == [Path("out/theirs")] and Path("out-2/manifest.json").is_file()


class Stubborn:
    """In some episodes it loops for ever, and swallows every exception."""

    def reset(self, setup):
        self.hangs = setup.route.speed > 10

    def act(self, *_):
        while self.hangs:
            try:  # noqa: SIM105
                signal.pause()
            except Exception:
                pass
        return Control(0.0)


def test_a_stage_that_hangs_fails_its_episode_and_no_other(monkeypatch):
    monkeypatch.setenv("JAYWALK_STAGE_SECONDS", "0.2")
    with pytest.raises(StageError, match=r"Stubborn gave no answer for 0.2 s at 0.0 s \(.*test_mishaps.py, line"):
        jaywalk.run("ncap/cpna", stack="ideal", agent=Stubborn, set={"ego_kph": 50})
    study = jaywalk.study(
        "ncap/cpna",
        seeds=1,
        stack="ideal",
        agent=Stubborn,
        set={"ego_kph": [20, 50]},
        workers=1,
        out="study",
        report=False,
    )
    assert (study.finished, study.failed) == (1, 1) and signal.getitimer(signal.ITIMER_REAL) == (0, 0)
    monkeypatch.setenv("JAYWALK_STAGE_SECONDS", "soon")
    with pytest.raises(InputError, match="number of seconds"):
        jaywalk.run(BRIEF, stack="ideal", agent=Stubborn)
