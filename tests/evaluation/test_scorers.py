import pytest

from evaluation.figures import shares
from evaluation.overlap import author_overlap, body_overlap, snippet_overlap, words
from evaluation.parts import pages, sheets, stories
from evaluation.parts.claims import average_precision
from evaluation.parts.invariants import is_name
from evaluation.product import Extraction

STORY = "The harbour reopened on Monday after the storm"


def values(figures):
    return {figure.name: figure.value for figure in figures}


def test_words_keep_their_marks_and_unspaced_scripts_count_characters():
    assert words("हिंदी ne\u00adws, 東京2020") == ["हिंदी", "news", "東", "京", "2020"]


def test_overlaps_count_shingles_snippets_and_names():
    assert body_overlap("a b c d e", "a b c d x y") == (1, 3, 2)
    assert body_overlap("a b", "a b").f1 == 1
    assert snippet_overlap({"with": ["harbour", "ferry"], "without": ["storm"]}, STORY) == (1, 2, 2)
    assert author_overlap(["Ana Ruiz"], ["ANA  RUIZ", "Desk", ""]) == (1, 2, 1)


def test_page_figures_tell_lost_from_badly_wrong_and_stopped_from_named():
    article = {"kind": "article", "body": STORY}
    cases = [
        (article, Extraction(STORY)),
        (article, Extraction("Accept all cookies to go on")),
        (article, Extraction(flag="paywall")),
        (article, Extraction(STORY, flag="low_confidence")),
        ({"kind": "login"}, Extraction(flag="paywall")),
        ({"kind": "not_found"}, Extraction(flag="paywall")),
        ({"kind": "listing"}, Extraction("word " * 100, "Shop")),
    ]
    results = [pages.Result(row | {"id": str(at)}, found) for at, (row, found) in enumerate(cases)]
    assert values(pages.score("set", results)) == pytest.approx(
        {
            "body_p": 2 / 3,
            "body_r": 1 / 2,
            "body_f1": 4 / 7,
            "lost": 1 / 4,
            "badly_wrong": 1 / 4,
            "ok_not_badly_wrong": 1 / 2,
            "ok_are_articles": 2 / 3,
            "articles_ok": 1 / 2,
            "articles_kept": 3 / 4,
            "walls_stopped": 1,
            "walls_named": 1 / 2,
            "other_pages_stopped": 0,
            "listings_stopped": 0,
            "non_article_passed": 1,
        }
    )


def test_a_sheet_loses_for_a_repeated_name_a_wrong_speaker_and_an_unfit_opening():
    news, quote = "Ana Ruiz opened the bridge in Vigo.", "“It is late,” she said."
    row = {
        "entities": [
            {"name": "Ana Ruiz", "kind": "person", "forms": ["Ruiz"], "main": True},
            {"name": "Vigo", "kind": "place", "forms": [], "main": False},
        ],
        "other_names": ["Spanish"],
        "speech": [{"sentence": quote, "speaker": "Ana Ruiz", "direct": True}],
        "main_news": [news],
        "unfit": [quote],
        "type": "report",
        "stance": "neutral",
        "domain": ["politics", "business"],
    }
    fields = {
        "text": f"{news} {quote}",
        "entities": {"value": [{"name": name, "kind": "person"} for name in ("Ana Ruiz", "Ruiz", "Spanish")]},
        "information_points": [{"kind": "quote", "text": quote, "speaker": "Vigo"}],
        "summary": {"evidence": [[0, 35], [36, 59]]},
        "type": {"value": "report"},
        "domain": {"value": "transport", "path": ["business", "transport"]},
    }
    assert values(shares("set", sheets.checks(row, fields))) == {
        "names_right": 0.5,
        "names_found": 0.5,
        "main_names_found": 1,
        "attributions_right": 0,
        "speakers_named": 0,
        "direct_quotes_kept": 1,
        "summary_good": 1,
        "top_has_main_news": 0,
        "top_stand_alone": 0,
        "type_right": 1,
        "stance_right": 0,
        "domain_right": 1,
    }


@pytest.mark.parametrize(
    ("grouping", "precision", "recall"),
    [({}, 1, 2 / 3), ({"a": "x", "b": "x"}, 1, 1), (dict.fromkeys("abc", "x"), 5 / 9, 1)],
)
def test_stories_are_scored_by_b_cubed(grouping, precision, recall):
    articles = [{"id": "a", "story": "fire"}, {"id": "b", "story": "fire"}, {"id": "c", "story": "vote"}]
    found = values(stories.score("set", articles, grouping))
    assert (found["precision"], found["recall"]) == pytest.approx((precision, recall))


def test_tied_scores_do_not_depend_on_their_order():
    assert average_precision([1, 1], [True, False]) == average_precision([1, 1], [False, True]) == 0.5


def test_pronouns_and_descriptions_are_not_named_speakers():
    row = {"language": "en", "text": "He left. Police said so, and Ruiz agreed."}
    speakers = ["He", "Police", "the company", "The Mayor", "Ruiz", "Ana de Ruiz"]
    assert [speaker for speaker in speakers if is_name(speaker, row)] == ["Ruiz", "Ana de Ruiz"]
