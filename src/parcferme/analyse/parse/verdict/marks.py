"""Signs that a short text is less than a story. The corpus has too few of each for the model to learn them."""

import re

from parcferme.analyse.parse.bare_text import ends_sentence
from parcferme.analyse.parse.verdict.model import shipped_verdict
from parcferme.analyse.parse.verdict.notices import NOTICES
from parcferme.analyse.parse.verdict.signals import LABEL_CHARS, elements_after, names_around
from parcferme.analyse.parse.verdict.view import MIN_PROSE_CHARS, View
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MAX_OPENING_CHARS = 1_000
MAX_LEAD_CHARS = 500
"""Longer texts are often whole above an unused paywall slot, or end in a credit with no full stop."""
MAX_CAPTION_CHARS = 110
SURE_BADGE = 0.9

_CUT_NAME = re.compile(MARKUP["verdict"]["cut_name"], re.IGNORECASE)
_GATE = re.compile(
    "|".join(MARKUP["verdict"][f"{each}_name"] for each in ("wall", "fade", "placeholder")), re.IGNORECASE
)
_GATE_ATTRIBUTES = ("class", "id", "style", "data-testid")
_TEMPLATE_FIELD = re.compile(r"\{\{[^{}]*\}\}")


def marked_problem(view: View, signals: dict[str, float]) -> Problem | None:
    if view.size > MAX_OPENING_CHARS or not (found := _opening_mark(view, signals) or _lead_mark(view, signals)):
        return None
    reason, seen = found
    observed = f"The text has {len(view.text):,} characters, and {seen}."
    return Problem(reason, [observed], ["The story, or the rest of it, may be missing."])


def _opening_mark(view: View, signals: dict[str, float]) -> tuple[Reason, str] | None:
    if sum(map(len, _TEMPLATE_FIELD.findall(view.text))) > len(view.text) / 2:
        return Reason.JS_SHELL, "most are a template's unfilled fields"
    if signals["in_margin"]:
        return Reason.LOW_CONFIDENCE, "its box is named as comments, a caption, a dialog or the like"
    if _CUT_NAME.search(names_around(view)):
        return Reason.TRUNCATED, "its box is named as a preview or a standfirst"
    return None


def _lead_mark(view: View, signals: dict[str, float]) -> tuple[Reason, str] | None:
    if view.size > MAX_LEAD_CHARS:
        return None
    if signals["player"] and view.size <= MAX_CAPTION_CHARS:
        return Reason.NOT_AN_ARTICLE, "it stands beside a player"
    if _stops_dead(view):
        return Reason.TRUNCATED, "it stops inside a sentence"
    if signals["free"]:
        return None
    if badge := _paid_badge(view):
        return Reason.PAYWALL, f'it stands under "{badge}"'
    names = ((node.attributes.get(key) or "")[:200] for node in elements_after(view) for key in _GATE_ATTRIBUTES)
    if signals["wall_below"] or any(map(_GATE.search, names)):
        return Reason.LOW_CONFIDENCE, "a paywall's element, a fade or a placeholder follows it"
    return None


def _stops_dead(view: View) -> bool:
    """Whether the last paragraph ends at a word in lower case, though the one before it is finished."""
    if len(view.chosen) < 2:
        return False
    before, last = (view.blocks[at] for at in view.chosen[-2:])
    word = last.text.rpartition(" ")[2].rstrip(",")
    is_prose = last.node.tag == "p" and len(last.text) >= MIN_PROSE_CHARS and not last.link_chars
    return is_prose and word.isalpha() and word.islower() and ends_sentence(before.text)


def _paid_badge(view: View) -> str | None:
    """A label between the headline and the text that reads as a paywall's notice."""
    if not (view.headline and view.chosen):
        return None
    above = view.blocks[view.blocks.index(view.headline) + 1 : view.chosen[0]][-3:]
    labels = [each.text for each in above if len(each.text) <= LABEL_CHARS and not (each.link_chars or each.hidden)]
    labels = [label for label in labels if " " in label]  # One word, such as "Subscribe", is a button.
    scores = shipped_verdict().notices.probabilities(labels)[:, NOTICES.index("paywall")]
    return next((label for label, score in zip(labels, scores, strict=True) if score >= SURE_BADGE), None)
