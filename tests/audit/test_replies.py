"""`audit_sheet` on replies as models write them."""

import pytest

from parcferme import audit_sheet
from tests.support import pages

HOLLOW = '{"summary": "N/A"}'
FALSE = "Okonde finished 77 seconds ahead of Nils Lindqvar at Lake Sarrin on Sunday, after a late stop for wet tyres."


def kinds(sheet, **arguments):
    return [each.kind for each in audit_sheet(sheet, **arguments).findings]


@pytest.mark.parametrize(
    "reply", [f"```JSON\n{HOLLOW}\n```", f"Here is the sheet:\r\n```json\r\n{HOLLOW}\r\n```\r\nEnjoy!", "```\nN/A\n```"]
)
def test_a_sheet_is_found_in_its_code_fence(reply):
    assert kinds(reply) == ["hollow_record"]


@pytest.mark.parametrize("reply", ['{"summary": "Okonde won the', '```json\n["Okonde won.", "She'])
def test_json_that_is_cut_off_does_not_pass_as_a_summary(reply):
    assert kinds(reply) == ["unreadable_record"]


def test_a_summary_may_begin_with_a_bracket():
    assert kinds("[Update] Okonde won the race.") == []


def test_a_list_of_sheets_does_not_pass_as_points():
    with pytest.raises(ValueError, match=r"^sheet is a list of sheets"):
        audit_sheet([{"summary": "N/A"}, {"summary": "Okonde won the race."}])
    assert kinds([{"claim": "Okonde won the race.", "evidence": "Okonde won"}]) == []


@pytest.mark.parametrize(
    ("sheet", "fields"), [({"summary": FALSE, "text": FALSE}, None), ({"text": FALSE}, {"summary": "text"})]
)
def test_a_sheet_is_never_its_own_source(sheet, fields):
    assert kinds(sheet, html=pages.article(), fields=fields) == ["figure_not_in_source"]
