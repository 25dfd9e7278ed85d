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


@pytest.mark.parametrize(
    "grown",
    [
        lambda count: "<time>Monday</time> " * count,
        lambda count: "<div>" * 150 + f"<b>{'<a href=/a>a</a>' * 10}</b>" * (count // 10),
        lambda count: f"<div>{'<p>By Anna Weller</p>' * 10}</div>" * (count // 10),
        lambda count: f"<section>{'<div>By Anna Weller</div>' * 10}</section>" * (count // 10),
    ],
    ids=["siblings", "links far down", "paragraphs in groups", "divs in groups"],
)
def test_it_is_not_asked_about_few_elements_in_a_shape_that_is_slow(grown):
    assert within_reach(Page(ARTICLE + grown(1_000), None))
    assert not within_reach(Page(ARTICLE + grown(3_000), None))


def test_it_is_asked_about_a_large_page_of_a_usual_shape():
    teaser = "<div><div><a href=/a><img src=a.jpg><b>Regatta week</b></a> <time>Monday</time></div></div>"
    assert within_reach(Page(ARTICLE + f"<section>{teaser * 50}</section>" * 40, None))
