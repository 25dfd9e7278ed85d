"""Runs the checks in order: first those that reject a text, then those that only flag it."""

from collections.abc import Sequence

from parcferme.analyse.parse.verdict.cards import cards_doubt, excerpts_doubt, player_doubt, slides_doubt
from parcferme.analyse.parse.verdict.consent import worded_consent
from parcferme.analyse.parse.verdict.damage import (
    cut_off_problem,
    garbled_problem,
    is_unreadable,
    source_view_problem,
)
from parcferme.analyse.parse.verdict.listings import listing_doubt, listing_problem
from parcferme.analyse.parse.verdict.margins import margin_doubt
from parcferme.analyse.parse.verdict.notices import notice_problem, worded_notice
from parcferme.analyse.parse.verdict.openings import opening_doubt
from parcferme.analyse.parse.verdict.paywall import paywall_doubt, paywall_problem, shortfall, worded_paywall
from parcferme.analyse.parse.verdict.reporting import MAX_NOTICE_CHARS
from parcferme.analyse.parse.verdict.strangers import stranger_doubt
from parcferme.analyse.parse.verdict.view import View, words_of
from parcferme.analyse.parse.verdict.wording import announced, search
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MIN_STORY_CHARS = 100
"""A one-sentence brief has about this many."""
MAX_SHELL_CHARS = 400
"""The prose that a shell may hold: a plea for JavaScript, a slogan."""
MIN_MISSED_CHARS = 200
"""The prose that a page must hold before the extractor is blamed for finding none."""

_MOUNTS = MARKUP["verdict"]["mounts"]
_SCRIPTS = 'script:not([type*="ld+json"])'


def rejection(view: View) -> Problem | None:
    """Why this reading is not an article."""
    if problem := source_view_problem(view) or paywall_problem(view):
        return problem
    notice = notice_problem(view)
    if notice and notice.reason is not Reason.CONSENT_WALL:
        return notice
    if notice:
        return (_has_empty_mount(view) and _shell(view)) or notice
    if problem := listing_problem(view):
        return problem
    if len(view.text) <= MAX_SHELL_CHARS and (problem := _absence(view)):
        return problem
    return None


def text_rejection(lines: Sequence[str], heading: str) -> Problem | None:
    """The same for bare text, which has only its wording."""
    if sum(map(len, lines)) > 2 * MAX_NOTICE_CHARS:
        return None
    if (
        len(lines) <= 2
        and (said := announced("needs_scripts", " ".join(lines)))
        and len(lines[0]) < MAX_SHELL_CHARS / 2
    ):
        return Problem(Reason.JS_SHELL, [f'The text says "{said}", and little else.'])
    return worded_paywall(lines) or worded_notice(lines, heading) or worded_consent(lines, has_button=False)


def garbling(text: str) -> tuple[Problem | None, bool]:
    """The damage, if any, and whether it leaves nothing to read."""
    problem = garbled_problem(text)
    return problem, problem is not None and is_unreadable(text)


def doubt(view: View) -> Problem | None:
    """Why an accepted text may still be wrong."""
    if problem := cut_off_problem(view) or listing_doubt(view) or paywall_doubt(view):
        return problem
    if problem := player_doubt(view) or cards_doubt(view) or excerpts_doubt(view) or slides_doubt(view):
        return problem
    if len(view.text) > MAX_NOTICE_CHARS:
        return opening_doubt(view) or margin_doubt(view)
    if short := shortfall(view):
        return Problem(Reason.TRUNCATED, [short], ["Only the opening of the story was sent."])
    return _half_built(view) or stranger_doubt(view) or opening_doubt(view) or margin_doubt(view)


def _absence(view: View) -> Problem | None:
    """With next to no text: was there none to find, or was it missed?"""
    pleads = announced("needs_scripts", view.text)
    if len(view.text) >= MIN_STORY_CHARS and not pleads:
        return _shell(view) if _is_only_a_slogan(view) else None
    prose = sum(len(line) for line in view.prose if not search("needs_scripts", line))
    observed = f"The extractor found {len(view.text)} characters; the page holds {prose:,} of running text."
    if prose >= max(MIN_MISSED_CHARS, 2 * len(view.text)):
        return Problem(Reason.EXTRACTOR_MISSED, [observed])
    if view.text and view.heading and not pleads and not _has_empty_mount(view):
        return None
    if problem := (cut_off_problem(view) if not view.text else None) or _shell(view):
        return problem
    if not view.blocks:
        return Problem(Reason.EMPTY_BODY, [f"{len(view.page.html):,} characters of markup hold no text."])
    if view.text and not pleads:
        return None
    return Problem(Reason.EXTRACTOR_MISSED if prose else Reason.NOT_AN_ARTICLE, [observed])


def _is_only_a_slogan(view: View) -> bool:
    """One paragraph beside an empty frame, with no word of the headline in it."""
    promised = {word for word in words_of(view.heading or view.title) if len(word) > len("the")}
    return len(view.paragraphs) == 1 and not promised & words_of(view.text) and _has_empty_mount(view)


def _shell(view: View) -> Problem | None:
    scripts = len(view.page.tree.css(_SCRIPTS))
    if not scripts:
        return None
    visible = sum(len(block.text) for block in view.content)
    observed = (
        f"{len(view.page.html):,} characters of markup hold {scripts} scripts and {visible:,} characters of text."
    )
    return Problem(Reason.JS_SHELL, [observed], ["The page is probably built by scripts."])


def _has_empty_mount(view: View) -> bool:
    return any(len(node.text(strip=True)) < MIN_STORY_CHARS / 2 for node in view.page.tree.css(_MOUNTS)[:3])


def _half_built(view: View) -> Problem | None:
    """One paragraph, with a message for browsers without scripts right under it."""
    if len(view.chosen) != 1 or len(view.text) > MAX_SHELL_CHARS:
        return None
    under = view.blocks[view.chosen[0] + 1 : view.chosen[0] + 3]
    pleads = any(block.node.tag == "noscript" and not search("other_appeal", block.text) for block in under)
    return _shell(view) if pleads else None
