import json
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.analyse.parse.body.extract import extract_body
from parcferme.analyse.parse.metadata.read import bare_metadata, read_declared, read_metadata
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.parsed import Declared, Term
from tests.support.metadata import STORY, linked, meta, news, read

CASES = Path(__file__).parents[3] / "cases"
ROWS = [json.loads(line) for line in (CASES / "expected.jsonl").read_text("utf-8").splitlines()]


@pytest.mark.parametrize("case", [row for row in ROWS if row["outcome"] == "article"], ids=lambda row: row["file"])
def test_cases_have_their_title_date_and_authors(case):
    page = Page((CASES / case["file"]).read_text("utf-8"), case["url"])
    body = extract_body(page)
    found = read_metadata(page, body.text, body.first)
    assert found.title.value == case["title"]
    assert (found.published.value and found.published.value.isoformat()[:10]) == case["date"]
    assert list(found.authors.value or []) == case["authors"]


def test_declared_terms_keep_their_origin():
    trail = linked({"@type": "BreadcrumbList", "itemListElement": [{"name": "Sport"}, {"item": {"name": "GT"}}]})
    head = news(keywords="rain, tyres", image={"url": "/a.jpg"}, description="Wet &amp; dark") + trail
    page = Page(head + meta("article:section", "Endurance") + '<link rel="canonical" href="/w">', "https://g.example/")
    assert read_declared(page) == Declared(
        types=(Term("NewsArticle", "json-ld"),),
        sections=(Term("Sport", "json-ld"), Term("GT", "json-ld"), Term("Endurance", "meta")),
        keywords=(Term("rain", "json-ld"), Term("tyres", "json-ld")),
        description="Wet & dark",
        canonical_url="https://g.example/w",
        image="https://g.example/a.jpg",
    )


def test_bare_text_has_what_its_words_and_address_give():
    found = bare_metadata(STORY, "https://www.gridline.example/2026/02/03/win")
    values = (found.title.value, found.language.value, found.site_name.value, found.published.value)
    assert values == (None, "en", "gridline.example", date(2026, 2, 3))
    assert bare_metadata(STORY, None).site_name.reason == "not_stated"


def test_deep_and_long_openings_are_read():
    assert read("<p>3 May 2026</p>" + "<div>" * 2000 + "</div>" * 2000 + "<p>x</p>" * 5000).published.value == date(
        2026, 5, 3
    )


FRAGMENTS = [
    "\0",
    "\ud800",
    "&#xD800;",
    "&#0;",
    "<b>",
    " - ",
    "|",
    " ",
    ",",
    ".",
    "By ",
    "Ana",
    "and",
    "/",
    "#e",
    "http://",
    "²",
]
FRAGMENTS += [
    "2026-02-03",
    "T25:00",
    "T10:00",
    "+99",
    "3 May 2026",
    " 10:15 ",
    "GMT",
    "-0530",
    "१",
    "Gridline",
    "<h1>",
    "<time>",
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=6).map("".join)
KEYS = [
    "headline",
    "author",
    "publisher",
    "datePublished",
    "dateModified",
    "image",
    "keywords",
    "name",
    "url",
    "@id",
    "itemListElement",
    "item",
    "mainEntity",
]
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from([*KEYS, "@type"]), inner, max_size=3),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.dictionaries(st.sampled_from(KEYS), VALUES), TEXTS, TEXTS, TEXTS)
def test_any_json_ld_and_byline_give_clean_strings(fields, under, h1, name):
    under, h1, name = (text.replace("\ud800", "") for text in (under, h1, name))
    head = linked({"@type": ["NewsArticle", "BreadcrumbList"], **fields}) + meta("og:site_name", name)
    found = read(f"<p class=byline>{under}</p>", head=f"{head}<title>{name}</title>", h1=h1)
    terms = [term.text for term in found.declared.sections + found.declared.keywords]
    for text in filter(None, [found.title.value, found.site_name.value, *(found.authors.value or ()), *terms]):
        assert text.isprintable()
        assert text == text.strip()
        assert "<b>" not in text
