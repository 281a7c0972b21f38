"""The numbers and tables that the terminal and the pages share."""

from jaywalk.report.logs import skip_lines, tracking_tables
from jaywalk.report.wording import number, percent


def test_an_undefined_value_is_not_shown_as_zero():
    assert [number(None, unit="m"), percent(None)] == ["n/a", "n/a"]
    assert [number(0, unit="m"), percent(0)] == ["0.00 m", "0%"]


def test_tracking_scores_are_shown_as_percentages():
    scores = {"hota": 0.762, "deta": 1.0, "assa": 0.0, "mota": -0.25, "idf1": None}
    (table,) = tracking_tables({"Car": {"0001": scores | {"switches": 2, "ghosts": 3, "objects": 40}}})
    assert table.title == "Car"
    assert dict(zip(table.header, table.rows[0], strict=True)) == {
        "Sequence": "0001",
        "HOTA": "76.2",
        "DetA": "100.0",
        "AssA": "0.0",
        "MOTA": "-25.0",
        "IDF1": "n/a",
        "ID switches": "2",
        "False positives": "3",
        "Labels": "40",
    }


def test_skipped_input_is_counted():
    assert skip_lines({"rows with NaN": 3}) == ["Skipped 3 rows with NaN."]
