"""The commands and programs in the docs run, and the links and paths in them exist."""

import re
import shlex
from pathlib import Path

import pytest
import yaml

import jaywalk

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    """Return the code blocks in this language. Commands that need a server or an install are `console` blocks."""
    found = [(page, re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.S)) for page in PAGES]
    return [pytest.param(block, id=f"{page.stem}-{n}") for page, each in found for n, block in enumerate(each)]


@pytest.mark.slow
@pytest.mark.parametrize("block", blocks("python"))
def test_python(block, capsys):
    exec(block, {})
    assert capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("block", blocks("sh"))
def test_commands(block, cli):
    for line in block.splitlines():
        assert cli(*shlex.split(line, comments=True)[1:])[0] == 0, line


@pytest.mark.slow
@pytest.mark.parametrize("block", blocks("yaml"))
def test_files(block):
    content = yaml.safe_load(block)
    if "suite" in content:
        assert jaywalk.study(content, seeds=1, stack="ideal", workers=1, report=False).finished > 1
    elif "detection" in content:
        assert jaywalk.run({"duration": 0.3}, stack=content).timing.steps == 3
    else:
        assert jaywalk.run(content, stack="ideal", agent="cruise").outcome.collided


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / (target or page.name)
        assert linked.exists()
        assert not anchor or anchor in [
            h.lower().replace(" ", "-").replace("`", "") for h in re.findall(r"^#+ (.*)", linked.read_text(), re.M)
        ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_paths(page):
    for path in re.findall(r"`((?:src|tests|examples|benchmarks|perception)/[\w./-]*)`", page.read_text()):
        assert (ROOT / path).exists()


def test_measurements_name_existing_scripts():
    scripts = re.findall(r"`([\w/]+\.py)\b", (ROOT / "docs/measurements.md").read_text())
    assert scripts and [script for script in scripts if not (ROOT / "benchmarks" / script).exists()] == []
