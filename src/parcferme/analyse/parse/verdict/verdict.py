"""Turns the model's probabilities, and the hard evidence, into a rejection, a doubt or a pass."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from parcferme.analyse.parse.bare_text import ends_sentence
from parcferme.analyse.parse.verdict.damage import cut_off_problem, source_view_problem
from parcferme.analyse.parse.verdict.declared import declared_problem
from parcferme.analyse.parse.verdict.evidence import MAX_LINES, Evidence, evidence_of
from parcferme.analyse.parse.verdict.garbling import garbling
from parcferme.analyse.parse.verdict.marks import marked_problem, named_notice
from parcferme.analyse.parse.verdict.model import Probabilities, shipped_verdict
from parcferme.analyse.parse.verdict.notices import NOTICES
from parcferme.analyse.parse.verdict.signals import MAX_WALL_CHARS
from parcferme.analyse.parse.verdict.view import MIN_PROSE_CHARS, View, words_of
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

LIKELY_ARTICLE = 0.6
"""A page passes from this probability. On `wild`, 0.75 gains about 4 points of precision and loses 3 of recall."""
LIKELY_BRIEF = 0.72
"""For a short text whose last line is no reporting."""
MAX_BRIEF_CHARS = 800
SURE_ARTICLE = 0.8
"""A page on which some line reads as a wall's notice must reach this."""
SURE = 0.8
"""A wall or a listing that is this probable is rejected. A less probable one keeps its text."""
LIKELY = 0.5
PLAIN_NOTICE = 0.95
"""For a single line."""
LIKELY_NOTICE = 0.7
"""For the whole text of a page that is not sure to be an article."""
SURE_NOTICE = 0.85
"""For a text with no page around it, which is judged by its wording alone."""
MIN_STORY_CHARS = 100
"""A one-sentence brief has about this many."""
MIN_MISSED_CHARS = 200
"""The reporting that a page must hold before the extractor is blamed for finding none."""
MAX_BLURB_CHARS = 300
MAX_NOTICE_CHARS = 2_500
VAST_CHARS = 200_000
"""The model was trained on few texts this long, and doubts them for their length alone."""
MIN_RESCUED_CHARS = 600
MAX_CHALLENGE_BLOCKS = 20
MAX_EXCERPT_PARAGRAPHS = 3
MIN_ENTRIES = 4
MIN_OPEN_BLOCKS = 30
"""A wall shows a few teasers at most; a page that shows this much withholds nothing."""
QUOTED_CHARS = 120

_SORTS = {
    "home": (Reason.NOT_AN_ARTICLE, "a home page"),
    "section": (Reason.NOT_AN_ARTICLE, "a section or another listing"),
    "product": (Reason.NOT_AN_ARTICLE, "a product page"),
    "media": (Reason.NOT_AN_ARTICLE, "a video or audio page with no story"),
    "other_page": (Reason.NOT_AN_ARTICLE, "an event, profile, form or other page that is no story"),
    "no_story": (Reason.LOW_CONFIDENCE, "a page that came without its story"),
    "excerpt": (Reason.TRUNCATED, "a free page with only a part of its story"),
    "paywall": (Reason.PAYWALL, "a story that is kept for subscribers or registered readers"),
    "login": (Reason.ACCESS_DENIED, "a login page"),
    "consent_wall": (Reason.CONSENT_WALL, "a request for consent in place of the story"),
    "bot_challenge": (Reason.BOT_CHALLENGE, "a test for human visitors"),
    "access_denied": (Reason.ACCESS_DENIED, "a refusal"),
    "not_found": (Reason.NOT_FOUND, "an error page for a missing story"),
    "parked": (Reason.NOT_FOUND, "a parked domain"),
    "server_error": (Reason.SERVER_ERROR, "a notice of an outage"),
    "js_shell": (Reason.JS_SHELL, "a frame that scripts fill"),
}
_NO_WALLS = (Reason.NOT_AN_ARTICLE, Reason.LOW_CONFIDENCE, Reason.TRUNCATED)
_WORDED_WALLS = [kind for kind in NOTICES if kind in _SORTS and kind != "excerpt"]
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
    evidence = evidence_of(view)
    found = shipped_verdict().probabilities(evidence)
    if hard := _named_paywall(view, evidence, found) or _unfilled_shell(view, evidence, found):
        return Verdict(hard)
    is_sure = found.kinds["article"] >= SURE_ARTICLE
    is_read = bool(view.text) and not is_sure and len(view.text) <= MAX_NOTICE_CHARS
    if is_read and (notice := _whole_notice(view.paragraphs, LIKELY_NOTICE)):
        problem = (_under_banner(view) if notice.reason is Reason.CONSENT_WALL else None) or notice
        verdict = Verdict(problem) if found.kinds["article"] < LIKELY else Verdict(doubt=problem)
    elif view.text and _ends_at_read_on(view, evidence, found):
        verdict = Verdict(doubt=_described("excerpt", found.kinds["excerpt"], view, found))
    elif view.text and not _is_teaser(view, evidence, found) and (is_sure or _passes(view, evidence, found)):
        missed = _missed(view) if view.size < MIN_STORY_CHARS else None
        verdict = Verdict(missed, None if missed else marked_problem(view, evidence.signals, found), found.wrong_text)
    else:
        verdict = _no_article(view, evidence, found)
    return _with_hard_evidence(verdict, view, garbled)


def judge_story(view: View) -> Verdict:
    """For a text from the page's data, a selector or the second extractor. The model has not learnt their layouts."""
    if not view.text:
        return Verdict(_missed(view) or Problem(Reason.EXTRACTOR_MISSED, ["The extractor found 0 characters."]))
    verdict = judge_text(view.text, view.paragraphs, [block.text for block in view.following[:2]])
    return _with_hard_evidence(Verdict(verdict.rejection), view, verdict.doubt)


def judge_text(text: str, lines: Sequence[str], following: Sequence[str] = ()) -> Verdict:
    """For a text that has only its wording. `following` is what stands right after it."""
    garbled, is_unreadable = garbling(text)
    if is_unreadable:
        return Verdict(garbled)
    is_short = len(text) <= MAX_NOTICE_CHARS
    return Verdict(
        _whole_notice(lines, SURE_NOTICE) or _prompt([*lines[-3:], *following]) if is_short else None, garbled
    )


def scraps_doubt(view: View) -> Problem | None:
    """For the second extractor's text, where ours found none. On a page with no story it gathers whatever is there."""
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
    kind, probability = _likeliest(found)[0], found.kinds["article"]
    if _is_announced(kind, evidence, found):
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
    if kind != "paywall" or signals["paid"] or _quotation(kind, found):
        return probability >= LIKELY_ARTICLE
    # Sites leave a paywall's empty slot under every story.
    return probability >= LIKELY or bool(signals["wall_below"] and (signals["free"] or not is_thin))


def _is_announced(kind: str, evidence: Evidence, found: Probabilities) -> bool:
    """Whether the heading, the text's end or the line after it is plainly this wall's notice."""
    # A request for consent lies over whole stories too.
    zones = ("headings", "ending") if kind == "consent_wall" else ("headings", "ending", "next")
    return kind in _WORDED_WALLS and _highest(kind, zones, evidence, found) >= PLAIN_NOTICE


def _is_teaser(view: View, evidence: Evidence, found: Probabilities) -> bool:
    """Whether a few paragraphs end at a paywall's notice, or a short text at a likely one and a login form."""
    if evidence.signals["password"] and evidence.signals["fields_below"] and _likeliest(found)[0] == "paywall":
        return _highest("paywall", ("ending", "next", "box"), evidence, found) >= LIKELY_ARTICLE
    is_brief = view.size <= MAX_WALL_CHARS and _prose_paragraphs(view) <= MAX_EXCERPT_PARAGRAPHS + 1
    is_possible = is_brief and _likeliest(found)[0] == "paywall" and not evidence.signals["free"]
    return is_possible and _highest("paywall", ("ending", "box"), evidence, found) >= SURE_NOTICE


def _highest(kind: str, zones: Sequence[str], evidence: Evidence, found: Probabilities) -> float:
    return max((found.notice(line, kind) for zone in zones for line in evidence.lines.get(zone, ())), default=0)


def _prose_paragraphs(view: View) -> int:
    return sum(len(line) >= MIN_PROSE_CHARS for line in view.paragraphs)


def _named_paywall(view: View, evidence: Evidence, found: Probabilities) -> Problem | None:
    if evidence.signals["free"] or not (said := named_notice(view, found)):
        return None
    observed = f'After {len(view.text):,} characters, an element that is named as a paywall says "{_shortened(said)}".'
    return Problem(Reason.PAYWALL, [observed], [f"It is probably {_SORTS['paywall'][1]}."])


def _unfilled_shell(view: View, evidence: Evidence, found: Probabilities) -> Problem | None:
    """An empty box for the story, beside a standfirst, a blurb or a cookie banner. A browser may fill it."""
    signals = evidence.signals
    is_unfilled = signals["scripts"] and (signals["empty_mount"] or signals["empty_below"])
    shell = found.kinds["js_shell"] + found.kinds["no_story"]
    if not (is_unfilled and 0 < view.size <= MAX_BLURB_CHARS and shell >= max(LIKELY / 2, found.kinds["article"])):
        return None
    observed = f"The page holds scripts, an empty box for its content and {len(view.text):,} characters of text."
    return _missed(view) or Problem(Reason.JS_SHELL, [observed], ["The page is probably built by scripts."])


def _ends_at_read_on(view: View, evidence: Evidence, found: Probabilities) -> bool:
    """Whether a few paragraphs end at a link to the rest of the story, or to the next slide."""
    if _prose_paragraphs(view) > MAX_EXCERPT_PARAGRAPHS:
        return False
    lines = [*evidence.lines.get("ending", ())[-1:], *evidence.lines.get("next", ())[:1]]
    scores = (found.notice(line, "excerpt") for line in lines)
    return max(scores, default=0) >= SURE_NOTICE and _likeliest(found)[0] == "excerpt"


def _under_banner(view: View) -> Problem | None:
    """What a page is if its request for consent only lies over it."""
    if missed := _missed(view):
        return missed
    shown = sum(not block.hidden and not block.chosen and not view.is_furniture(block) for block in view.blocks)
    observed = f"Besides a request for consent, the page shows {shown} blocks of text and no story."
    listing = Problem(Reason.NOT_AN_ARTICLE, [observed], ["It is a listing or a shop under a banner."])
    return listing if shown >= MIN_OPEN_BLOCKS else None


def _no_article(view: View, evidence: Evidence, found: Probabilities) -> Verdict:
    if len(view.blocks) <= MAX_CHALLENGE_BLOCKS and (mark := _CHALLENGE_MARKUP.search(view.page.html)):
        observed = f"The markup holds {mark[0]}, and no story."
        return Verdict(Problem(Reason.BOT_CHALLENGE, [observed], [f"It is {_SORTS['bot_challenge'][1]}."]))
    if not view.blocks and evidence.signals["captcha"]:
        return Verdict(Problem(Reason.BOT_CHALLENGE, ["The page holds a captcha, and 0 characters of text."]))
    kind, probability = _likeliest(found)
    signals = evidence.signals
    if kind in ("paywall", "no_story") and view.text and _is_bare_listing(evidence, found):
        kind = max(("home", "section", "product"), key=found.kinds.__getitem__)
        probability = found.kinds[kind]
    problem = _described(kind, probability, view, found)
    is_wall = problem.reason not in _NO_WALLS
    if problem.reason is Reason.PAYWALL:
        # No other copy is tried after a paywall, so the name needs a sign besides the page's shape.
        is_wall = bool(signals["paid"] or signals["wall_below"] or _quotation(kind, found))
        is_wall = is_wall and probability >= found.kinds["article"] / 2
    if not view.text:
        is_wall = is_wall and bool(view.blocks or _quotation(kind, found))
        if kind == "paywall" and signals["scripts"] and not signals["wall_below"]:
            is_wall = is_wall and _highest(kind, list(evidence.lines), evidence, found) >= LIKELY_NOTICE
        return Verdict(_without_text(view, problem, is_likely=probability >= LIKELY, is_wall=is_wall))
    if kind == "consent_wall" and (banner := _under_banner(view)):
        return Verdict(banner)
    if view.size < MIN_STORY_CHARS and kind in ("no_story", "js_shell") and (missed := _missed(view)):
        return Verdict(missed)
    # Where the text is itself the notice, there is no story to keep.
    is_plain = found.reporting(view.paragraphs) < LIKELY or _is_announced(kind, evidence, found)
    is_plain = is_plain or _is_teaser(view, evidence, found)
    if is_wall and probability >= (LIKELY if is_plain else SURE):
        return Verdict(problem)
    if kind in ("home", "section") and probability >= SURE and signals["teased"] > 0.5:
        return Verdict(problem)
    is_named = problem.reason in _NO_WALLS or (
        is_wall and (probability >= found.kinds["article"] or _quotation(kind, found))
    )
    return Verdict(doubt=problem if is_named else replace(problem, reason=Reason.LOW_CONFIDENCE))


def _is_bare_listing(evidence: Evidence, found: Probabilities) -> bool:
    """Many entries, on a page that shows no sign of an article or a paywall."""
    signals = evidence.signals
    if any(signals[sign] for sign in ("dated", "declares_article", "og_article", "paid", "wall_below")):
        return False
    has_entries = max(signals["teasers"], signals["repeated_labels"]) >= np.log1p(MIN_ENTRIES)
    return has_entries and not _is_announced("paywall", evidence, found)


def _likeliest(found: Probabilities) -> tuple[str, float]:
    """The likeliest kind of page that has the likeliest reason, and that reason's probability."""
    reasons = dict.fromkeys(Reason, 0.0)
    for kind, (reason, _) in _SORTS.items():
        reasons[reason] += found.kinds[kind]
    reason = max(reasons, key=reasons.__getitem__)
    return max((kind for kind in _SORTS if _SORTS[kind][0] is reason), key=found.kinds.__getitem__), reasons[reason]


def _described(kind: str, probability: float, view: View, found: Probabilities) -> Problem:
    reason, sort = _SORTS[kind]
    said = _quotation(kind, found)
    observed = [f'The page says "{said}".'] if said else []
    observed.append(
        f"{len(view.page.html):,} characters of markup gave {len(view.text):,} of text. The page scores "
        f"{found.kinds['article']:.2f} as an article, and {found.kinds[kind]:.2f} as {sort}."
    )
    return Problem(reason, observed, [f"It {'is probably' if probability >= LIKELY else 'may be'} {sort}."])


def _quotation(kind: str, found: Probabilities) -> str | None:
    """The line that reads most like this kind of notice, if any does."""
    scores = {line: row[NOTICES.index(kind)] for line, row in found.lines.items()} if kind in NOTICES else {}
    line = max(scores, key=scores.__getitem__, default=None)
    return _shortened(line) if line and scores[line] >= LIKELY / 2 else None


def _without_text(view: View, problem: Problem, *, is_likely: bool, is_wall: bool) -> Problem:
    """Was there no story to find, or was it missed?"""
    if is_wall and problem.reason is not Reason.JS_SHELL and (is_likely or not _missed(view)):
        return problem
    is_listing = problem.reason is Reason.NOT_AN_ARTICLE and is_likely and bool(view.blocks)
    if found := (None if is_listing else _missed(view)) or cut_off_problem(view):
        return found
    scripts = len(view.page.tree.css(MARKUP["verdict"]["elements"]["scripts"]))
    if is_listing or (view.blocks and problem.reason is Reason.JS_SHELL and not scripts):
        return problem
    visible = sum(len(block.text) for block in view.content)
    observed = (
        f"{len(view.page.html):,} characters of markup hold {scripts} scripts and {visible:,} characters of text."
    )
    if scripts:
        return Problem(Reason.JS_SHELL, [observed], ["The page is probably built by scripts."])
    return Problem(Reason.NOT_AN_ARTICLE if view.blocks else Reason.EMPTY_BODY, [observed])


def _missed(view: View) -> Problem | None:
    """Blames the extractor if it left out reporting that the page shows."""
    own = (block for block in view.content if block.kind != "heading" and block not in view.teased)
    lines = [block.text for block in own if len(block.text) >= MIN_PROSE_CHARS and block.text not in view.text]
    lines = lines[: 8 * MAX_LINES]
    read = shipped_verdict().notices.probabilities(lines)
    left_out = sum(len(line) for line, row in zip(lines, read, strict=True) if row[0] >= LIKELY)
    observed = f"The extractor found {len(view.text):,} characters; the page holds {left_out:,} more of running text."
    return Problem(Reason.EXTRACTOR_MISSED, [observed]) if left_out >= MIN_MISSED_CHARS else None


def _whole_notice(lines: Sequence[str], threshold: float) -> Problem | None:
    """A text that is a wall's notice, with next to no reporting."""
    read, sizes = shipped_verdict().notices.probabilities(lines), np.array([len(line) for line in lines])
    means = dict(zip(NOTICES, (sizes @ read / sizes.sum()).tolist(), strict=True))
    kind = max(_WORDED_WALLS, key=means.__getitem__)
    if means[kind] < LIKELY or sum(means[each] for each in _WORDED_WALLS) < threshold:
        return None
    reason, sort = _SORTS[kind]
    said = _shortened(lines[int(read[:, NOTICES.index(kind)].argmax())])
    observed = [f'The text says "{said}".', f"Its {sizes.sum():,} characters score {means[kind]:.2f} as such a notice."]
    return Problem(reason, observed, [f"It is probably {sort}."])


def _prompt(ending: Sequence[str]) -> Problem | None:
    scores = shipped_verdict().notices.probabilities(ending)[:, NOTICES.index("paywall")]
    said = _shortened(ending[int(scores.argmax())])
    observed = f'Where the text ends, it says "{said}". That scores {scores.max():.2f} as a paywall\'s notice.'
    teaser = Problem(Reason.PAYWALL, [observed], [f"It is probably {_SORTS['paywall'][1]}."])
    return teaser if scores.max() >= PLAIN_NOTICE else None


def _shortened(line: str) -> str:
    return line if len(line) <= QUOTED_CHARS else line[:QUOTED_CHARS] + "…"
