"""Front pages, sections and shops: pages that are sound, but are not one story."""

import re

from parcferme.analyse.parse.verdict.signals import OTHER_TYPES
from parcferme.analyse.parse.verdict.view import View
from parcferme.formats.addresses import web_address
from parcferme.model.capture import Capture
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MIN_TEASERS = 3
MIN_TEASER_SHARE = 0.6
"""Of the text. A story with a "read also" box has far less."""
STORY_PARAGRAPH_CHARS = 450
MAX_LISTING_CHARS = 3_000
"""A longer text under its own headline is a story, even if it is a list of links with comments."""
MAX_BLURB_CHARS = 200
"""A page with only this much text of its own, among many linked headlines, is a listing."""

_HOME_PATH = re.compile(r"/(?:(?:[a-z]{2}(?:[-_][a-z]{2})?|home|index|default)(?:\.\w{3,4}|/)?)?", re.IGNORECASE)
_STORY_QUERY = re.compile(r"[?&](?!utm_)[^=&]*=\d")
_SECTION_PATH = re.compile(r"/(?:tags?|topics?|category|categories|collections|authors?|search)(?:/[^/]*)?/?$")


def redirect_problem(capture: Capture) -> Problem | None:
    asked, reached = capture.requested_url, capture.url
    if asked and reached and asked != reached and _is_home(reached) and not _is_home(asked):
        observed = f"The request for {asked} ended at {reached}."
        return Problem(Reason.NOT_FOUND, [observed], ["The site sends requests for lost stories to its home page."])
    return None


def listing_problem(view: View) -> Problem | None:
    problem = _teaser_page(view)
    # A page that shows its own headline may be a story with too many teasers left in: that is only a doubt.
    return None if problem and view.text and view.is_headlined else problem


def _teaser_page(view: View) -> Problem | None:
    if _reads_as_story(view):
        return None
    own = sum(len(line) for line in view.paragraphs if line not in view.teaser_texts)
    teased = sum(map(len, view.paragraphs)) - own
    count = len(view.teasers)
    observed = [f"The page has {count} linked headlines; {own:,} characters of its text stand under none."]
    if not view.articles and count >= MIN_TEASERS and teased >= own / 2 and (home := _declared_home(view)):
        return Problem(Reason.NOT_AN_ARTICLE, [f"The page's address is {home}.", *observed], ["It is a home page."])
    in_text = sum(any(block.chosen for block in run) for run in view.teasers)
    if in_text >= MIN_TEASERS and teased > MIN_TEASER_SHARE * (own + teased):
        return Problem(Reason.NOT_AN_ARTICLE, observed, ["It is a list of stories."])
    unwritten = own < MAX_BLURB_CHARS and sum(map(len, view.prose)) < 2 * MAX_BLURB_CHARS
    if count >= 2 * MIN_TEASERS and unwritten and not _claims_article(view):
        return Problem(Reason.NOT_AN_ARTICLE, observed, ["It is a list of stories."])
    return None


def listing_doubt(view: View) -> Problem | None:
    """The page's own word that it is something else, which sites give too loosely to reject it on."""
    if len(view.text) < MAX_LISTING_CHARS and not _is_listicle(view) and (problem := _teaser_page(view)):
        return problem
    if view.articles or ("article" in view.page.metas.get("og:type", ()) and _reads_as_story(view)):
        return None
    address = web_address(view.page.url or "")
    if found := OTHER_TYPES.search(view.types):
        observed = f"The page declares itself a {found[0]}, and no article."
    elif any(kind.lower().startswith("product") for kind in view.page.metas.get("og:type", ())):
        observed = "The page's og:type is product."
    elif address and _SECTION_PATH.search(address.pathname) and not _claims_article(view):
        observed = f"The page's path, {address.pathname}, is that of a section, and it declares no article."
    elif _is_home(view.page.url) and not _claims_article(view) and len(view.teasers) >= MIN_TEASERS:
        observed = f"The page's address is {view.page.url}, and it declares no article."
    else:
        return None
    return Problem(Reason.NOT_AN_ARTICLE, [observed])


def _is_listicle(view: View) -> bool:
    """A dated story under its own headline, which is declared an article or opens in its own words."""
    if not (view.text and view.is_signed and view.is_headlined):
        return False
    return bool(view.articles) or view.paragraphs[0] not in view.teaser_texts


def _reads_as_story(view: View) -> bool:
    """Long paragraphs, or many that follow one another with nothing between them."""
    long = sum(size for each in view.body.paragraphs if (size := each.end - each.start) > STORY_PARAGRAPH_CHARS)
    if long > len(view.text) / 2:
        return True
    run, before = 0, -1
    for at in view.chosen:
        block = view.blocks[at]
        run = (run if at == before + 1 else 0) + len(block.text) if not block.link_chars else 0
        before = at
        if run > 2 * STORY_PARAGRAPH_CHARS and _claims_article(view):
            return True
    return False


def _claims_article(view: View) -> bool:
    return bool(view.articles) or "article:published_time" in view.page.metas


def _declared_home(view: View) -> str | None:
    addresses = (view.page.url, view.page.rels.get("canonical"), *view.page.metas.get("og:url", ()))
    return next(filter(_is_home, addresses), None)


def _is_home(url: str | None) -> bool:
    address = web_address(url) if url else None
    return bool(address and _HOME_PATH.fullmatch(address.pathname) and not _STORY_QUERY.search(address.search))
