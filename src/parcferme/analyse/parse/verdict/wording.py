"""Finds the phrases of walls, error pages and pagers. They are listed in lang/CODE/verdict.toml."""

import re
from functools import cache
from typing import Literal

from parcferme.analyse.parse.vocabulary import patterns_in_any_language
from parcferme.analyse.text.quotations import unquoted
from parcferme.analyse.text.tokens import fold_case

Topic = Literal[
    "consent", "consent_demand", "consent_button", "paywall", "paywall_offer", "the_rest", "reading_time",
    "challenge", "challenge_hint", "blocked", "missing", "missing_hint", "outage", "needs_scripts", "reader",
    "next_page", "page_count", "other_story", "shop", "quota", "other_appeal",
    "account", "reading", "app", "fee", "this_story", "read_on", "page", "parked", "admission", "machinery",
    "consent_opening",
]  # fmt: skip

MAX_LABEL_CHARS = 70
"""A heading or a button, too short to report on anything."""
MAX_LEAD_IN_CHARS = 12
"""Room for "Sorry, the" before a phrase that opens its sentence."""

_SENTENCE_BREAK = re.compile(r"[.!?।:] ")


def announced(topic: Topic, text: str) -> str | None:
    """The topic's phrase, if `text` says it to the visitor and does not merely report it."""
    own = unquoted(text)
    found = search(topic, own)
    if found is None:
        return None
    lead_in = _SENTENCE_BREAK.split(found.string[: found.start() + 1])[-1]
    if len(own) <= MAX_LABEL_CHARS or len(lead_in) <= MAX_LEAD_IN_CHARS or search("reader", own):
        return found[0].strip()
    return None


def phrase(topic: Topic, text: str) -> str | None:
    """The first of the topic's phrases in `text`."""
    found = search(topic, text)
    return found[0].strip() if found else None


def phrases(topic: Topic, text: str) -> set[str]:
    return {found[0] for found in _pattern(topic).finditer(" " + fold_case(text))}


def search(topic: Topic, text: str) -> re.Match[str] | None:
    return _pattern(topic).search(" " + fold_case(text))


@cache
def _pattern(topic: Topic) -> re.Pattern[str]:
    # A leading separator, not \b: Devanagari vowel signs are no word characters to `re`.
    source = "|".join(patterns_in_any_language("verdict", topic))
    # ASCII is left alone, as case matters in the syntax of a pattern.
    folded = re.sub(r"[^\x00-\x7f]+", lambda run: fold_case(run[0]), source)
    return re.compile(rf"""[\s"'“‘(¿¡|,，。-](?:{folded})""")
