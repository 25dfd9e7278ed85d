import json
import random
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.analyse.parse.nesting import nesting_problem
from parcferme.analyse.parse.parsed import Parsed
from tests.support.parsing import HEADLINE, HINDI_STORY, STORY, capture, parse_all, parse_one, story_page, verdict

TEXT = "\n\n".join(STORY)
STATUSES = {
    "access_denied": (401, 403, 451),
    "paywall": (402,),
    "not_found": (404, 410),
    "timeout": (408,),
    "rate_limited": (429,),
    "server_error": (500, 503),
    "empty_body": (204,),
    "truncated": (206,),
}


@pytest.mark.parametrize(("status", "reason"), [(status, key) for key, each in STATUSES.items() for status in each])
def test_status_decides_whatever_the_body(status, reason):
    assert verdict(parse_one(story_page(), http_status=status)) == reason


@pytest.mark.parametrize("status", [202, 403, 429, 503])
def test_challenge_is_told_from_a_refusal(status):
    assert verdict(parse_one("", http_status=status, headers={"cf-mitigated": "challenge"})) == "bot_challenge"
    assert verdict(parse_one("<p>Checking your browser</p>", http_status=status)) == "bot_challenge"


@pytest.mark.parametrize(
    ("body", "content_type", "reason"),
    [
        (b"", None, "empty_body"),
        (b"\xef\xbb\xbf \n", "text/plain", "empty_body"),
        (b"<html><body></body></html>", None, "empty_body"),
        (b"%PDF-1.7 words", "text/html", "truncated"),
        (random.Random(1).randbytes(4000), None, "unsupported_type"),
        (b"words", "image/webp", "unsupported_type"),
        (b'<?xml version="1.0"?><rss version="2.0"></rss>', "text/xml", "unsupported_type"),
        (b"[" * 100_000, "application/json", "too_large"),
    ],
    ids=range(8),
)
def test_bytes_that_are_no_page(body, content_type, reason):
    assert verdict(parse_one(body, content_type=content_type)) == reason


def test_size_limit():
    assert verdict(parse_all(capture(story_page()), max_bytes=100)) == "too_large"


@pytest.mark.parametrize(
    "unit", ["<div>", "<b>", "<x-y>", "<div/>", "<ul><li>", "<table><td>", "<div></i>", "<span><div></span>"]
)
def test_deep_nesting_is_refused(unit):
    assert verdict(parse_one(unit * 100_000)) == "too_large"


@pytest.mark.parametrize(
    "unit", ["<p>a", "<li><span>a", "<tr><td>a<td>b", "<br>", "<svg><path/></svg>", "<!-- <div> -->"]
)
def test_unclosed_siblings_are_not_nesting(unit):
    assert nesting_problem((unit * 20_000).encode()) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings(encoding):
    assert parse_one(story_page(HINDI_STORY).encode(encoding)).text == "\n\n".join(HINDI_STORY)


@pytest.mark.parametrize(
    "body",
    [TEXT, "\r\n".join(STORY), "\n\n\n".join(textwrap.fill(line, 60) for line in STORY)],
    ids=["spaced", "lines", "wrapped"],
)
def test_bare_text_gives_the_same_however_it_was_saved(body):
    result = parse_one(f"{HEADLINE}\n\n{body}\n", content_type="text/plain")
    assert (result.text, result.metadata.title.value, result.metadata.title.state) == (TEXT, HEADLINE, "INFERRED")


def test_bare_text_title_is_the_users_or_unknown():
    assert parse_one(TEXT, content_type="text/plain").metadata.title.state == "INDETERMINATE"
    given_title = parse_one(TEXT, content_type="text/plain", title="Mine").metadata.title
    assert (given_title.value, given_title.origin) == ("Mine", "user")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"{STORY[0]}\n\nSubscribe to continue reading.", "paywall"),
        ("Please verify you are a human to continue.", "bot_challenge"),
        ("Please enable JavaScript to view this page.", "js_shell"),
        ("We use cookies and share personal data with partners for advertising.", "consent_wall"),
        ("\ufffd" * 200, "garbled_text"),
    ],
)
def test_bare_text_can_be_a_wall(text, reason):
    assert verdict(parse_one(text, content_type="text/plain")) == reason


_KEYS = st.sampled_from(["title", "body", "content", "text", "type", "author", "date", "url", "wordCount", "@type"])
_LEAVES = st.none() | st.integers() | st.text() | st.sampled_from([TEXT, "\ud83d", "NewsArticle", "<p>\0</p>"])
_JSON = st.recursive(_LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner), max_leaves=12)
_PAGE = story_page().encode()
_BODIES = (
    st.binary()
    | _JSON.map(json.dumps)
    | _JSON.map(lambda value: f'<script id="__NUXT_DATA__" type="application/json">{json.dumps(value)}</script>')
    | st.builds(
        lambda at, junk, end: _PAGE[:at] + junk + _PAGE[at:end], st.integers(0, 1200), st.binary(), st.integers(0, 1500)
    )
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(_BODIES, st.sampled_from([None, "text/plain", "application/json"]))
def test_any_bytes_give_a_sound_text_or_a_reason(body, content_type):
    result = parse_one(body, content_type=content_type)
    assert result.tries[0].step is None
    if isinstance(result, Parsed):
        assert result.text.strip()
        assert b"\0" not in result.text.encode()
        assert "\n\n".join(result.text[each.start : each.end] for each in result.paragraphs) == result.text
    else:
        assert result.problem.observed


def test_formatting_that_the_parser_would_copy_without_end_is_refused():
    assert verdict(parse_one("".join(f"<p><b id={n}>a</p>" for n in range(2_500)))) == "too_large"
    assert nesting_problem(('<p><font size="2">a' * 20_000).encode()) is None
