"""Turns the model's probabilities, and the hard evidence, into a rejection, a doubt or a pass."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from parcferme.analyse.parse.bare_text import ends_sentence
from parcferme.analyse.parse.verdict.damage import cut_off_problem, source_view_problem
from parcferme.analyse.parse.verdict.declared import declared_problem
from parcferme.analyse.parse.verdict.evidence import Evidence, evidence_of
from parcferme.analyse.parse.verdict.garbling import garbling
from parcferme.analyse.parse.verdict.marks import gallery_problem, marked_problem, named_notice
from parcferme.analyse.parse.verdict.missing import (
    missed_text,
    problem_under_banner,
    problem_without_text,
    unfilled_shell,
)
from parcferme.analyse.parse.verdict.model import Probabilities, shipped_verdict
from parcferme.analyse.parse.verdict.problems import (
    LIKELY,
    NOT_WALLS,
    REASONS_BY_KIND,
    WALLS_WITH_NOTICES,
    best_notice_score,
    likeliest_fault,
    problem_of_kind,
    quoted_notice,
    shortened,
)
from parcferme.analyse.parse.verdict.signals import MAX_WALL_CHARS
from parcferme.analyse.parse.verdict.sure import is_surely_an_article
from parcferme.analyse.parse.verdict.text_notices import PLAIN_NOTICE, closing_paywall_notice, whole_notice
from parcferme.analyse.parse.verdict.view import MIN_PROSE_CHARS, View, words_of
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

LIKELY_ARTICLE = 0.6
"""A page passes from this probability. On `wild`, 0.75 gains about 4 points of precision and loses 3 of recall."""
LIKELY_BRIEF = 0.72
"""The probability from which a short text passes, if its last line does not read as reporting."""
MAX_BRIEF_CHARS = 800
SURE_ARTICLE = 0.8
"""A page on which some line reads as a wall's notice must reach this."""
SURE = 0.8
"""A wall or a listing that is this probable is rejected. A less probable one keeps its text."""
LIKELY_NOTICE = 0.7
"""The probability from which the whole text of a doubtful page counts as a notice."""
SURE_NOTICE = 0.85
"""The same for a text with no page around it, which is judged by its wording alone."""
MIN_STORY_CHARS = 100
"""A one-sentence brief has about this many."""
MAX_NOTICE_CHARS = 2_500
VAST_CHARS = 200_000
"""The model was trained on few texts this long, and doubts them for their length alone."""
MIN_RESCUED_CHARS = 600
MAX_CHALLENGE_BLOCKS = 20
MAX_EXCERPT_PARAGRAPHS = 3
MIN_ENTRIES = 4
_CHALLENGE_MARKUP = re.compile(MARKUP["verdict"]["challenge_markup"])


@dataclass(frozen=True, slots=True)
class Verdict:
    rejection: Problem | None = None
    doubt: Problem | None = None
    wrong_text: float = 0.0
    """The probability that the extractor chose badly. Only our own extractor's text has one."""


def judge_page(view: View) -> Verdict:
    """For our own extractor's text, which may be empty."""
    garbled, is_unreadable = garbling(view.text)
    if rejection := garbled if is_unreadable else source_view_problem(view):
        return Verdict(rejection)
    if is_surely_an_article(view):
        return _with_hard_evidence(Verdict(doubt=gallery_problem(view)), view, garbled)
    evidence = evidence_of(view)
    found = shipped_verdict().probabilities(evidence)
    if hard := _named_paywall(view, evidence, found) or unfilled_shell(view, evidence, found):
        return Verdict(hard)
    is_sure = found.kinds["article"] >= SURE_ARTICLE
    may_be_notice = bool(view.text) and not is_sure and len(view.text) <= MAX_NOTICE_CHARS
    if may_be_notice and (notice := whole_notice(view.paragraphs, LIKELY_NOTICE)):
        problem = (problem_under_banner(view) if notice.reason is Reason.CONSENT_WALL else None) or notice
        verdict = Verdict(problem) if found.kinds["article"] < LIKELY else Verdict(doubt=problem)
    elif view.text and _ends_at_read_on(view, evidence, found):
        verdict = Verdict(doubt=problem_of_kind("excerpt", found.kinds["excerpt"], view, found))
    elif view.text and not _is_teaser(view, evidence, found) and (is_sure or _passes(view, evidence, found)):
        missed = missed_text(view) if view.size < MIN_STORY_CHARS else None
        verdict = Verdict(missed, None if missed else marked_problem(view, evidence.signals, found), found.wrong_text)
    else:
        verdict = _no_article(view, evidence, found)
    return _with_hard_evidence(verdict, view, garbled)


def judge_story(view: View) -> Verdict:
    """For a text from the page's data, a selector or the second extractor. The model has not learnt their layouts."""
    if not view.text:
        return Verdict(missed_text(view) or Problem(Reason.EXTRACTOR_MISSED, ["The extractor found 0 characters."]))
    verdict = judge_text(view.text, view.paragraphs, [block.text for block in view.following[:2]])
    return _with_hard_evidence(Verdict(verdict.rejection), view, verdict.doubt)


def judge_text(text: str, lines: Sequence[str], following: Sequence[str] = ()) -> Verdict:
    """For a text that has only its wording. `following` is what stands right after it."""
    garbled, is_unreadable = garbling(text)
    if is_unreadable:
        return Verdict(garbled)
    if len(text) > MAX_NOTICE_CHARS:
        return Verdict(doubt=garbled)
    return Verdict(whole_notice(lines, SURE_NOTICE) or closing_paywall_notice([*lines[-3:], *following]), garbled)


def scraps_doubt(view: View) -> Problem | None:
    """For the second extractor's text, where ours found none. On a page with no story, it returns any text."""
    prose = " ".join(line for line in view.paragraphs if len(line) >= MIN_PROSE_CHARS and ends_sentence(line))
    named = words_of(view.heading or view.title)
    if len(prose) >= max(MIN_RESCUED_CHARS, len(view.text) / 2) and len(named & words_of(prose)) >= len(named) / 4:
        return None
    observed = f"Only the second extractor found text: {len(view.text):,} characters, {len(prose):,} of them prose."
    return Problem(Reason.EXTRACTOR_MISSED, [observed], ["It may be what stands around a missing story."])


def _with_hard_evidence(verdict: Verdict, view: View, garbled: Problem | None) -> Verdict:
    if verdict.rejection:
        return verdict
    declared = declared_problem(view)
    if declared and declared.reason is Reason.PAYWALL:
        return Verdict(declared)
    is_paywall = verdict.doubt and verdict.doubt.reason is Reason.PAYWALL
    doubt = verdict.doubt if is_paywall else garbled or cut_off_problem(view) or verdict.doubt or declared
    return replace(verdict, doubt=doubt)


def _passes(view: View, evidence: Evidence, found: Probabilities) -> bool:
    kind, probability = likeliest_fault(found)[0], found.kinds["article"]
    if _has_plain_notice(kind, evidence, found):
        return False
    if len(view.text) >= VAST_CHARS:
        probability += found.kinds["other_page"]
    signals, is_thin = evidence.signals, view.size <= MAX_BRIEF_CHARS
    # A link under a full-length story, or under another headline, leads to another story or to a next page.
    is_long = len(view.paragraphs) > MAX_EXCERPT_PARAGRAPHS and not (signals["trails_off"] or signals["wall_below"])
    if is_long or any(block.kind == "heading" and block.link_chars for block in view.following[:1]):
        probability += found.kinds["excerpt"]
    if is_thin and found.reporting(view.paragraphs[-1:]) < LIKELY:
        return probability >= LIKELY_BRIEF
    if kind != "paywall" or signals["paid"] or quoted_notice(kind, found):
        return probability >= LIKELY_ARTICLE
    # Sites leave a paywall's empty slot under every story.
    return probability >= LIKELY or bool(signals["wall_below"] and (signals["free"] or not is_thin))


def _has_plain_notice(kind: str, evidence: Evidence, found: Probabilities) -> bool:
    """Whether the heading, the text's end or the line after it is plainly this wall's notice."""
    # Whole stories have consent banners too, so the line after the text does not count for those.
    zones = ("headings", "ending") if kind == "consent_wall" else ("headings", "ending", "next")
    return kind in WALLS_WITH_NOTICES and best_notice_score(kind, zones, evidence, found) >= PLAIN_NOTICE


def _is_teaser(view: View, evidence: Evidence, found: Probabilities) -> bool:
    """Whether a few paragraphs end at a paywall's notice, or a short text at a likely one and a login form."""
    if evidence.signals["password"] and evidence.signals["fields_below"] and likeliest_fault(found)[0] == "paywall":
        return best_notice_score("paywall", ("ending", "next", "box"), evidence, found) >= LIKELY_ARTICLE
    is_brief = view.size <= MAX_WALL_CHARS and _prose_paragraphs(view) <= MAX_EXCERPT_PARAGRAPHS + 1
    is_possible = is_brief and likeliest_fault(found)[0] == "paywall" and not evidence.signals["free"]
    return is_possible and best_notice_score("paywall", ("ending", "box"), evidence, found) >= SURE_NOTICE


def _prose_paragraphs(view: View) -> int:
    return sum(len(line) >= MIN_PROSE_CHARS for line in view.paragraphs)


def _named_paywall(view: View, evidence: Evidence, found: Probabilities) -> Problem | None:
    if evidence.signals["free"] or not (said := named_notice(view, found)):
        return None
    observed = f'After {len(view.text):,} characters, an element that is named as a paywall says "{shortened(said)}".'
    return Problem(Reason.PAYWALL, [observed], [f"It is probably {REASONS_BY_KIND['paywall'][1]}."])


def _ends_at_read_on(view: View, evidence: Evidence, found: Probabilities) -> bool:
    """Whether a few paragraphs end at a link to the rest of the story, or to the next slide."""
    if _prose_paragraphs(view) > MAX_EXCERPT_PARAGRAPHS:
        return False
    lines = [*evidence.lines.get("ending", ())[-1:], *evidence.lines.get("next", ())[:1]]
    scores = (found.notice(line, "excerpt") for line in lines)
    return max(scores, default=0) >= SURE_NOTICE and likeliest_fault(found)[0] == "excerpt"


def _no_article(view: View, evidence: Evidence, found: Probabilities) -> Verdict:
    if len(view.blocks) <= MAX_CHALLENGE_BLOCKS and (mark := _CHALLENGE_MARKUP.search(view.page.html)):
        observed = f"The markup holds {mark[0]}, and no story."
        return Verdict(Problem(Reason.BOT_CHALLENGE, [observed], [f"It is {REASONS_BY_KIND['bot_challenge'][1]}."]))
    if not view.blocks and evidence.signals["captcha"]:
        return Verdict(Problem(Reason.BOT_CHALLENGE, ["The page holds a captcha, and 0 characters of text."]))
    kind, probability = likeliest_fault(found)
    signals = evidence.signals
    if kind in ("paywall", "no_story") and view.text and _is_bare_listing(evidence, found):
        kind = max(("home", "section", "product"), key=found.kinds.__getitem__)
        probability = found.kinds[kind]
    problem = problem_of_kind(kind, probability, view, found)
    is_wall = problem.reason not in NOT_WALLS
    if problem.reason is Reason.PAYWALL:
        # No other copy is tried after a paywall, so this reason needs more evidence than the page's layout.
        is_wall = bool(signals["paid"] or signals["wall_below"] or quoted_notice(kind, found))
        is_wall = is_wall and probability >= found.kinds["article"] / 2
    if not view.text:
        is_wall = is_wall and bool(view.blocks or quoted_notice(kind, found))
        if kind == "paywall" and signals["scripts"] and not signals["wall_below"]:
            is_wall = is_wall and best_notice_score(kind, list(evidence.lines), evidence, found) >= LIKELY_NOTICE
        return Verdict(problem_without_text(view, problem, is_likely=probability >= LIKELY, is_wall=is_wall))
    if kind == "consent_wall" and (banner := problem_under_banner(view)):
        return Verdict(banner)
    if view.size < MIN_STORY_CHARS and kind in ("no_story", "js_shell") and (missed := missed_text(view)):
        return Verdict(missed)
    # Where the text is itself the notice, there is no story to keep.
    is_plain = found.reporting(view.paragraphs) < LIKELY or _has_plain_notice(kind, evidence, found)
    is_plain = is_plain or _is_teaser(view, evidence, found)
    if is_wall and probability >= (LIKELY if is_plain else SURE):
        return Verdict(problem)
    if kind in ("home", "section") and probability >= SURE and signals["teased"] > 0.5:
        return Verdict(problem)
    is_named = problem.reason in NOT_WALLS or (
        is_wall and (probability >= found.kinds["article"] or quoted_notice(kind, found))
    )
    return Verdict(doubt=problem if is_named else replace(problem, reason=Reason.LOW_CONFIDENCE))


def _is_bare_listing(evidence: Evidence, found: Probabilities) -> bool:
    """Many entries, on a page that shows no sign of an article or a paywall."""
    signals = evidence.signals
    if any(signals[sign] for sign in ("dated", "declares_article", "og_article", "paid", "wall_below")):
        return False
    has_entries = max(signals["teasers"], signals["repeated_labels"]) >= np.log1p(MIN_ENTRIES)
    return has_entries and not _has_plain_notice("paywall", evidence, found)
