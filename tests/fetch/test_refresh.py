"""Which pages count as a redirect."""

from datetime import UTC, datetime

import pytest

from parcferme.fetch.refresh import refresh_target
from parcferme.model.capture import Capture, Step
from tests.support.pages import article, shell

URL, STORY = "https://short.example/a", "https://short.example/story"
SCRIPT = "<script>" + "if (a < b) track('<p>seen</p>');" * 3000 + "</script>"


def meta(content):
    return f'<meta http-equiv="refresh" content="{content}">'


def target(page, header=None, content_type="text/html"):
    body = page.encode() if isinstance(page, str) else page
    capture = Capture(body, Step.FETCH, datetime.now(UTC), url=URL, http_status=200, content_type=content_type)
    return refresh_target(capture, header)


LEAD_ON = {
    "a long script": (shell(SCRIPT, meta("0;url=/story")), None),
    "the element after the script": (SCRIPT + meta("0; URL='/story'"), None),
    "styles and a notice": (f"<STYLE>{'p{top:0}' * 900}</STYLE>{meta('10;url=/story')}<p>This story has moved.", None),
    "a header": (shell(SCRIPT), "0;url=/story"),
}
STAY = {
    "an article that reloads": (article(head=meta("5")), None),
    "an article that reloads under another address": (article(head=meta("5;url=/a?again=1")), None),
    "an article with the header": (article(), "0;url=/story"),
    "an article with a noscript refresh": (article(head=f"<noscript>{meta('0;url=/no-js')}</noscript>"), None),
    "a shell with a noscript refresh": (shell(head=f"<noscript>{meta('0;url=/no-js')}</noscript>"), None),
    "a shell with a time-out": (shell(head=meta("1800;url=/signed-out")), None),
    "a shell that reloads": (shell(head=meta("1;url=/a#top")), None),
    "a shell that opens an app": (shell(head=meta("0;url=newsapp://story")), None),
    "a broken address": (shell(head=meta("0;url=http://[")), None),
    "a refresh in a comment": (shell(f"<!-- {meta('0;url=/story')} -->"), None),
}


@pytest.mark.parametrize("case", LEAD_ON)
def test_a_page_that_is_only_a_refresh_leads_on(case):
    assert target(*LEAD_ON[case]) == STORY


@pytest.mark.parametrize("case", STAY)
def test_any_other_page_stays(case):
    assert target(*STAY[case]) is None


def test_markup_inside_a_feed_is_no_refresh():
    assert target(f"<rss><item>{meta('0;url=/story')}</item></rss>", content_type="application/rss+xml") is None


@pytest.mark.parametrize("unclosed", ["<script>", "<!--", "<a ", "<div>"])
def test_unclosed_tags_hide_no_refresh(unclosed):
    assert target(meta("0;url=/story") + unclosed * 60_000) == STORY
