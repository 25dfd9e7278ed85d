"""parcferme's own failures are honest, whatever their reason."""

import pytest

import parcferme
from parcferme.model.reasons import Reason
from tests.support import pages
from tests.support.command import parcferme as command

QUESTION = "Who won the race at Monza?"


@pytest.mark.parametrize("reason", Reason)
def test_each_of_our_reasons_explains_a_failure(reason):
    sheet = {"status": "DECONSTRUCTION_FAILED", "reason": reason.value, "information_points": []}
    assert parcferme.audit_sheet(sheet).findings == ()


def test_a_record_without_points_passes_alone():
    record = parcferme.deconstruct_text(QUESTION, title="Monza")
    assert (record.fault.reason, parcferme.audit_sheet(record.to_dict()).findings) == ("no_information_points", ())


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_an_export_that_holds_one_passes(name):
    rows = [{"title": "Monza", "text": QUESTION}, {"title": pages.TITLE, "text": " ".join(pages.PARAGRAPHS)}]
    reasons = {record.fault and record.fault.reason for record in parcferme.run(rows, workers=1)}
    assert reasons == {"no_information_points", None}
    command("export", "-o", name)
    assert command("audit", name).code == 0
