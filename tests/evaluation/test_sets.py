import pytest

from evaluation.labels import Answer, label_figures, macro_f1
from evaluation.sets import document_of, half_of


def test_rows_of_one_document_stay_together():
    assert document_of("topic/sib200", "hi-7") == document_of("topic/sib200", "en-7") == "7"
    assert document_of("entities/gum", "GUM_news_a-25") == "GUM_news_a"
    assert document_of("quotes/polnear", "story-2#3.0") == "story-2"
    assert (half_of("a"), half_of("1")) == ("working", "reported")


def test_an_abstention_counts_as_wrong():
    answers = [Answer("a", "a", 0.9), Answer("a", "b", 0.9), Answer("b", "b", 0.6), Answer("a", None)]
    figures = list(label_figures("set", "type", macro_f1, answers))
    assert {figure.name: figure.value for figure in figures} == pytest.approx(
        {
            "type_macro_f1": (2 / 4 + 2 / 3) / 2,
            "type_coverage": 0.75,
            "type_calibration_error": (0.8 + 0.4) / 3,
            "type_right_when_sure": 0.5,
            "type_share_sure": 0.5,
        }
    )
    assert figures[0].beside == {"baseline": pytest.approx(6 / 7 / 2)}
