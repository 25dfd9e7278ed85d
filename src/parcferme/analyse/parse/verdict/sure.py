"""Tells the pages that are so plainly articles that the model need not read them: over half of all news pages.

The limits were chosen out of fold, so that no page of the corpus passes here that the model rightly doubts.
"""

from parcferme.analyse.parse.bare_text import trails_off
from parcferme.analyse.parse.verdict.address import suggests_another_page
from parcferme.analyse.parse.verdict.declared import is_flagged_paid, shortfall
from parcferme.analyse.parse.verdict.model import shipped_verdict
from parcferme.analyse.parse.verdict.notices import NOTICES
from parcferme.analyse.parse.verdict.problems import REASONS_BY_KIND
from parcferme.analyse.parse.verdict.signals import MAX_TEASER_CHARS, has_wall_below, is_dated, is_in_margin
from parcferme.analyse.parse.verdict.view import View
from parcferme.model.evidence import Found

MIN_CHARS = 1_500
MIN_CONFIDENCE = 0.975
MAX_LISTED_SHARE = 0.3
"""Of the paragraphs: headings, items and rows; or those under a linked headline."""
CLOSING_LINES = 3
LINES_BELOW = 4
MAX_BARRIER = 0.5
"""The probability that a line at either end of the text is the notice of a wall or of an excerpt."""

_BARRIERS = [at for at, kind in enumerate(NOTICES) if kind in REASONS_BY_KIND]


def is_surely_an_article(view: View) -> bool:
    """A long text of prose, of which the extractor is sure, on a page that declares a dated and signed article."""
    if view.size < MIN_CHARS or view.body.confidence < MIN_CONFIDENCE:
        return False
    paragraphs = view.body.paragraphs
    if sum([each.kind in ("heading", "item", "row") for each in paragraphs]) > MAX_LISTED_SHARE * len(paragraphs):
        return False
    is_declared = bool(view.articles) or view.meta("og:type").lower() == "article"
    is_signed = isinstance(view.metadata.authors, Found) or "NewsArticle" in view.types
    if not (is_declared and is_signed and is_dated(view)) or _may_be_another_page(view):
        return False
    return view.size > MAX_TEASER_CHARS or not _may_be_teaser(view)


def _may_be_another_page(view: View) -> bool:
    """Some sites declare an article on every page: also on listings, and where only a dialog or comments were found."""
    if suggests_another_page(view.page.url or view.page.rels.get("canonical")) or is_in_margin(view):
        return True
    teased = sum([view.blocks[at] in view.teased for at in view.chosen])
    return teased > MAX_LISTED_SHARE * len(view.chosen) or any(map(trails_off, view.paragraphs[-CLOSING_LINES:]))


def _may_be_teaser(view: View) -> bool:
    if is_flagged_paid(view.page) or shortfall(view):
        return True
    lines = [view.paragraphs[0], view.paragraphs[-1], *(block.text for block in view.following[:LINES_BELOW])]
    barriers = shipped_verdict().notices.probabilities(lines)[:, _BARRIERS].sum(axis=1)
    return bool(barriers.max() > MAX_BARRIER) or has_wall_below(view)
