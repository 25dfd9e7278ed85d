"""Signs that a text is not the whole story. The corpus has too few of each for the model to learn them."""

import re
from itertools import islice

from parcferme.analyse.parse.bare_text import ends_sentence
from parcferme.analyse.parse.verdict.model import Probabilities, shipped_verdict
from parcferme.analyse.parse.verdict.notices import NOTICES
from parcferme.analyse.parse.verdict.signals import LABEL_CHARS, MAX_WALL_CHARS
from parcferme.analyse.parse.verdict.view import MIN_PROSE_CHARS, View, ancestors, name_of
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MAX_OPENING_CHARS = 1_000
MAX_LEAD_CHARS = 500
"""Longer texts are often whole above an unused paywall slot, or end in a credit with no full stop."""
MAX_CAPTION_CHARS = 110
MIN_SLIDES = 5
SURE_BADGE = 0.9
MIN_NAMED_NOTICE = 0.8
"""The least probability of a paywall's notice, for a line in an element that is named as a paywall."""
MIN_REPORTING = 0.2
"""The mean probability that the lines of a short text are reporting."""

_CUT_NAME = re.compile(MARKUP["verdict"]["cut_name"], re.IGNORECASE)
_WALL_NAME = re.compile(MARKUP["verdict"]["wall_name"])
_BARRIERS = ("excerpt", "paywall", "login", "access_denied", "not_found")
_GATES = ("wall_below", "lock_below", "fade_below", "placeholder_below", "empty_below")
_SLIDE_NUMBER = re.compile(r"\d{1,2} ?/ ?\d{1,2} ")
_TEMPLATE_FIELD = re.compile(r"\{\{[^{}]*\}\}")


def named_notice(view: View, found: Probabilities) -> str | None:
    """A paywall's notice at the end of a short text, in an element that is named as a paywall."""
    if view.size > MAX_WALL_CHARS or not view.chosen:
        return None
    for block in (*(view.blocks[at] for at in view.chosen[-2:]), *view.following[:3]):
        if found.notice(block.text, "paywall") >= MIN_NAMED_NOTICE and _WALL_NAME.search(
            " ".join(map(name_of, islice(ancestors(block.node), 3)))
        ):
            return block.text
    return None


def marked_problem(view: View, signals: dict[str, float], found: Probabilities) -> Problem | None:
    if view.size > MAX_OPENING_CHARS or not (mark := _opening_mark(view, signals) or _lead_mark(view, signals, found)):
        return gallery_problem(view)
    reason, seen = mark
    observed = f"The text has {len(view.text):,} characters, and {seen}."
    return Problem(reason, [observed], ["The story, or the rest of it, may be missing."])


def gallery_problem(view: View) -> Problem | None:
    """In a slide show, the captions are the story. Here they interrupt one."""
    numbered = [at for at, line in enumerate(view.paragraphs) if _SLIDE_NUMBER.match(line)]
    if len(numbered) < MIN_SLIDES or numbered[0] < 2 or numbered[-1] == len(view.paragraphs) - 1:
        return None
    observed = f"{len(numbered)} paragraphs inside the text are numbered as slides."
    return Problem(Reason.LOW_CONFIDENCE, [observed], ["A gallery's captions may be mixed into the story."])


def _opening_mark(view: View, signals: dict[str, float]) -> tuple[Reason, str] | None:
    if sum(map(len, _TEMPLATE_FIELD.findall(view.text))) > len(view.text) / 2:
        return Reason.JS_SHELL, "most are a template's unfilled fields"
    if signals["in_margin"]:
        return Reason.LOW_CONFIDENCE, "its box is named as comments, a caption, a dialog or the like"
    if _CUT_NAME.search(view.names_around):
        return Reason.TRUNCATED, "its box is named as a preview or a standfirst"
    return None


def _lead_mark(view: View, signals: dict[str, float], found: Probabilities) -> tuple[Reason, str] | None:
    if view.size > MAX_LEAD_CHARS:
        return None
    if signals["player"] and view.size <= MAX_CAPTION_CHARS:
        return Reason.NOT_AN_ARTICLE, "it stands beside a player"
    if _ends_mid_sentence(view):
        return Reason.TRUNCATED, "it stops inside a sentence"
    if found.reporting(view.paragraphs) < MIN_REPORTING:
        return Reason.LOW_CONFIDENCE, "it reads as a blurb or a notice"
    if signals["free"]:
        return None
    if len(view.paragraphs) > 1 and sum(found.notice(view.paragraphs[-1], kind) for kind in _BARRIERS) >= SURE_BADGE:
        return Reason.LOW_CONFIDENCE, "its last line reads as a wall's notice"
    if badge := _paid_badge(view):
        return Reason.PAYWALL, f'it stands under "{badge}"'
    if any(signals[gate] for gate in _GATES):
        return Reason.LOW_CONFIDENCE, "a paywall's element, a padlock, a fade or an unfilled box follows it"
    return None


def _ends_mid_sentence(view: View) -> bool:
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
