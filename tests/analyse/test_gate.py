"""A draft that is hollow, or whose points are not in the text, stops at the gate with its own reason."""

from dataclasses import replace

import pytest

import parcferme
from parcferme.analyse import pipeline as line
from parcferme.analyse.parse.verdict.problems import REASONS_BY_KIND
from parcferme.model.evidence import amended
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason
from parcferme.model.record import NO_ARTICLE_DELIVERED
from tests.support.pages import PARAGRAPHS, article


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


def test_a_sheet_without_a_title_is_suspect():
    record = parcferme.deconstruct_text("\n\n".join(PARAGRAPHS))
    assert (record.status, record.fault.reason) == ("SUSPECT", "no_title")


def test_a_doubt_about_the_text_makes_its_sheet_suspect(monkeypatch):
    real, doubt = line.parse, Problem(Reason.LOW_CONFIDENCE, ["Two readings differ."])
    monkeypatch.setattr(line, "parse", lambda *arguments, **options: replace(real(*arguments, **options), doubt=doubt))
    record = parcferme.deconstruct(article())
    assert (record.status, record.fault.observed) == ("SUSPECT", ("Two readings differ.",))


@pytest.mark.parametrize("reason", sorted({reason for reason, _ in REASONS_BY_KIND.values()}))
def test_a_doubted_text_that_states_nothing_fails_for_the_doubts_reason(monkeypatch, reason):
    real, doubt = line.parse, Problem(reason, ["It may be no story."])
    monkeypatch.setattr(line, "parse", lambda *arguments, **options: replace(real(*arguments, **options), doubt=doubt))
    record = parcferme.deconstruct_text("Who won the race at Monza?", title="Sorry")
    assert (record.status, record.fault.reason) == ("DECONSTRUCTION_FAILED", reason)
    assert (record.article is None) == (reason in NO_ARTICLE_DELIVERED)
    assert record.attempts[-1].outcome == reason
