"""The benchmarks still fit the package. They take hours, so they are not run here."""

import runpy

import pytest


def test_run_all_names_existing_scripts(root):
    commands = runpy.run_path(str(root / "benchmarks/run_all.py"))["COMMANDS"].values()
    scripts = [first for first, *_ in map(str.split, commands) if first.endswith(".py")]
    assert scripts and [script for script in scripts if not (root / "benchmarks" / script).exists()] == []


@pytest.mark.parametrize(("first_seed", "expected"), [(None, 7000), (0, 0), (5, 5)])
def test_a_plan_starts_at_the_given_seed(root, first_seed, expected):
    plan_of = runpy.run_path(str(root / "benchmarks/closed_loop.py"))["plan_of"]
    assert plan_of(["urban/fog"], "test", 1, "ideal", "aeb", first_seed).spec(0).case.seed == expected


@pytest.mark.slow
def test_every_benchmark_and_example_imports(root, python):
    """This uses a new process, because some benchmarks set thread limits when they are imported."""
    scripts = [str(path) for folder in ("benchmarks", "examples") for path in sorted((root / folder).rglob("*.py"))]
    # These import libraries that live in environments of their own.
    foreign = ("examples/third_party/", "examples/ros2/", "examples/leaderboard_agent.py")
    scripts = [script for script in scripts if not any(each in script for each in foreign)]
    folders = [str(root / "benchmarks" / folder) for folder in ("", "own_stacks", "drives")]
    python(f"import runpy, sys; sys.path += {folders!r}; list(map(runpy.run_path, {scripts!r}))")


def test_each_third_party_adapter_has_under_40_lines(root):
    lengths = [len(path.read_text().splitlines()) for path in root.glob("examples/third_party/*.py")]
    assert len(lengths) >= 3 and max(lengths) < 40
