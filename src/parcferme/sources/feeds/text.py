"""Reads a feed's titles, and its copy of a story if that copy looks complete."""

import re
from datetime import datetime
from html import escape, unescape

from parcferme.formats.text import storable
from parcferme.model.capture import Capture, Step
from parcferme.sources.feeds.stories import FeedEntry
from parcferme.sources.rows.snippets import excerpt_marks

MIN_CONTENT_CHARS = 500
"""WordPress cuts an excerpt at 55 words, some 350 characters."""
MIN_SUMMARY_CHARS = 1500
"""A summary counts as the whole story only at about four times the length of such an excerpt."""
MIN_POST_CHARS = 100
"""The shortest live-blog post that is used. Shorter text would fail analysis, so the page is fetched instead."""
ENDING_CHARS = 250
"""Room for an excerpt's mark and a line of credit after it."""

_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_SPACES = re.compile(r"\s{2,}|[^\S ]")  # `split` would hold each word of a long story as an object.
_REFERENCE = re.compile(r"&#?\w{1,32};")
_CUT = re.compile(r"[\[(](?:…|\.\.\.)[\])]|(?:…|\.\.\.)[\s»›→>]*$")


def plain(markup: str) -> str:
    return _SPACES.sub(" ", unescape(_TAG.sub("", markup.replace("</p>", " ")))).strip()


def unescaped(text: str) -> str:
    """For text that was escaped twice. Without its semicolon, the `&not` of "tips&notes" is no reference."""
    return _REFERENCE.sub(lambda found: unescape(found[0]), text)


def usable_title(text: str) -> str:
    """The title with its spaces tidied, or "" if it did not decode."""
    return "" if "\ufffd" in text else " ".join(text.split())


def as_html(text: str) -> str:
    paragraphs = re.split(r"\n\s*\n", text) if re.search(r"\n[ \t\r]*\n", text) else text.splitlines()
    return "".join(f"<p>{escape(paragraph.strip())}</p>" for paragraph in paragraphs if paragraph.strip())


def story_page(story: FeedEntry, url: str | None, at: datetime) -> Capture | None:
    markup, least = story.text, _least_chars(story)
    if len(markup) < least:
        return None
    text = plain(markup)
    ending = text[-ENDING_CHARS:].casefold()
    if len(text) < least or _CUT.search(ending) or any(mark in ending for mark in excerpt_marks()):
        return None
    headline = escape(storable(story.title))
    page = (
        f'<!doctype html><html><head><meta charset="utf-8"><title>{headline}</title></head>'
        f"<body><article><h1>{headline}</h1>{markup}</article></body></html>"
    )
    return Capture(page.encode(), Step.FEED, at, url=url, content_type="text/html; charset=utf-8")


def _least_chars(story: FeedEntry) -> int:
    is_content = story.content not in ("", story.summary)
    if story.has_own_text:
        # A short summary that links to the top of a page is more likely that page's teaser than a post.
        return MIN_POST_CHARS if is_content or story.anchor else MIN_CONTENT_CHARS
    return MIN_CONTENT_CHARS if is_content else MIN_SUMMARY_CHARS
