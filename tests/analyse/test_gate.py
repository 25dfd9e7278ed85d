"""A draft that is hollow, or whose points are not in the text, stops at the gate with its own reason."""

import pytest

import parcferme
from parcferme.analyse import line
from parcferme.model.evidence import amended
from tests.support.pages import article


def shifted(points):
    return tuple(amended(point, start=point.start + 1, end=point.end + 1) for point in points)


@pytest.mark.parametrize(("harm", "reason"), [(lambda _: (), "no_information_points"), (shifted, "schema_mismatch")])
def test_a_bad_draft_never_becomes_a_sheet(monkeypatch, harm, reason):
    real = line.deconstruct

    def harmed(*arguments, **options):
        draft = real(*arguments, **options)
        return amended(draft, information_points=harm(draft.information_points))

    monkeypatch.setattr(line, "deconstruct", harmed)
    record = parcferme.deconstruct(article())
    assert (record.sheet, record.assessment) == (None, None)
    assert (record.fault.stage, record.fault.reason) == ("deconstruct", reason)
