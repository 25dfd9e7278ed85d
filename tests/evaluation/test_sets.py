import pytest

from evaluation.sets import Answer, document_of, half_of, label_figure


def test_rows_of_one_document_stay_together():
    assert document_of("topic/sib200", "hi-7") == document_of("topic/sib200", "en-7") == "7"
    assert document_of("entities/gum", "GUM_news_a-25") == "GUM_news_a"
    assert document_of("quotes/polnear", "story-2#3.0") == "story-2"
    assert (half_of("a"), half_of("1")) == ("working", "reported")


def test_an_abstention_counts_as_wrong():
    answers = [Answer("a", "a", 0.9), Answer("a", "b", 0.9), Answer("b", "b", 0.6), Answer("a", None)]
    figure = label_figure("field", "set", "macro-F1", answers, None)
    assert figure.value == pytest.approx((2 / 4 + 2 / 3) / 2)
    assert (figure.coverage, figure.sure_accuracy, figure.sure_coverage) == (0.75, 0.5, 0.5)
    assert figure.calibration_error == pytest.approx((0.8 + 0.4) / 3)
    assert figure.baseline == pytest.approx(6 / 7 / 2)
