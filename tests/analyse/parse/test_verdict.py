"""The page-level probabilities, and what reading does with them."""

import re
from random import Random

import pytest

import parcferme
from evaluation.cut_pages import cut_pages
from parcferme.analyse.parse import reading
from parcferme.analyse.parse.body.body import Body, join_paragraphs
from parcferme.analyse.parse.body.extract import extract_body
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.verdict.evidence import evidence_of
from parcferme.analyse.parse.verdict.model import shipped_verdict
from parcferme.model.capture import Step
from parcferme.model.reasons import Reason
from tests.support.pages import PARAGRAPHS, TITLE, article

COOKIES = (
    "<div><p>We use cookies to store information on your device, personalise adverts and measure how you use the site. "
    "You can withdraw your consent at any time.</p><button>Accept all</button></div>"
)


def read(html, url=None):
    tries = reading.Tries(float)
    return reading.read_page(Page(html, url), tries), [each.step for each in tries.made]


def goods(form):
    return "".join(form.format(n=n) for n in range(40))


def test_shipped_weights_are_for_the_signals_of_today():
    assert shipped_verdict().names == tuple(evidence_of(reading.first_view(Page(article(), None))).signals)


def test_plain_story_is_not_shown_to_the_second_extractor():
    result, steps = read(article())
    assert (result.rejection, result.doubt, steps) == (None, None, [None])


def test_shop_with_a_long_description_is_doubted_and_keeps_its_text():
    shelf = goods('<div><a href="/i/{n}">Cap {n}</a><div>${n}.00</div><button>Add to cart</button></div>')
    html = f"<title>Caps</title><h1>Caps</h1><div>{shelf}</div><div><p>{'</p><p>'.join(PARAGRAPHS)}</p></div>"
    result, steps = read(html, "https://shop.example/caps")
    assert result.doubt.reason is Reason.NOT_AN_ARTICLE
    assert PARAGRAPHS[0] in result.view.text
    assert Step.SECOND_EXTRACTOR not in steps


@pytest.mark.parametrize("item", ['<li><a href="/i/{n}">Cap {n}</a></li>', "<li>${n}.00</li>"])
def test_listing_under_a_cookie_banner_is_no_wall(item):
    shelf = goods(item)
    result, _ = read(f"<title>Caps</title><ul>{shelf}</ul>{COOKIES}", "https://shop.example/caps")
    assert result.rejection.reason is Reason.NOT_AN_ARTICLE


@pytest.mark.parametrize(("theirs", "reason"), [(PARAGRAPHS, None), (PARAGRAPHS[:1], Reason.LOW_CONFIDENCE)])
def test_unsure_text_is_cleared_only_by_agreement(monkeypatch, theirs, reason):
    monkeypatch.setattr(reading, "UNSURE", 0)
    monkeypatch.setattr(
        reading, "second_opinion", lambda page, quick: Body(*join_paragraphs((p, "prose") for p in theirs))
    )
    result, steps = read(article())
    assert (result.doubt and result.doubt.reason) is reason
    assert result.view.paragraphs == list(PARAGRAPHS)
    assert steps == [None, Step.SECOND_EXTRACTOR]


@pytest.mark.parametrize(
    ("theirs", "reason"),
    [
        (PARAGRAPHS * 4, None),
        (PARAGRAPHS[:3], Reason.EXTRACTOR_MISSED),
        (["Share", "7 April 2026", PARAGRAPHS[0], "Photo: K. Lind"], Reason.EXTRACTOR_MISSED),
    ],
)
def test_text_that_only_the_second_extractor_finds_must_read_like_a_story(monkeypatch, theirs, reason):
    monkeypatch.setattr(reading, "extract_body", lambda page: Body(blocks=extract_body(page).blocks))
    monkeypatch.setattr(
        reading, "second_opinion", lambda page, quick: Body(*join_paragraphs((p, "prose") for p in theirs))
    )
    result, steps = read(article())
    assert (result.rejection, result.doubt and result.doubt.reason) == (None, reason)
    assert steps == [None, Step.SECOND_EXTRACTOR]


def test_extractor_out_of_reach_is_reported_as_unasked(monkeypatch):
    monkeypatch.setattr(reading, "UNSURE", 0)
    result, steps = read(article() + "<div>" * 300)
    assert result.doubt.reason is Reason.LOW_CONFIDENCE
    assert "was not asked" in result.doubt.observed[-1]
    assert steps == [None]


def test_vast_plain_story_is_not_doubted(monkeypatch):
    monkeypatch.setattr(reading, "UNSURE", 0)
    text = "".join(f"<p>On day {n}: {PARAGRAPHS[0] * 3}</p>" for n in range(1000))
    result, steps = read(f"<title>The log</title><article><h1>The log</h1>{text}</article>")
    assert (result.doubt, steps) == (None, [None])


def test_fault_gives_the_numbers_and_names_the_sort_of_page():
    cards = "".join(f'<h2><a href="/{n}">{line[:45]}</a></h2><p>{line}</p>' for n, line in enumerate(PARAGRAPHS * 2))
    fault = parcferme.deconstruct(f"<title>Gridline</title><h1>Gridline</h1>{cards}", "https://gridline.example/").fault
    assert fault.reason is Reason.NOT_AN_ARTICLE
    assert re.search(r"scores 0\.\d\d as an article, and \d\.\d\d as a home page", fault.observed[0])
    assert fault.inferred == ("It is probably a home page.",)


@pytest.mark.parametrize("url", [None, "https://news.example/a", "https://news.example/"])
@pytest.mark.parametrize("count", [2, 3, 5])
def test_bare_report_is_ok_at_any_address(url, count):
    html = f"<title>{TITLE}</title><h1>{TITLE}</h1><p>{'<p>'.join(PARAGRAPHS[:count])}"
    assert parcferme.extract(html, url).suspect is None


def test_report_under_a_cookie_dialog_is_ok():
    result = parcferme.extract(article(paragraphs=PARAGRAPHS[:3]).replace("<body>", f"<body>{COOKIES}"))
    assert (result.text, result.suspect) == ("\n\n".join(PARAGRAPHS[:3]), None)


@pytest.mark.parametrize(
    "after",
    ['<p><a href="https://other.example/1">Read the rest</a></p>', '<p>Slide 1 of 9</p><a href="?s=2">Next</a>'],
)
def test_free_page_with_a_part_of_its_story_is_no_paywall(after):
    result = parcferme.extract(article(paragraphs=PARAGRAPHS[:2], after=after), "https://gridline.example/f1/win")
    assert result.suspect is Reason.TRUNCATED
    assert PARAGRAPHS[0] in result.text


@pytest.mark.parametrize(
    "notice",
    [
        "JavaScript is turned off in your browser. Turn it on and reload to use this website.",
        "Um diese Website anzuzeigen, müssen Sie JavaScript in den Einstellungen Ihres Browsers einschalten.",
    ],
)
def test_bare_notice_that_asks_for_javascript_is_never_text(notice):
    assert parcferme.extract(f"<title>Gridline</title><p>{notice}</p>").reason is Reason.JS_SHELL
    assert parcferme.deconstruct_text(notice).fault.reason is Reason.JS_SHELL


def test_cut_pages_keep_the_frame_and_lose_the_story():
    story = [f"On day {day}: {PARAGRAPHS[0]}" for day in range(8)]
    html = f"<title>The log</title><article><h1>The log</h1><p>{'<p>'.join(story)}</article><footer>Our terms</footer>"
    (brief, left), (emptied, nothing) = cut_pages(reading.first_view(Page(html, None)), Random(0))
    assert 0 < len(left) < len(story)
    assert [line for line in story if line in brief.html] == left
    assert (emptied.tree.body.text(separator="|"), nothing) == ("The log|Our terms", [])
