import copy
import json
from datetime import UTC, date, datetime

import jsonschema
import pytest

import parcferme
from parcferme import Record
from parcferme.model.reasons import REASONS, Reason
from parcferme.model.record import FoundMoment
from tests.support.pages import article

UNKNOWN = {"state": "INDETERMINATE", "value": None, "reason": "not_stated"}


@pytest.fixture(scope="module")
def good():
    return parcferme.deconstruct(article(), "https://gridline.example/f1/okonde-wins").to_dict()


@pytest.fixture(scope="module")
def failed():
    return parcferme.deconstruct(b"", "https://gridline.example/f1/okonde-wins").to_dict()


def changed(row, path, value):
    row = part = copy.deepcopy(row)
    *parents, last = [int(key) if key.isdigit() else key for key in path.split(".")]
    for key in parents:
        part = part[key]
    part[last] = value
    return row


def test_a_record_survives_json_and_fits_its_schema(good, failed):
    for row in (good, failed):
        assert Record.from_dict(json.loads(json.dumps(row))).to_dict() == row
        jsonschema.validate(row, Record.model_json_schema(mode="serialization"))
    assert (good["schema"], good["status"], failed["status"]) == (1, "OK", "DECONSTRUCTION_FAILED")


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ("sheet.information_points", [], "at least 1 item"),
        ("sheet", None, "needs a sheet"),
        ("article", None, "needs a sheet, an article"),
        ("raw", None, "raw"),
        ("assessment", None, "has an assessment"),
        ("status", "DECONSTRUCTION_FAILED", "no sheet"),
        ("status", "SUSPECT", "has a fault"),
        ("sheet.title", UNKNOWN, "needs a title"),
        ("sheet.title.value", "  ", "blank"),
        ("sheet.title.origin", "", "origin"),
        ("sheet.title.origin", "rule:guess", "inferred, not observed"),
        ("sheet.domain.path", ["sport"], "does not end in"),
        ("sheet.stance", {"state": "INDETERMINATE", "value": "neutral", "reason": "x"}, "value"),
        ("sheet.stance", {"state": "INDETERMINATE", "value": None}, "reason"),
        ("sheet.information_points.0.text", "Something that was never written.", "not the article's text"),
        ("sheet.information_points.0.start", 1, "not the article's text"),
        ("sheet.summary.evidence", [[5, 10**6]], "outside the text"),
        ("assessment.entities.value.0.mentions", [[9, 9]], "empty or outside"),
        ("counts.text_chars", 0, "text_chars"),
        ("counts.filled_fields", 1, "filled_fields"),
        ("counts.raw_bytes", 0, "0 raw bytes"),
        ("attempts", [], "at least 1 item"),
        ("schema", 2, "schema"),
    ],
)
def test_a_hollow_or_dishonest_record_cannot_be_read(good, path, value, complaint):
    with pytest.raises(ValueError, match=complaint):
        Record.from_dict(changed(good, path, value))


def test_a_span_may_end_at_the_texts_end_but_not_past_it(good):
    text = good["article"]["text"]
    last = good["sheet"]["information_points"][0] | {"text": text[-20:], "start": len(text) - 20}
    for path, ending_at in (
        ("sheet.summary.evidence", lambda end: [[0, end]]),
        ("sheet.information_points", lambda end: [last | {"end": end}]),
    ):
        assert Record.from_dict(changed(good, path, ending_at(len(text)))).status == "OK"
        with pytest.raises(ValueError, match="text"):
            Record.from_dict(changed(good, path, ending_at(len(text) + 1)))


def test_a_failure_needs_a_fault_whose_reason_fits_its_stage(failed):
    with pytest.raises(ValueError, match="has a fault"):
        Record.from_dict(changed(failed, "fault", None))
    with pytest.raises(ValueError, match="does not arise"):
        Record.from_dict(changed(failed, "fault.stage", "assess"))


def test_a_walls_words_are_never_an_articles_text(good, failed):
    row = good | {"status": "DECONSTRUCTION_FAILED", "sheet": None, "assessment": None}
    with pytest.raises(ValueError, match="not an article's text"):
        Record.from_dict(row | {"fault": failed["fault"] | {"reason": "paywall"}})


@pytest.mark.parametrize(("path", "value"), [("sheet", None), ("sheet.information_points", [])])
def test_the_json_schema_holds_the_gate_too(good, path, value):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(changed(good, path, value), Record.model_json_schema(mode="serialization"))


@pytest.mark.parametrize("moment", [date(2026, 3, 1), datetime(2026, 3, 1, tzinfo=UTC)])
def test_a_date_and_a_midnight_stay_apart(moment):
    found = FoundMoment(state="OBSERVED", value=moment, origin="meta", confidence=1)
    assert type(FoundMoment.model_validate_json(found.model_dump_json()).value) is type(moment)


def test_every_reason_has_its_advice():
    assert set(REASONS) == set(Reason)


def test_the_published_schema_allows_keys_that_it_does_not_know():
    schema = Record.model_json_schema(mode="serialization")
    assert all(part.get("additionalProperties", True) for part in (schema, *schema["$defs"].values()))
