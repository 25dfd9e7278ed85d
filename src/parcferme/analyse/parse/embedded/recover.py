"""Choose the embedded story that is this page's own, and make a plain page of it."""

import json
from collections.abc import Iterable
from dataclasses import replace
from html import escape
from typing import TypeVar

from parcferme.analyse.parse.body.blocks import read_layout
from parcferme.analyse.parse.body.body import body_of
from parcferme.analyse.parse.document import open_page
from parcferme.analyse.parse.embedded.payloads import state_payloads
from parcferme.analyse.parse.embedded.stories import EmbeddedStory, stories_in
from parcferme.analyse.parse.parsed import Metadata
from parcferme.analyse.parse.verdict.view import LINK_SHARE, MIN_HEADLINE_WORDS, View, words_of
from parcferme.formats.addresses import web_address
from parcferme.model.evidence import Found, Indeterminate
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MIN_SHARED_WORDS = 0.6
"""The share of a story's headline that must be in the page's title, heading or address."""
OPENING_CHARS = 60

F = TypeVar("F")


def declared_story(view: View) -> EmbeddedStory | None:
    return _own_story(stories_in([item for item in view.articles if "articleBody" in item]), view)


def state_story(view: View) -> EmbeddedStory | None:
    return _own_story(stories_in(list(state_payloads(view.page))), view)


def reply_story(value: object, url: str | None) -> EmbeddedStory | Problem:
    stories = list(stories_in(value))
    titled = {story.title: story for story in stories if story.title}
    if len(titled) > 1:
        own = [story for story in titled.values() if _has_address(story, url)]
        listing = Problem(Reason.NOT_AN_ARTICLE, [f"The JSON holds {len(titled)} stories."], ["It is a listing."])
        return own[0] if len(own) == 1 else listing
    missed = Problem(Reason.EXTRACTOR_MISSED, ["The reply is JSON, with no story under a key that we know."])
    return max(titled.values() or stories, key=lambda story: len(story.html)) if stories else missed


def story_view(story: EmbeddedStory, url: str | None) -> View | Problem:
    """The story as a page of its own, so that it goes through the same checks as any other."""
    declared = {
        "@type": "NewsArticle",
        "headline": story.title,
        "author": [{"@type": "Person", "name": name} for name in story.authors],
        "datePublished": story.published,
        "dateModified": story.modified,
        "isAccessibleForFree": not story.paid,
        "wordCount": story.word_count,
    }
    linked_data = json.dumps({key: value for key, value in declared.items() if value not in (None, [])})
    head = '<script type="application/ld+json">' + linked_data.replace("<", "\\u003c") + "</script>"
    heading = f"<h1>{escape(story.title)}</h1>" if story.title else ""
    page = open_page(f"<html><head>{head}</head><body><article>{heading}{story.html}</article></body></html>", url)
    if isinstance(page, Problem):
        return page
    layout = read_layout(page)
    apart: list[bool] = []
    for box in layout.boxes:
        apart.append(box.tag in ("figure", "aside", "nav", "form", "h1") or (bool(apart) and apart[box.parent]))
    for block in layout.blocks:
        is_text = block.link_share < LINK_SHARE and block.text != story.title
        block.chosen = is_text and not (apart[block.box] or block.hidden)
    body = body_of(page, [block for block in layout.blocks if block.chosen], 1.0, layout.blocks)
    return View(page, body, body.blocks)


def merged_metadata(story: Metadata, page: Metadata | None, *, origin: str) -> Metadata:
    """Prefer the embedded story's own metadata, and fill its gaps from the page."""
    around = page or story

    def choose(own: F, other: F) -> F:
        if isinstance(own, Found) and own.state == "OBSERVED":
            return type(own).model_validate({**vars(own), "origin": origin})
        return other if isinstance(own, Indeterminate) else own

    return replace(
        around,
        title=choose(story.title, around.title),
        authors=choose(story.authors, around.authors),
        published=choose(story.published, around.published),
        modified=choose(story.modified, around.modified),
    )


def _own_story(found: Iterable[EmbeddedStory], view: View) -> EmbeddedStory | None:
    stories = sorted(found, key=lambda story: (story.title is None, -len(story.html)))
    if not stories:
        return None
    headlines = [view.heading, view.title, *view.page.metas.get("og:title", ())]
    named = words_of(" ".join([*headlines, view.page.url or ""]))
    opening = escape(view.text[:OPENING_CHARS])
    for story in stories:
        words = words_of(story.title or "")
        if _has_address(story, view.page.url) or (
            len(words) > 1 and len(words & named) >= MIN_SHARED_WORDS * len(words)
        ):
            return story
    promised = max(map(words_of, headlines), key=len)
    for story in stories:
        if len(opening) >= OPENING_CHARS and opening in story.html:
            return story
        on_topic = len(promised & words_of(story.html)) >= len(promised) / 2
        if story.title is None and len(promised) >= MIN_HEADLINE_WORDS and on_topic:
            return story
    alone = len({story.title for story in stories if story.title}) == 1
    elsewhere = view.page.url and any("/" in address for address in stories[0].addresses)
    return stories[0] if alone and not view.text and len(promised) < MIN_HEADLINE_WORDS and not elsewhere else None


def _has_address(story: EmbeddedStory, url: str | None) -> bool:
    here = web_address(url) if url else None
    path = here.pathname.rstrip("/") if here else ""
    for address in story.addresses if path else ():
        there = web_address(address, url) if "/" in address else None
        if (there and there.pathname.rstrip("/") == path) or path.rpartition("/")[2] == address:
            return True
    return False
