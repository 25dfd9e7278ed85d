"""Makes a failed input's profile from the title in its feed, row or wall."""

import math
from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime

from pydantic import JsonValue

from parcferme.analyse.stories.profile import FULL_WEIGHT, WEIGHT_BITS, Profile, timed
from parcferme.analyse.stories.terms import is_number, is_unspaced, term_of, words_in
from parcferme.model.capture import Capture
from parcferme.model.reasons import Reason
from parcferme.model.stated import stated_in

TITLE_CHARS = 400
KEEPS_ITS_TITLE = (
    Reason.PAYWALL,
    Reason.CONSENT_WALL,
    Reason.ACCESS_DENIED,
    Reason.JS_SHELL,
    Reason.TRUNCATED,
    Reason.EXTRACTOR_MISSED,
    Reason.NO_INFORMATION_POINTS,
)
"""After these, the page may still bear the story's title. A challenge or an error page has only its own."""
_HEAD_BYTES = 200_000
_MOST_WORDS = 24
_SHORTEST_WORD_BYTES = 3


def title_profile(title: str, published: datetime | date | None, tried_at: datetime) -> Profile:
    words = [word for word in words_in(title) if is_number(word) or len(word.encode()) >= _SHORTEST_WORD_BYTES]
    # Half of the pairs of characters in an unspaced text lie across two words, and seldom recur.
    weights = {term_of(word): 0.7 if is_unspaced(word) else 1 for word in words[:_MOST_WORDS]}
    length = math.hypot(*weights.values())
    terms = tuple(term << WEIGHT_BITS | round(weight / length * FULL_WEIGHT) for term, weight in weights.items())
    return timed(published, tried_at)._replace(words=terms)


def stated_date(extra: Mapping[str, JsonValue]) -> date | None:
    """None if the row gives no date that can be read."""
    if (cell := stated_in(extra).published) is None:
        return None
    from parcferme.analyse.stated import Unusable, stated_moment

    try:
        return stated_moment(cell.value)
    except Unusable:
        return None


def wall_title(capture: Capture) -> str | None:
    """The title that the page declares, without the site's name, which is taken to be its shorter part."""
    from parcferme.analyse.parse.document import open_document
    from parcferme.analyse.parse.metadata.site import SEPARATOR
    from parcferme.analyse.parse.metadata.stated_titles import window_title
    from parcferme.analyse.parse.page import Page

    page = open_document(replace(capture, body=capture.body[:_HEAD_BYTES]), max_bytes=_HEAD_BYTES)
    if not isinstance(page, Page):
        return None
    headings = (heading.text() for heading in page.tree.css("h1")[:1])
    title = next(iter(page.metas.get("og:title", ())), "") or window_title(page) or next(headings, "")
    return " ".join(max(SEPARATOR.split(title[:TITLE_CHARS]), key=len).split()) or None
