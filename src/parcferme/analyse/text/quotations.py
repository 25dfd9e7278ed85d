"""The quotation finder.

A mark opens or closes by where it stands, not by its shape, so every convention gives the same spans.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from parcferme.model.evidence import Span

OPENER, CLOSER = "“", "”"
MAX_QUOTATION_CHARS = 3000
"""A mark that is not closed within this distance is taken for a stray one."""
_MAX_TERM_WORDS = 4

_SINGLE = "'‘’`"
_NEVER_OPEN, _NEVER_CLOSE = "”’»›」』", "„‚«‹「『"
"""Used only where a mark's place does not tell."""
_LETTER = r"[^\W\u0e01-\u0eff\u3040-\u9fff\uac00-\ud7af]"
_MARKS = re.compile(
    rf"""["“”„‚«»‹›「」『』{_SINGLE}]
    (?!(?<=(?:{_LETTER}|[\u0900-\u0963])[{_SINGLE}]){_LETTER})    # don't
    (?!(?<=[.\w][{_SINGLE}])s\b)                                  # the U.S.'s
    (?!(?<=\s[{_SINGLE}])(?:\d0s|em|til|tis|n|s|t)\b(?!\.\w))     # the '90s
    (?!(?<=\s[{_SINGLE}])\d\d\b(?!.{{0,600}}?\S[{_SINGLE}](?!\w)))   # '08, unless a mark closes it
    ["“”„‚«»‹›「」『』{_SINGLE}]*""",
    re.VERBOSE,
)
_BEFORE_OPENER = "([{—–-/*"
_AFTER_CLOSER = ".,;:!?)]}—–-/*।…、。，"
_POSSESSIVE = re.compile(rf"(?:(?<=[sS])|(?<=in)|(?<=\bpo))[{_SINGLE}] \w")


class Quoted(NamedTuple):
    text: str
    """With every quotation mark written as OPENER or CLOSER. Offsets and apostrophes are unchanged."""
    spans: list[Span]
    """The outermost quotations, with their marks. One that runs on to the next paragraph has no closer."""


def read_quotations(paragraph: str) -> Quoted:
    marks: dict[int, str] = {}
    spans: list[Span] = []
    opened: list[int] = []
    # Set if the last quotation may have been closed too early: by a possessive, or by an inner quotation's mark.
    unsure = False
    possessive = None
    # The last quotation that a possessive may have closed, as its index and that mark. Inner ones may follow it.
    cut_short: tuple[int, int] | None = None
    for at, opens in _marks(paragraph, opened):
        if opens:
            marks[at] = OPENER
            if opened and at - opened[0] > MAX_QUOTATION_CHARS:
                opened.clear()
            if not opened:
                unsure, possessive = False, None
            if opened and paragraph[at - 2 : at] in (". ", "। "):  # A speech that goes on repeats its opener.
                unsure = True
            else:
                opened.append(at)
            continue
        may_be_possessive = _POSSESSIVE.match(paragraph, at) is not None
        if may_be_possessive and not (opened and paragraph[opened[-1]] in _SINGLE):
            continue
        marks[at] = CLOSER
        if opened:
            start = opened.pop()
            if not opened and at - start <= MAX_QUOTATION_CHARS:
                spans.append((start, at + 1))
                if may_be_possessive:
                    cut_short = len(spans) - 1, at
            if may_be_possessive:
                unsure, possessive = True, at
        elif spans and (unsure or spans[-1][1] == at):
            spans[-1] = spans[-1][0], at + 1
            marks.pop(possessive or -1, None)
            cut_short = None if possessive else cut_short
            unsure, possessive = False, None
        elif cut_short and paragraph[at] in _SINGLE and paragraph[at - 1] in ".,!?":
            index, apostrophe = cut_short
            if at - spans[index][0] <= MAX_QUOTATION_CHARS:
                spans[index:] = [(spans[index][0], at + 1)]
                marks.pop(apostrophe, None)
            cut_short = None
    if opened and len(paragraph) - opened[0] <= MAX_QUOTATION_CHARS:
        spans.append((opened[0], len(paragraph)))
    elif possessive and spans == [(0, possessive + 1)] and paragraph.count(" ", 0, possessive) > _MAX_TERM_WORDS:
        spans[0] = 0, len(paragraph)
        del marks[possessive]
    if not marks:
        return Quoted(paragraph, spans)
    characters = list(paragraph)
    for at, mark in marks.items():
        characters[at] = mark
    return Quoted("".join(characters), spans)


def quotations(paragraph: str) -> list[Span]:
    return read_quotations(paragraph).spans


def unquoted(paragraph: str) -> str:
    """The text with a space in place of each quotation."""
    edges = [0, *(edge for span in quotations(paragraph) for edge in span), len(paragraph)]
    return " ".join(paragraph[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _marks(text: str, opened: list[int]) -> Iterator[tuple[int, bool]]:
    """Each mark's offset, and whether it opens. The caller keeps `opened` up to date."""
    for run in _MARKS.finditer(text):
        start, end = run.span()
        before, after = text[start - 1] if start else " ", text[end : end + 1] or " "
        free_before = before.isspace() or before in _BEFORE_OPENER
        free_after = after.isspace() or after in _AFTER_CLOSER
        if free_before != free_after:
            opens = free_before
        elif opened:
            opens = text[start] in _NEVER_CLOSE and text[opened[-1]] != "»"
        else:
            opens = text[start] not in _NEVER_OPEN and end < len(text) and not before.isdigit()
        yield from ((at, opens) for at in range(start, end))
