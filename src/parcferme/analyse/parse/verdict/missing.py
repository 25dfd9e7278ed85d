"""Explains why a page gave little or no text: the extractor missed it, scripts fill it, or there is none."""

from parcferme.analyse.parse.verdict.damage import cut_off_problem
from parcferme.analyse.parse.verdict.evidence import MAX_LINES, Evidence
from parcferme.analyse.parse.verdict.model import Probabilities, shipped_verdict
from parcferme.analyse.parse.verdict.problems import LIKELY
from parcferme.analyse.parse.verdict.view import MIN_PROSE_CHARS, View
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MIN_MISSED_CHARS = 200
"""The reporting that a page must hold before the extractor is blamed for finding none."""
MAX_BLURB_CHARS = 300
MIN_OPEN_BLOCKS = 30
"""A wall shows a few teasers at most; a page that shows this much withholds nothing."""


def missed_text(view: View) -> Problem | None:
    """Blames the extractor if it left out reporting that the page shows."""
    own = (block for block in view.content if block.kind != "heading" and block not in view.teased)
    lines = [block.text for block in own if len(block.text) >= MIN_PROSE_CHARS and block.text not in view.text]
    lines = lines[: 8 * MAX_LINES]
    read = shipped_verdict().notices.probabilities(lines)
    left_out = sum(len(line) for line, row in zip(lines, read, strict=True) if row[0] >= LIKELY)
    observed = f"The extractor found {len(view.text):,} characters; the page holds {left_out:,} more of running text."
    return Problem(Reason.EXTRACTOR_MISSED, [observed]) if left_out >= MIN_MISSED_CHARS else None


def problem_without_text(view: View, problem: Problem, *, is_likely: bool, is_wall: bool) -> Problem:
    """For a page that gave no text. `problem` is what the model takes the page for."""
    if is_wall and problem.reason is not Reason.JS_SHELL and (is_likely or not missed_text(view)):
        return problem
    is_listing = problem.reason is Reason.NOT_AN_ARTICLE and is_likely and bool(view.blocks)
    if found := (None if is_listing else missed_text(view)) or cut_off_problem(view):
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


def unfilled_shell(view: View, evidence: Evidence, found: Probabilities) -> Problem | None:
    """An empty box for the story, beside a standfirst, a blurb or a cookie banner. A browser may fill it."""
    signals = evidence.signals
    is_unfilled = signals["scripts"] and (signals["empty_mount"] or signals["empty_below"])
    shell = found.kinds["js_shell"] + found.kinds["no_story"]
    if not (is_unfilled and 0 < view.size <= MAX_BLURB_CHARS and shell >= max(LIKELY / 2, found.kinds["article"])):
        return None
    observed = f"The page holds scripts, an empty box for its content and {len(view.text):,} characters of text."
    return missed_text(view) or Problem(Reason.JS_SHELL, [observed], ["The page is probably built by scripts."])


def problem_under_banner(view: View) -> Problem | None:
    """The real problem of a page that shows other content behind its consent banner."""
    if missed := missed_text(view):
        return missed
    shown = sum(not block.hidden and not block.chosen and not view.is_furniture(block) for block in view.blocks)
    observed = f"Besides a request for consent, the page shows {shown} blocks of text and no story."
    listing = Problem(Reason.NOT_AN_ARTICLE, [observed], ["It is a listing or a shop under a banner."])
    return listing if shown >= MIN_OPEN_BLOCKS else None
