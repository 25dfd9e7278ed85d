"""A page that arrived damaged: cut off, or as a view of its source."""

import re

from parcferme.analyse.parse.bare_text import ends_sentence
from parcferme.analyse.parse.verdict.view import View
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

TAIL_CHARS = 4_000
SOURCE_REACH = 3
"""Counted in blocks. A browser puts a control or two above the source that it shows."""

_DOCUMENT_START = re.compile(r"<(?:html|body|head)[\s>]", re.IGNORECASE)
_SHOWN_SOURCE = re.compile(r"(?:\d+ \| )?(?:<!--[^>]*+>\s*+)*+<(?:!doctype html|html)[\s>]", re.IGNORECASE)


def cut_off_problem(view: View) -> Problem | None:
    """End tags are optional, so their absence counts only where the file also stops inside the story or a tag."""
    html = view.page.html
    tail = html[-TAIL_CHARS:].rstrip().lower()
    if "</html" in tail or "</body" in tail or not _DOCUMENT_START.search(html, 0, TAIL_CHARS):
        return None
    if "</body>" in html or (view.chosen and view.chosen[-1] < len(view.blocks) - 2):
        return None
    in_tag = tail.rfind("<") > tail.rfind(">")
    in_sentence = not tail.endswith(">") and not ends_sentence(tail)
    in_container = any(html.count(f"<{tag}") > html.count(f"</{tag}") for tag in ("article", "main", "div"))
    if not (in_tag or in_sentence or (in_container and view.text)):
        return None
    observed = f"The markup stops after {len(html):,} characters, with its elements still open."
    return Problem(Reason.TRUNCATED, [observed], ["The page was cut off before the story's end."])


def source_view_problem(view: View) -> Problem | None:
    if not any(_SHOWN_SOURCE.match(block.text) for block in view.blocks[:SOURCE_REACH]) or view.heading:
        return None
    return Problem(
        Reason.UNSUPPORTED_TYPE,
        ["The page's visible text is the markup of another page."],
        ["It was saved from a view of the source, or from an editor as rich text."],
        advice="Save the page itself, or paste its source into a plain text file.",
    )
