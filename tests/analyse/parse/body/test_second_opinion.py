import pytest

from parcferme.analyse.parse.body.second_opinion import second_opinion, within_reach
from parcferme.analyse.parse.page import Page

STORY = [
    f"On day {n} of the regatta the wind rose after noon, and the crews came home under half sail." for n in range(6)
]
ARTICLE = "<article><h1>Regatta week</h1>" + "".join(f"<p>{text}</p>" for text in STORY) + "</article>"


def test_it_gives_paragraphs_without_the_headline():
    body = second_opinion(Page(f"<html><body>{ARTICLE}</body></html>", None))
    assert [body.text[part.start : part.end] for part in body.paragraphs] == STORY


@pytest.mark.parametrize("excess", ["<div>" * 300, "<p>a</p>" * 21_000, "a" * 2_600_000], ids=["deep", "many", "long"])
def test_it_is_not_asked_about_a_page_that_it_would_cut_or_crawl_through(excess):
    page = Page(f"<html><body>{ARTICLE}{excess}</body></html>", None)
    assert not within_reach(page)
    assert second_opinion(page).text == ""
