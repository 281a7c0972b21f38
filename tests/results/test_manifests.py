import json
from pathlib import Path

import polars as pl
import pytest

from jaywalk import InputError
from jaywalk.results.manifests import read_manifest, write_result


def test_a_manifest_says_what_it_is_and_not_where():
    write_result(Path(), "run", {"seed": 3, "out": "here"}, tables={"ego": pl.DataFrame({"x": [1.5]})}, report="<p>é")
    manifest = read_manifest(Path(), "run")
    assert list(manifest) == ["format", "kind", "versions", "seed"] and "numpy" in manifest["versions"]
    assert (
        pl.read_parquet("ego.parquet")["x"].to_list() == [1.5] and Path("report.html").read_bytes() == "<p>é".encode()
    )


def test_a_folder_gets_no_manifest_unless_the_rest_was_written():
    Path("report.html").mkdir()
    with pytest.raises(IsADirectoryError):
        write_result(Path(), "run", {}, report="")
    assert not Path("manifest.json").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "is damaged"),
        ("[]", "not a run folder"),
        (json.dumps({"format": 1, "kind": "study"}), "not a run folder"),
        (json.dumps({"format": 2, "kind": "run"}), "Upgrade jaywalk"),
    ],
)
def test_another_kind_or_format_is_refused(text, message):
    Path("manifest.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read_manifest(Path(), "run")
