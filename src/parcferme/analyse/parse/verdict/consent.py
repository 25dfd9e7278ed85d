"""Consent walls: a request for consent with no story behind it. A banner over a story is no wall."""

from collections.abc import Sequence

from parcferme.analyse.parse.verdict.reporting import MAX_NOTICE_CHARS, MAX_REPORTED_SHARE, THIN_CHARS, reported_chars
from parcferme.analyse.parse.verdict.signals import PRICE
from parcferme.analyse.parse.verdict.view import LINK_SHARE, MIN_PROSE_CHARS, View, is_furniture
from parcferme.analyse.parse.verdict.wording import phrase, phrases, search
from parcferme.analyse.text.quotations import unquoted
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MAX_CONSENT_CHARS = 20_000
"""A consent wall may list every purpose and vendor."""
MIN_OPEN_LINKS = 30
"""A wall shows a few teasers at most; a page that shows this many links withholds nothing."""
MIN_SHOP_PRICES = 4
"""A wall that offers to be paid off names fewer."""
MIN_CONSENT_TERMS = 3
"""Different words of consent, where the page has a demand or a button but not both."""


def worded_consent(lines: Sequence[str], *, has_button: bool) -> Problem | None:
    own = [unquoted(line) for line in lines]
    demand = next(filter(None, (phrase("consent_demand", line) for line in own)), None)
    terms = phrases("consent", " ".join(own))
    if not (demand or has_button) or len(terms) < (1 if demand and has_button else MIN_CONSENT_TERMS):
        return None
    prose = [line for line in own if len(line) >= MIN_PROSE_CHARS]
    other = sum(len(line) for line in prose if not _is_consent_talk(line))
    size = sum(map(len, prose))
    if other > MAX_REPORTED_SHARE * size or (other > THIN_CHARS / 2 and other > size / 4):
        return None
    said = demand or min(terms).strip()
    observed = [f'The page says "{said}".', f"{size - other} of its {size} characters of prose are about consent."]
    return Problem(Reason.CONSENT_WALL, observed, ["A request for consent stands in place of the story."])


def _is_consent_talk(line: str) -> bool:
    terms = len(phrases("consent", line))
    return terms >= 2 or bool(search("consent_demand", line) or (terms and search("reader", line)))


def consent_wall(view: View) -> Problem | None:
    thin = len(view.text) < THIN_CHARS
    if not thin and not search("consent", view.text[:MAX_NOTICE_CHARS]):
        return None
    lines = [block.text for block in view.content] if thin else view.paragraphs
    if sum(map(len, lines)) > MAX_CONSENT_CHARS or (len(view.text) >= 2 * MIN_PROSE_CHARS and _is_story(view)):
        return None
    wall = worded_consent(lines, has_button=has_consent_button(view))
    if wall and (story := reported_chars([line for line in view.prose if not search("consent", line)])) > THIN_CHARS:
        observed = f"The extractor chose a consent notice; the page has {story:,} characters of other prose."
        return Problem(Reason.EXTRACTOR_MISSED, [observed])
    if wall and (links := _open_links(view)) >= MIN_OPEN_LINKS:
        observed = f"Besides a consent notice, the page shows {links} links and no story."
        return Problem(Reason.NOT_AN_ARTICLE, [observed], ["It is a listing under a banner."])
    if wall and (prices := sum(PRICE.match(block.text) is not None for block in view.content)) >= MIN_SHOP_PRICES:
        observed = f"Besides a consent notice, the page shows {prices} prices and no story."
        return Problem(Reason.NOT_AN_ARTICLE, [observed], ["It is a shop under a banner."])
    return wall


def _open_links(view: View) -> int:
    """The different links that are no part of the site's frame, and lead to its own pages."""
    links = (block for block in view.blocks if block.link_share >= LINK_SHARE and not block.hidden)
    return len({block.text for block in links if view.leads_within(block) and not is_furniture(block)})


def _is_story(view: View) -> bool:
    """A text that makes no demand is a story, even about cookies, whatever banner the page has."""
    if not search("consent", view.text):
        return True
    if search("consent_demand", unquoted(view.text)):
        return False
    addressed = sum(len(line) for line in view.paragraphs if search("reader", unquoted(line)))
    return addressed < len(view.text) / 2 or (view.is_headlined and view.is_dated)


def opens_like_consent(view: View) -> bool:
    opening = view.text[:THIN_CHARS].lower()
    return bool(search("consent_opening", opening)) and len(view.text) < MAX_CONSENT_CHARS


def has_consent_button(view: View) -> bool:
    controls = view.page.tree.css('button, input[type="submit"], [role="button"], form a')
    labels = ((node.text() or node.attributes.get("value") or "")[:60] for node in controls)
    return any(search("consent_button", label) for label in labels)
