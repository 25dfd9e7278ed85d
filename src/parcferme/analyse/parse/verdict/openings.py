"""Signs that a short text is only a story's opening, where they are too weak to call it a teaser."""

import re
from itertools import islice

from parcferme.analyse.parse.bare_text import ends_sentence
from parcferme.analyse.parse.verdict.barrier import (
    FILLER,
    STORY_BOX_LEVELS,
    barrier,
    call_to_action,
    is_lead,
    likely_barrier,
)
from parcferme.analyse.parse.verdict.gates import WALL_NAME, gate, named, next_elements
from parcferme.analyse.parse.verdict.paywall import MAX_BARRED_CHARS, MAX_TEASER_CHARS, is_whole, trails_off
from parcferme.analyse.parse.verdict.view import LINK_SHARE, MIN_PROSE_CHARS, View, ancestors
from parcferme.analyse.parse.verdict.wording import phrase
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.analyse.text.quotations import unquoted
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MIN_BROKEN_SENTENCE_CHARS = 30
"""A shorter sentence before an ellipsis is a sign-off, such as "More to follow..."."""

_SENTENCE_BREAK = re.compile(r"[.!?।] ")
_CUT_NAME = re.compile(MARKUP["verdict"]["cut_name"], re.IGNORECASE)
_WAITING_NAME = re.compile(MARKUP["verdict"]["waiting_name"], re.IGNORECASE)
_SCRAMBLED_NAME = re.compile(MARKUP["verdict"]["scrambled_name"], re.IGNORECASE)
_FIRST_SLIDE = re.compile(r"(?:\w+ )?1 ?(?:/|\w{2,3}) ?(?:[3-9]|[1-9]\d)")


def opening_doubt(view: View) -> Problem | None:
    if not view.chosen:
        return None
    observed = _scrambled(view)
    if not observed and MAX_BARRED_CHARS < len(view.text) <= MAX_TEASER_CHARS and not is_whole(view):
        observed = barrier(view)
    if not observed and len(view.text) <= MAX_BARRED_CHARS and not is_whole(view):
        observed = _named_barrier(view) or gate(view)
    if not observed and is_lead(view) and not is_whole(view):
        signs = (_broken_sentence, _way_onward, _talk_of_the_rest, likely_barrier, _empty_place, _first_slide)
        observed = next(filter(None, (sign(view) for sign in signs)), None)
    return (
        Problem(Reason.LOW_CONFIDENCE, [observed], ["The text may be only the story's opening."]) if observed else None
    )


def _scrambled(view: View) -> str | None:
    if len(view.text) <= MAX_TEASER_CHARS and any(line.startswith(FILLER) for line in view.paragraphs):
        return f'A paragraph is filler: "{FILLER}".'
    last = view.blocks[view.chosen[-1]].node
    name = named(last, _SCRAMBLED_NAME) or (last.parent and named(last.parent, _SCRAMBLED_NAME))
    return f'The page marks the last paragraph as "{name}".' if name else None


def _broken_sentence(view: View) -> str | None:
    *earlier, paragraph = view.paragraphs
    last = _SENTENCE_BREAK.split(paragraph)[-1]
    if len(last) < MIN_BROKEN_SENTENCE_CHARS:
        return None
    word = last.rpartition(" ")[2]
    is_prose = view.body.paragraphs[-1].kind == "prose" and not view.blocks[view.chosen[-1]].link_chars
    stops_dead = is_prose and word.isalpha() and word.islower() and earlier and all(map(ends_sentence, earlier))
    return f'The text breaks off at "{last[-40:]}".' if stops_dead or trails_off(last) else None


def _talk_of_the_rest(view: View) -> str | None:
    lines = (unquoted(block.text) for block in call_to_action(view) if block.link_share < LINK_SHARE)
    said = next(filter(None, (phrase("the_rest", line) for line in lines)), None)
    return f'Where the text ends, the page speaks of "{said}" and has something to press.' if said else None


def _way_onward(view: View) -> str | None:
    """Right under the text, so that it is no other story's link."""
    for block in view.blocks[view.chosen[-1] : view.chosen[-1] + 2]:
        can_be_pressed = block.link_share >= LINK_SHARE or block.node.tag == "button"
        if can_be_pressed and not block.hidden and (said := phrase("read_on", block.text)):
            return f'Right under {len(view.text)} characters of text, the page offers "{said}".'
    return None


def _empty_place(view: View) -> str | None:
    if str(view.declared("isAccessibleForFree")).lower().endswith("true"):
        return None
    last = view.blocks[view.chosen[-1]].node
    if last.parent and (mark := named(last.parent, _CUT_NAME)):
        return f'The page marks its {len(view.text)} characters of text as "{mark}".'
    prose = [at for at in view.chosen if len(view.blocks[at].text) >= MIN_PROSE_CHARS]
    for node in next_elements(last, 1):
        if name := len(prose) == 1 and named(node, _WAITING_NAME):
            return f'An element named "{name}" follows {len(view.text)} characters of text.'
    return None


def _named_barrier(view: View) -> str | None:
    """Unlike an empty slot, which a whole story may have too, this one is in use."""
    story = [line for line in view.paragraphs if len(line) >= 2 * MIN_PROSE_CHARS]
    for block in call_to_action(view):
        for node in islice(ancestors(block.node), STORY_BOX_LEVELS):
            # Some sites give the name to the story's own paragraphs, or to the box around them.
            name = node.tag != "p" and named(node, WALL_NAME)
            if name and node.css_first("a, button") and not any(line in node.text() for line in story):
                return f'Where the text ends, an element named "{name}" asks the visitor to act.'
    return None


def _first_slide(view: View) -> str | None:
    if sum(len(line) >= MIN_PROSE_CHARS for line in view.paragraphs) > 1:
        return None
    beside = view.blocks[max(0, view.chosen[0] - 1) : view.chosen[-1] + 2]
    counter = next((block.text for block in beside if _FIRST_SLIDE.fullmatch(block.text)), None)
    return f'The only paragraph stands beside the counter "{counter}".' if counter else None
