"""Where results go without --out."""

from pathlib import Path

from jaywalk.cli.default_folders import RESERVATIONS, reserve_folder

IDEAL = ("--stack", "ideal", "--no-report")


def test_results_are_never_overwritten(cli):
    assert [cli("run", *IDEAL, "--json")[1]["out"] for _ in range(2)] == [
        "runs/child-dart-out-seed0",
        "runs/child-dart-out-seed0-2",
    ]
    before = Path("runs/child-dart-out-seed0/manifest.json").read_bytes()
    assert cli("run", *IDEAL, "--out", "runs/child-dart-out-seed0")[0] == 2
    assert Path("runs/child-dart-out-seed0/manifest.json").read_bytes() == before


def test_commands_that_start_together_get_a_folder_each():
    with RESERVATIONS:
        first, second = reserve_folder(Path("runs"), "same"), reserve_folder(Path("runs"), "same")
        (first / "result").touch()
    assert (first.name, second.name) == ("same", "same-2") and list(Path("runs").iterdir()) == [first]
