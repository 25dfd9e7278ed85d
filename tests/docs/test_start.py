"""The first page's walk, after its install step, gives what the page shows."""

import csv
import re
from pathlib import Path

from scripts.reference_pages import DOCS
from tests.support.manual import blocks, finished

PAGE = DOCS / "start.md"


def words(text):
    return " ".join(text.split())


def test_the_walk_gives_the_table_and_the_explanation(monkeypatch):
    Path("src").symlink_to(DOCS.parent / "src")
    _, copy_pages, *steps = blocks(PAGE, "sh")
    assert finished(copy_pages)[0] == 0
    monkeypatch.chdir("first-run")
    monkeypatch.setenv("COLUMNS", "200")
    for step, shown, exit_code in zip(steps, blocks(PAGE, "text"), (3, 0, 0), strict=True):
        as_at_a_terminal = "" if " -o " in step else " --readable"
        code, said = finished(step.strip() + as_at_a_terminal)
        assert code == exit_code, said
        assert [line for line in shown.splitlines() if words(line) not in words(said)] == []

    table = re.findall(r"(?m)^\| ((?:status|OK|DECONSTRUCTION_FAILED) .*)\|$", PAGE.read_text(encoding="utf-8"))
    headings, *rows = ([cell.strip() for cell in line.split("|")] for line in table)
    with Path("table.csv").open(encoding="utf-8-sig", newline="") as file:
        assert sorted([row[name] for name in headings] for row in csv.DictReader(file)) == sorted(rows)
