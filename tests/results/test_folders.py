"""Result folders survive full disks, kills and other writers."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import jaywalk
from jaywalk import Control, InputError
from jaywalk.results.folders import free_name, replace_file

BRIEF = {"duration": 0.3, "actors": {"walker": {"kind": "adult", "at": {"s": 12}}}}


def in_process(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


def test_a_failure_while_writing_leaves_no_folder(cli, monkeypatch):
    def full_disk(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("jaywalk.api.episodes.run_page", full_disk)
    code, _, said = cli("run", "--stack", "ideal", "--out", "results")
    assert code == 2 and "No space left" in said
    assert list(Path().iterdir()) == []


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_kill_while_writing_leaves_no_half_folder():
    code = f"""
import os, jaywalk, jaywalk.api.episodes
jaywalk.api.episodes.run_page = lambda run: os.kill(os.getpid(), 9)
jaywalk.run({BRIEF}, stack="ideal", out="run")
"""
    assert in_process(code).returncode == -signal.SIGKILL and not Path("run").exists()
    assert jaywalk.run(BRIEF, stack="ideal", out="run", report=False).out == Path("run")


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


def test_a_free_name_counts_up_from_2_and_is_safe():
    Path("a-b").mkdir()
    Path("a-b-2").touch()
    assert free_name(Path(), "a/b") == Path("a-b-3") and free_name(Path(), "../..") == Path("run")


def test_a_file_keeps_its_old_content_if_the_new_cannot_be_written(monkeypatch):
    def half_written(path, content):
        path.write_text("ne")
        raise OSError(28, "No space left on device")

    replace_file(Path("file"), b"old")
    monkeypatch.setattr(Path, "write_bytes", half_written)
    with pytest.raises(OSError, match="No space"):
        replace_file(Path("file"), b"new")
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("file", "old")]
