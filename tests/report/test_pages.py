"""The text and data of the report pages, checked without a browser."""

import json
from pathlib import Path

from lxml import html

import jaywalk

MARKUP = "</script><b>bold</b>"
# At 36 km/h, a car that never brakes hits this pedestrian after about a second.
CRASH = {
    "description": MARKUP,
    "road": {"scenery": "open"},
    "ego": {"kph": 36, "distance": 15},
    "actors": {"walker": {"kind": "adult", "at": {"s": 10, "d": 0}}},
}


def read_page(folder):
    return html.fromstring(Path(folder, "report.html").read_text(encoding="utf-8"))


def table_rows(page, title):
    """Return the table under this heading, as a mapping from column heading to cell for each row."""
    (section,) = page.xpath("//section[h2 = $title]", title=title)
    header = section.xpath(".//th/text()")
    return [dict(zip(header, (cell.text for cell in row), strict=True)) for row in section.xpath(".//tbody/tr")]


def test_a_run_page_shows_the_crash_and_the_errors():
    run = jaywalk.run(CRASH, stack="ideal", agent="cruise", out="run")
    page = read_page("run")
    assert "at 36 km/h" in page.findtext(".//h1")
    assert MARKUP in page.text_content() and not page.xpath("//b")
    detection = table_rows(page, "Errors by stage")[0]
    assert detection["Stage"] == "detection" and detection["Objects that matter"].startswith("recall 100%")
    assert "False-positive tracks: 0 (0 per km)" in page.text_content()
    (player,) = json.loads(page.get_element_by_id("data").text)["runs"]
    assert (player["victim"]["actor"], player["ending"]) == (0, "contact")
    assert len(player["frames"]) >= run.timing.steps and player["frames"][0]["kph"] == 36


def test_a_study_page_compares_the_arms():
    stacks = ["ideal", "surrogate"]
    jaywalk.study(CRASH, seeds=1, stack=stacks, agent="cruise", workers=1, out="study")
    page = read_page("study")
    assert [row["Collisions"].split(",")[0] for row in table_rows(page, "Safety")] == ["1/1", "1/1"]
    (difference,) = table_rows(page, "Difference from ideal perception, on the same seeds")
    assert difference["Harm"] == "+0.00%"
    links = page.xpath("//ol//a/@href")
    assert len(links) == 2 and all(Path("study", link).exists() for link in links)
