"""The phrases by which pages that are not articles give themselves away."""

import re
from functools import cache
from typing import Literal

from parcferme.analyse.parse.vocabulary import merged_list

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

_QUOTED = re.compile(
    r"""“[^“”]{0,600}”|"[^"]{0,600}"|„[^„“]{0,600}“|«[^«»]{0,600}»|'(?<!\w')[^‘]{0,200}?['’](?!\w)"""
    r"""|‘(?<!\w‘)[^‘]{0,200}?['’](?!\w)"""
)
_SENTENCE_BREAK = re.compile(r"[.!?।:] ")
_VARIANTS = {"’": "'", "\xa0": " ", "\u093c": "", "\u0901": "\u0902", "\u200c": "", "\u200d": ""}


def fold(text: str) -> str:
    """Lower case, without the variants of apostrophe, nukta and nasal mark that writers mix freely."""
    lower = text.lower()
    return lower if lower.isascii() else _without_variants(lower)


def _without_variants(text: str) -> str:
    # Many times quicker than `str.translate`, which looks up every character.
    for variant, plain in _VARIANTS.items():
        text = text.replace(variant, plain)
    return text


def unquoted(text: str) -> str:
    """Without what stands in quotation marks: a story may quote a wall."""
    return _QUOTED.sub(" ", text)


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
    return {found[0] for found in _pattern(topic).finditer(" " + fold(text))}


def search(topic: Topic, text: str) -> re.Match[str] | None:
    return _pattern(topic).search(" " + fold(text))


@cache
def _pattern(topic: Topic) -> re.Pattern[str]:
    # A leading separator, not \b: Devanagari vowel signs are no word characters to `re`.
    patterns = [_without_variants(pattern) for pattern in merged_list("verdict", topic)]
    return re.compile(rf"""[\s"'“‘(¿¡|,，。-](?:{"|".join(patterns)})""")
