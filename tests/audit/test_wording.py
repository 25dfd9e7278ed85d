import pytest

from evaluation.parts.audit import labelled_sheets
from parcferme import audit_sheet
from parcferme.audit.placeholders import has_content

WORKING = list(labelled_sheets("working"))
NEWS = """The ticket office's website was down for three hours on Monday, the company said. Fans were angry.

The site showed a 503 error to most visitors. Engineers restored it at noon, and the company apologised."""


def kinds(sheet, **source):
    return [finding.kind for finding in audit_sheet(sheet, **source).findings]


@pytest.mark.parametrize(("label", "sheet"), WORKING, ids=[f"{label}-{at}" for at, (label, _) in enumerate(WORKING)])
def test_sheets_about_walls_and_inputs_are_told_from_news(label, sheet):
    expected = {"wall": ["about_a_wall"], "input": ["about_its_input"], "news": []}[label]
    if not has_content(sheet):  # Its wording is a placeholder, which is found first.
        expected = ["hollow_record"]
    assert kinds({"summary": sheet[0], "points": sheet[1:] if has_content(sheet[1:]) else sheet}) == expected


def test_the_finding_shows_the_sentence():
    (finding,) = audit_sheet({"Key Points": ["The site is verifying that the visitor is human."]}).findings
    assert (finding.field, finding.value) == ("Key Points", "The site is verifying that the visitor is human.")


def test_one_stray_notice_among_real_points_is_no_wall():
    points = ["Duarte won the race.", "Morrow came second.", "Rain fell late.", "Subscribe to continue reading."]
    assert kinds(points) == []


def test_a_source_that_is_news_of_an_outage_clears_its_sheet_but_not_a_refusal():
    summary = "The site shows a 503 error to visitors."
    assert (kinds(summary), kinds(summary, text=NEWS)) == (["about_a_wall"], [])
    assert kinds("No article text was included.", text=NEWS) == ["about_its_input"]


@pytest.mark.parametrize("unit", ["7,", "7.", "777 ", "7"])
def test_an_endless_run_of_digits_is_reported_in_short_pieces(unit):
    findings = audit_sheet(f"The website was down for {unit * 2000} hours.", text=NEWS).findings
    assert findings
    assert max(len(finding.value) for finding in findings) < 100


@pytest.mark.parametrize("count", [21, 22, 23, 24, 44])
def test_the_last_number_of_a_long_list_without_spaces_is_held(count):
    closed = ",".join(str(number) for number in range(101, 101 + count))
    summary = f"The company closed {100 + count} as well."
    assert kinds(summary, text=f"{NEWS} The company closed {closed} as well.") == []
