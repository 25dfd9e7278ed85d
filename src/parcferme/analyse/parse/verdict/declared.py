"""What a page declares about its story's price and length."""

import re

from parcferme.analyse.parse.bare_text import trails_off
from parcferme.analyse.parse.metadata.linked_data import described_by, parts_of
from parcferme.analyse.parse.page import JsonObject, Page
from parcferme.analyse.parse.verdict.view import MIN_PROSE_CHARS, View
from parcferme.analyse.parse.verdict.wording import search
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MAX_DELIVERED_SHARE = 0.45
"""A text under this share of the declared word count is cut. It is low, as counts often include captions."""
MIN_STATED_MINUTES = 4
MIN_WORDS_PER_MINUTE = 50
"""A quarter of the pace by which sites work out a reading time."""
MAX_PAID_PARTS = 10
MAX_SHORT_CHARS = 2_000
"""A longer text that falls short is more often a whole story with a wrong count."""
MAX_OPENING_CHARS = 1_000
MIN_PAID_PARAGRAPHS = 3
"""A paid story with fewer paragraphs is only its teaser."""

_PLAIN_SELECTOR = re.compile(r"[a-z]{0,12}[.#][A-Za-z_][\w-]{0,80}", re.ASCII)
_DECLARED_MINUTES = re.compile(r"PT(\d{1,2})M(?:\d{1,2}S)?|(\d{1,2}) min\w*")
_PAID_FLAG = re.compile(r'"isAccessibleForFree"\s*:\s*"?[fF]alse')


def declared_problem(view: View) -> Problem | None:
    """Reports a short text that the page's metadata shows to be incomplete."""
    if len(view.text) > MAX_SHORT_CHARS:
        return None
    paid, inferred = "The page declares the story paid.", ["The rest may be kept for subscribers."]
    if short := shortfall(view):
        if is_flagged_paid(view.page):
            return Problem(Reason.PAYWALL, [short, paid], inferred)
        return Problem(Reason.TRUNCATED, [short], ["Only the opening of the story was sent."])
    if view.size > MAX_OPENING_CHARS or not is_flagged_paid(view.page):
        return None
    if trails_off(view.text):
        return Problem(Reason.PAYWALL, [paid, f"The text breaks off after {len(view.text)} characters."], inferred)
    is_lead = sum(len(line) >= MIN_PROSE_CHARS for line in view.paragraphs) < MIN_PAID_PARAGRAPHS
    observed = [paid, f"It shows only {len(view.text)} characters of it."]
    return Problem(Reason.LOW_CONFIDENCE, observed, inferred) if is_lead or lacks_paid_part(view.page) else None


def is_flagged_paid(page: Page) -> bool:
    tiers = page.metas.get("article:content_tier", ())
    flags = [each.get("isAccessibleForFree") for item in described_by(page) for each in (item, *_elements_of(item))]
    flags += page.metas.get("isaccessibleforfree", ())
    if "locked" in tiers or any(str(flag).lower().endswith("false") for flag in flags):
        return True
    # The flag holds even in JSON-LD that is too broken to read.
    return any(map(_PAID_FLAG.search, page.broken_json_ld))


def lacks_paid_part(page: Page) -> bool:
    """Whether the page names the element that holds the paid text, and sends it empty or not at all."""
    parts = [part for item in described_by(page) for part in _elements_of(item)]
    named = [str(part.get("cssSelector")) for part in parts[:MAX_PAID_PARTS]]
    selectors = list(filter(_PLAIN_SELECTOR.fullmatch, named))
    nodes = (node for selector in selectors for node in page.tree.css(selector)[:MAX_PAID_PARTS])
    return bool(selectors) and all(len(node.text(strip=True)) < MIN_PROSE_CHARS for node in nodes)


def shortfall(view: View) -> str | None:
    """Describes the gap, if the text has far fewer words than the page declares."""
    count = str(view.declared("wordCount") or view.declared("wordcount"))
    declared = int(count) if count.isdecimal() and len(count) < 8 else 0
    # Unspaced scripts count characters as words, and some sites do so in any script.
    spaced = view.text.count(" ") + len(view.body.paragraphs)
    words = spaced if spaced * 15 > len(view.text) else len(view.text)
    if words < MAX_DELIVERED_SHARE * declared and not 0.7 < len(view.text) / declared < 1.4:
        return f"The page declares {declared:,} words; the text has {words:,}."
    minutes = _stated_minutes(view)
    if minutes >= MIN_STATED_MINUTES and words < MIN_WORDS_PER_MINUTE * minutes:
        return f"The page promises {minutes} minutes of reading; the text has {words:,} words."
    return None


def _stated_minutes(view: View) -> int:
    above = view.blocks[max(0, view.chosen[0] - 4) : view.chosen[0] + 1] if view.chosen else ()
    found = [search("reading_time", block.text) for block in above if len(block.text) < 3 * MIN_PROSE_CHARS]
    stated = [view.meta(f"twitter:data{card}") for card in "12" if "read" in view.meta(f"twitter:label{card}").lower()]
    if "Article" in view.types:  # On a recipe, the time required is for cooking.
        stated.append(str(view.declared("timeRequired")))
    found += map(_DECLARED_MINUTES.fullmatch, stated)
    return max((int(next(filter(None, each.groups()))) for each in found if each), default=0)


def _elements_of(item: JsonObject) -> list[JsonObject]:
    """The parts that lie on this page. A front page's or an issue's other parts are other stories."""
    return [part for part in parts_of(item) if "cssSelector" in part or part.get("@type") == "WebPageElement"]
