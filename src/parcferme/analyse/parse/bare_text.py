"""Text with no markup: its paragraphs, and its title if it opens with one."""

import re
from itertools import pairwise

from parcferme.formats.markdown import ParagraphKind

MAX_TITLE_CHARS = 160
WRAP_WIDTHS = range(30, 133)
"""Line lengths, in characters, at which editors and mail programs wrap."""

_UNPRINTABLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\ufeff\ud800-\udfff]")
_BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)]) ")
_HEADING = re.compile(r"#{1,6} ")
_SENTENCE_END = re.compile(r"""[.!?।॥。！？؟۔…]["'”’»“)\]」]*$""")

Piece = tuple[str, ParagraphKind]


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text[-6:]) is not None


def trails_off(text: str) -> bool:
    return text.endswith(("...", "…", "[…]", "[...]", "(…)", "(...)"))


def split_paragraphs(text: str) -> list[Piece]:
    """Split at blank lines, and at line breaks that do not come from wrapping."""
    lines = [" ".join(line.split()) for line in printable(text).splitlines()]
    width = max(map(len, lines), default=0)
    spaced = "" in lines[2:-1]
    groups: list[list[str]] = []
    for before, line in pairwise(["", *lines]):
        if line and before and _runs_on(before, line, width=width, spaced=spaced):
            groups[-1].append(line)
        elif line:
            groups.append([line])
    return [_piece(" ".join(group)) for group in groups]


def split_title(pieces: list[Piece]) -> tuple[str | None, list[Piece]]:
    if len(pieces) > 1:
        first, kind = pieces[0]
        is_sentence = first.rstrip("\"'”’").endswith((".", "।", "。", ",", ":")) and not re.search(r"\.\w\.$", first)
        if len(first) <= MAX_TITLE_CHARS and (kind == "heading" or (kind == "prose" and not is_sentence)):
            return first, pieces[1:]
    return None, pieces


def _runs_on(before: str, line: str, *, width: int, spaced: bool) -> bool:
    if _BULLET.match(line) or _HEADING.match(line) or _HEADING.match(before):
        return False
    if line[0].islower() and not ends_sentence(before):
        return True
    next_word_did_not_fit = len(before) + len(line.partition(" ")[0]) >= 0.85 * width
    return width in WRAP_WIDTHS and next_word_did_not_fit and (spaced or not ends_sentence(before))


def _piece(text: str) -> Piece:
    if mark := _HEADING.match(text):
        return text[mark.end() :], "heading"
    return text, "item" if _BULLET.match(text) else "prose"
