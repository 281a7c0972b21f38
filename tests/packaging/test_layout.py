from collections import Counter

FOLDERS = ("src", "agents", "perception", "prediction", "scenarios", "sim", "tests", "benchmarks", "examples")


def test_no_folder_has_over_twenty_modules(root):
    counts = Counter(path.parent for folder in FOLDERS for path in (root / folder).rglob("*.py"))
    assert len(counts) > 40 and {folder: count for folder, count in counts.items() if count > 20} == {}
