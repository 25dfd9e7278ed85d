"""Pages that hold a message to the visitor in place of a story. A phrase proves nothing where there is reporting."""

import re
from collections.abc import Sequence
from itertools import takewhile

from parcferme.analyse.parse.verdict.consent import (
    MIN_OPEN_LINKS,
    consent_wall,
    has_consent_button,
    opens_like_consent,
)
from parcferme.analyse.parse.verdict.listings import MIN_TEASERS
from parcferme.analyse.parse.verdict.reporting import MAX_NOTICE_CHARS, MAX_REPORTED_SHARE, THIN_CHARS, reported_chars
from parcferme.analyse.parse.verdict.view import MIN_PROSE_CHARS, View
from parcferme.analyse.parse.verdict.wording import Topic, announced, phrase, phrases, search
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.analyse.text.quotations import unquoted
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MAX_HEADING_EXTRA_CHARS = 12
"""What a heading may hold besides the phrase, as in "Oops! Page not found"."""
MIN_HINTS = 2
NOTICE_REACH = 8
"""The most blocks that an error page puts above its teasers, heading and search form included."""
MAX_BARE_NOTICE_CHARS = 400
"""In an undated text this short, under a heading that is not the page's title, the buttons count as a hint."""
MAX_HINTED_CHARS = 900
"""Hints, unlike phrases, are trusted only in a text this short."""

_NOTICES: dict[Topic, tuple[Reason, str]] = {
    "challenge": (Reason.BOT_CHALLENGE, "The page is a test for human visitors."),
    "blocked": (Reason.ACCESS_DENIED, "The page is a refusal."),
    "missing": (Reason.NOT_FOUND, "The page is an error page, whatever its status."),
    "outage": (Reason.SERVER_ERROR, "The page is a notice of an outage."),
}
_HINTS: dict[Topic, tuple[Topic, int]] = {"challenge": ("challenge_hint", 3), "missing": ("missing_hint", 2)}
_BY_BUTTONS = (
    (Reason.NOT_FOUND, "no date and nothing to press"),
    (Reason.BOT_CHALLENGE, "no date and one button"),
    (Reason.CONSENT_WALL, "no date and a choice of buttons"),
)
_CHALLENGE_MARKUP = re.compile(MARKUP["verdict"]["challenge_markup"])
_CHALLENGE_WIDGET = MARKUP["verdict"]["challenge_widget"]
_OTHER_FORM = 'input[type="password"], textarea:not([name*="captcha"])'
_MAX_CHALLENGE_BLOCKS = 20
_REFERENCE_CODE = re.compile(r"\b(?=[\d-]{0,20}[a-f])(?=[a-f-]{0,20}\d)[\da-f-]{12,64}\b", re.IGNORECASE)
TITLE_PARTS = re.compile(r" [|–—·:-] ")


def notice_problem(view: View) -> Problem | None:
    if found := _headed_notice(view) or _lost_above_teasers(view):
        return found
    if len(view.text) > MAX_NOTICE_CHARS and not _is_mostly_teasers(view):
        return consent_wall(view) if opens_like_consent(view) else None
    lines = _own_lines(view)
    reports = reported_chars(lines) >= (MIN_PROSE_CHARS if view.is_signed else 2 * MIN_PROSE_CHARS)
    if view.is_headlined and reports and view.is_dated:
        return consent_wall(view)
    found = _challenge_markup(view, lines) or worded_notice(lines, view.heading) or consent_wall(view)
    return found or _hinted_notice(view, lines)


def worded_notice(lines: Sequence[str], heading: str) -> Problem | None:
    size = sum(map(len, lines))
    if size > MAX_NOTICE_CHARS:
        return None
    for topic, (reason, inferred) in _NOTICES.items():
        said = next(filter(None, (announced(topic, line) for line in lines)), None)
        if not said and not reported_chars(lines):
            said = phrase(topic, unquoted(heading))
        if not said and topic in _HINTS and size <= MAX_HINTED_CHARS:
            hint, needed = _HINTS[topic]
            hints = phrases(hint, unquoted(" ".join([heading, *lines])))
            said = '", "'.join(sorted(each.strip() for each in hints)) if len(hints) >= needed else None
            said = said if any(search("reader", unquoted(line)) for line in lines) else None
        if said and (reported := _unexplained_chars(lines, topic)) <= MAX_REPORTED_SHARE * size:
            observed = [f'The page says "{said}".', f"{reported} of its {size} characters read like reporting."]
            return Problem(reason, observed, [inferred])
    return None


def _hinted_notice(view: View, lines: Sequence[str]) -> Problem | None:
    """Hints are enough to name a short text that stands where the declared story should be."""
    own = unquoted(" ".join([view.heading, *lines]))
    if len(own) > MAX_HINTED_CHARS or view.is_on_topic or len(view.teasers) >= MIN_OPEN_LINKS:
        return None
    marks = {"a captcha"} if _has_captcha(view) else set()
    marks |= {"a reference code"} if _REFERENCE_CODE.search(own) else set()
    buttons = sum(block.node.tag == "button" for block in view.content)
    asks = buttons >= 2 or has_consent_button(view)
    signs = {
        Reason.BOT_CHALLENGE: phrases("challenge_hint", own) | marks,
        Reason.NOT_FOUND: phrases("missing_hint", own),
        Reason.CONSENT_WALL: phrases("consent", own) if asks else set(),
    }
    if not view.is_signed and view.heading not in TITLE_PARTS.split(view.title) and len(own) <= MAX_BARE_NOTICE_CHARS:
        likely, sign = _BY_BUTTONS[min(buttons, 2)]
        signs[likely].add(sign)
    reason = max(signs, key=lambda each: len(signs[each]))
    if len(signs[reason]) < (MIN_HINTS if search("reader", own) else MIN_HINTS + 2):
        return None
    listed = ", ".join(sorted(sign.strip() for sign in signs[reason]))
    observed = ["The text has little to do with the page's title.", f"Its signs: {listed}."]
    return Problem(reason, observed, ["A notice stands in place of the story."])


def _headed_notice(view: View) -> Problem | None:
    """A heading that is the phrase and no more marks an error page, whatever is offered below it."""
    for heading in (view.heading, TITLE_PARTS.split(view.title)[0]):
        if not 0 < len(heading) <= MIN_PROSE_CHARS:
            continue
        said = "404" if heading == "404" else phrase("missing", heading)
        if said and len(heading) <= len(said) + MAX_HEADING_EXTRA_CHARS and not view.declared("author"):
            return Problem(Reason.NOT_FOUND, [f'The page is headed "{heading}".'], [_NOTICES["missing"][1]])
    return None


def _lost_above_teasers(view: View) -> Problem | None:
    """An error page that fills its room with other stories says what it is before the first of them."""
    if view.articles or "article:published_time" in view.page.metas or view.is_signed:
        return None
    start = next((at for at, block in enumerate(view.blocks) if block.text == view.heading), None)
    if start is None or len(view.teasers) < MIN_TEASERS:
        return None
    under = takewhile(lambda block: block.text not in view.teaser_texts, view.blocks[start : start + NOTICE_REACH + 1])
    lines = [block.text for block in under if not block.hidden]
    if not 0 < len(lines) <= NOTICE_REACH or sum(map(len, lines)) > MAX_BARE_NOTICE_CHARS:
        return None
    said = next(filter(None, (announced("missing", line) for line in lines)), None)
    hints = phrases("missing_hint", unquoted(" ".join([view.title, *lines])))
    if not said and len(hints) < MIN_HINTS:
        return None
    said = said or '", "'.join(sorted(hint.strip() for hint in hints))
    observed = f'Above {len(view.teasers)} linked headlines, the page says "{said}".'
    return Problem(Reason.NOT_FOUND, [observed], [_NOTICES["missing"][1]])


def _challenge_markup(view: View, lines: Sequence[str]) -> Problem | None:
    if len(view.blocks) > _MAX_CHALLENGE_BLOCKS or _unexplained_chars(lines, "challenge") >= 2 * MIN_PROSE_CHARS:
        return None
    if mark := _CHALLENGE_MARKUP.search(view.page.html):
        observed = f"The markup holds {mark[0]}, and no story."
    elif _has_captcha(view):
        observed = "The page holds a captcha, and no story."
    elif not reported_chars(lines) and (said := phrase("challenge", view.title)):
        observed = f'The page is titled "{said}", and holds no story.'
    else:
        return None
    return Problem(Reason.BOT_CHALLENGE, [observed], [_NOTICES["challenge"][1]])


def _is_mostly_teasers(view: View) -> bool:
    if max(map(len, view.paragraphs)) > THIN_CHARS or view.declared("author"):
        return False
    return sum(len(line) for line in view.paragraphs if line not in view.teaser_texts) <= MAX_NOTICE_CHARS


def _own_lines(view: View) -> list[str]:
    """The text without teasers, and with whatever stands between the heading and it."""
    lines = [line for line in view.paragraphs if line not in view.teaser_texts]
    if sum(map(len, lines)) < 2 * MIN_PROSE_CHARS:
        return [block.text for block in view.content if block.text not in view.teaser_texts]
    passed_over: list[str] = []
    for block in view.blocks[: view.chosen[0] if view.chosen else 0][::-1][:4]:
        if block.text == view.heading:
            return [*passed_over, *lines]
        if not block.hidden:
            passed_over.append(block.text)
    return lines


def _unexplained_chars(lines: Sequence[str], topic: Topic) -> int:
    """The reporting that is left once the lines that belong to such a notice are set aside."""
    return reported_chars([line for line in lines if not (announced(topic, line) or _is_hinted_aside(topic, line))])


def _is_hinted_aside(topic: Topic, line: str) -> bool:
    return topic in _HINTS and len(line) < THIN_CHARS / 2 and search(_HINTS[topic][0], unquoted(line)) is not None


def _has_captcha(view: View) -> bool:
    """One that guards the page, and not a login or a comment form."""
    tree = view.page.tree
    return bool(tree.css_first(_CHALLENGE_WIDGET)) and not tree.css_first(_OTHER_FORM)
