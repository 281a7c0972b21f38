"""`jaywalk doctor` finds distributions that overwrite each other's files."""

from pathlib import Path

import pytest

from jaywalk.api import installation_checks
from jaywalk.conformance.installation import find_clashes


@pytest.fixture
def install(monkeypatch):
    """Adds the metadata of some distributions to the path."""

    def call(*names):
        for name in names:
            (folder := Path(f"site/{name.replace('-', '_')}-9.9.dist-info")).mkdir(parents=True)
            (folder / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 9.9\n")
        monkeypatch.syspath_prepend(Path("site").resolve())

    return call


def test_a_clean_installation_passes(cli):
    code, result, _ = cli("doctor", "--json")
    assert code == 0 and {"versions", "default stack", "packages"} <= {check["name"] for check in result["checks"]}


@pytest.mark.parametrize(
    ("ordinary", "headless", "package"),
    [("opencv-python", "opencv-python-headless", "cv2"), ("ultralytics", "ultralytics-opencv-headless", "ultralytics")],
)
def test_an_ordinary_build_beside_the_headless_one_is_a_clash(install, ordinary, headless, package):
    install(ordinary, headless)
    assert f"{ordinary} 9.9 and {headless} 9.9 overwrite each other's files in {package}." in find_clashes()


def test_a_package_whose_files_an_uninstall_deleted_is_reported(monkeypatch):
    monkeypatch.setattr("jaywalk.conformance.installation.find_spec", lambda _: None)
    assert "cv2 has lost its files." in find_clashes()


def test_a_clash_is_reported_even_if_it_breaks_the_other_checks(cli, install, monkeypatch):
    def broken(_):
        raise ImportError("libGL.so.1: cannot open shared object file")

    install("opencv-python")
    monkeypatch.setattr(installation_checks, "_check_simulator", broken)
    code, result, said = cli("doctor", "--json")
    found = {check["name"]: check["found"] for check in result["checks"] if not check["passed"]}
    assert code == 3 and "packages" in said
    assert "fresh virtual environment" in found["packages"] and "libGL" in found["simulator"]
