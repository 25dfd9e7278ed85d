"""A story of many pages is analysed at its first page and at its last, however it ends."""

from pathlib import Path

import pytest

import parcferme
from tests.support.command import parcferme as command
from tests.support.pages import PARAGRAPHS, article
from tests.support.sabotage import sabotage

PAGES = 6


def lines(number):
    own = [f"The gearbox of car {number}{letter} failed in testing at Dunmarrow, the team said." for letter in "abc"]
    return list(PARAGRAPHS) if number == 1 else own


def serve_story(site, *, missing=None, repeated=None):
    for number in range(PAGES, 0, -1):
        onward = f'<a rel="next" href="/story/{number + 1}">Next page</a>' if number < PAGES else ""
        pager = f'<div class="pager">Page {number} of {PAGES} {onward}</div>'
        page = article(paragraphs=lines(2 if number == repeated else number), after=pager)
        url = site.serve(f"/story/{number}" if number > 1 else "/story", page, status=404 if number == missing else 200)
    return url


def read(url, **settings):
    (record,) = parcferme.run(url, allow_private=True, delay=0, render=False, **settings)
    return record


def text_of(pages):
    return "\n\n".join(line for number in range(1, pages + 1) for line in lines(number))


def test_the_pages_are_parsed_together_once_and_replay_agrees(site, monkeypatch, tmp_path):
    sabotage(monkeypatch, tmp_path, "parse", "with open('parsed', 'a') as log: print(len(args[0]), file=log)")
    record = read(serve_story(site))
    assert Path("parsed").read_text().split() == ["1", str(PAGES)]
    assert (record.status, record.article.text) == ("OK", text_of(PAGES))
    assert [(each.step, each.outcome, each.counts.text_chars) for each in record.attempts] == [
        ("next_page" if number > 1 else "fetch", "truncated" if number < PAGES else "ok", len(text_of(number)))
        for number in range(1, PAGES + 1)
    ]
    assert command("replay").code == 0
    assert list(parcferme.records()) == [record]


@pytest.mark.parametrize(
    ("faults", "settings", "pages", "observed"),
    [
        ({"missing": 4}, {}, 3, "Step next_page gave not_found"),
        ({"repeated": 4}, {}, 3, "Page 4 of the story added no text."),
        ({}, {"max_pages": 4}, 4, "The limit of 4 pages"),
    ],
)
def test_a_story_that_breaks_off_keeps_every_page_before(site, faults, settings, pages, observed):
    record = read(serve_story(site, **faults), **settings)
    assert (record.status, record.fault.reason, record.article.text) == ("SUSPECT", "truncated", text_of(pages))
    assert " ".join(record.fault.observed).count(observed) == 1
    assert (len(record.attempts), site.count("/story/5")) == (4, 0)


def test_the_first_page_stands_if_the_joined_pages_cannot_be_analysed(site, monkeypatch, tmp_path):
    sabotage(monkeypatch, tmp_path, "parse", "assert len(args[0]) == 1")
    record = read(serve_story(site))
    assert (record.status, record.fault.reason, record.article.text) == ("SUSPECT", "truncated", text_of(1))
    assert "Step next_page gave internal_error" in " ".join(record.fault.observed)
