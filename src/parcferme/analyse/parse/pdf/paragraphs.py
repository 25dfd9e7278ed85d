"""Joins lines into paragraphs, across columns and pages."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from parcferme.analyse.parse.bare_text import MAX_TITLE_CHARS, ends_sentence, printable
from parcferme.analyse.parse.pdf.columns import LIST_MARK
from parcferme.analyse.parse.pdf.hyphens import HYPHENS, Hyphens
from parcferme.analyse.parse.pdf.lines import Line, is_larger
from parcferme.formats.markdown import ParagraphKind

WIDE_LEADING = 1.2
"""Times the usual distance between lines. More is the space between paragraphs."""
DEFAULT_LEADING = 1.4
"""In ems, for a size of type that has no running text to measure."""
FULL_SHARE = 0.7
"""Of its column. A shorter line was not ended by wrapping."""
MIN_WRAPPED_WIDTH = 10
"""In ems, for a line that wraps early, as beside a picture."""
MAX_FOOTNOTES = 20
MIN_INDENT = 0.7
"""In ems."""
LONG_PARAGRAPH_SENTENCES = 2.5
"""Set, not fitted. In paragraphs this long, more sentences end inside a paragraph than at its end."""

_LIGATURE = re.compile("[\ufb00-\ufb06\ufb50-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]")
_SYMBOL_BULLET = re.compile("^[\uf000-\uf0ff] ")  # Word sets bullets in a symbol font.
_INNER_SENTENCE_END = re.compile(r"\w{3}[.!?।][\"”’)]? ")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    kind: ParagraphKind
    first: Line


def blocks_of(lines: list[Line], body_size: float) -> list[Block]:
    groups, hyphens = _grouped(lines, body_size, joins_columns=True), Hyphens([line.text for line in lines])
    if not (_indents_paragraphs(lines) or _has_long_paragraphs(groups)):
        groups = _grouped(lines, body_size, joins_columns=False)
    texts = ((_text(group, hyphens), group) for group in groups)
    return [Block(text, _kind(text, group, body_size), group[0]) for text, group in texts if text]


def _grouped(lines: list[Line], body_size: float, *, joins_columns: bool) -> list[list[Line]]:
    """A sentence that fills a column's last line may end its paragraph too. `joins_columns` says that it does not."""
    leading = _leading(lines)
    groups: list[list[Line]] = []
    for line in lines:
        group = _continued(groups, line)
        if group and not (joins_columns or _share_column(group[-1], line)) and ends_sentence(group[-1].text):
            group = group if line.text[0].islower() or _is_in_quotation(group) else None
        if group and _runs_on(group, line, leading.get(line.size, DEFAULT_LEADING), body_size):
            group.append(line)
        else:
            groups.append([line])
    return groups


def _continued(groups: list[list[Line]], line: Line) -> list[Line] | None:
    """The paragraph that `line` may go on with. At the top of a column, that is the one above any footnotes."""
    if groups and not _share_column(groups[-1][-1], line):
        return next((group for group in groups[:-MAX_FOOTNOTES:-1] if not is_larger(line.size, group[-1].size)), None)
    return groups[-1] if groups else None


def _share_column(before: Line, line: Line) -> bool:
    return (before.page, before.column) == (line.page, line.column)


def _is_full(line: Line) -> bool:
    return line.right - line.left >= FULL_SHARE * (line.margin - line.left)


def _indents_paragraphs(lines: list[Line]) -> bool:
    indents = [
        line.left - before.left > MIN_INDENT * line.size
        for before, line in pairwise(lines)
        if _share_column(before, line) and ends_sentence(before.text)
    ]
    return sum(indents) > len(indents) / 2


def _has_long_paragraphs(groups: list[list[Line]]) -> bool:
    paragraphs = [" ".join(line.text for line in group) for group in groups if ends_sentence(group[-1].text)]
    sentences = sum(1 + len(_INNER_SENTENCE_END.findall(text)) for text in paragraphs)
    return sentences >= LONG_PARAGRAPH_SENTENCES * len(paragraphs)


def _is_in_quotation(group: list[Line]) -> bool:
    text = "".join(line.text for line in group)
    return text.count('"') % 2 == 1 or text.count("“") > text.count("”")


def _stops_short(group: list[Line]) -> bool:
    """Whether the last line of a justified paragraph has been reached: only that one ends before the margin."""
    *above, last = (line.margin - line.right < 0.1 * line.size for line in group[-3:])
    return len(above) == 2 and all(above) and not last


def _leading(lines: Iterable[Line]) -> dict[float, float]:
    """For each size of type, the commonest distance in ems between two lines of one sentence."""
    seen = Counter(
        (line.size, round((line.y - before.y) / line.size, 1))
        for before, line in pairwise(lines)
        if _share_column(before, line) and before.size == line.size and _is_full(before)
        if not (ends_sentence(before.text) or line.has_cells)
    )
    return {size: distance for (size, distance), _ in reversed(seen.most_common()) if distance < 3}


def _runs_on(group: list[Line], line: Line, leading: float, body_size: float) -> bool:
    before, word = group[-1], line.text.partition(" ")[0]
    ended = ends_sentence(before.text) or before.text.endswith(":")
    is_long = _is_full(before) or before.right - before.left > MIN_WRAPPED_WIDTH * before.size
    goes_on = line.text[0].islower() and not ended and (is_long or before.text.endswith((",", *HYPHENS)))
    if is_larger(before.size, line.size) or is_larger(line.size, before.size) or line.has_cells:
        return False
    if before.bold != line.bold and not goes_on:
        return False
    if _SYMBOL_BULLET.match(line.text) or word in "•◦▪■●":
        return False
    if LIST_MARK.fullmatch(word) and (ended or before.text.endswith(";") or not _is_full(before)):
        return False
    if _share_column(before, line):
        indent = line.left - before.left
        if line.y - before.y > WIDE_LEADING * leading * line.size:
            return False
    else:
        indent = (before.margin - before.left) - (line.margin - line.left)
        if is_larger(line.size, body_size):
            return False
    if not ended:
        return goes_on or _is_full(before) or is_larger(line.size, body_size)
    is_hanging = len(group) == 1 and (before.has_cells or LIST_MARK.fullmatch(before.text.partition(" ")[0]))
    if (indent > MIN_INDENT * line.size and not is_hanging) or _stops_short(group):
        return False
    word_width = (line.right - line.left) * (1 if _UNSPACED.match(word) else len(word) + 1) / len(line.text)
    return before.margin - before.right < word_width + 0.5 * line.size


def _text(group: list[Line], hyphens: Hyphens) -> str:
    parts = []
    for line, following in pairwise(each.text for each in group):
        if line.endswith(HYPHENS) and line[-2:-1].strip():
            parts.append(line[:-1] + hyphens.between(line, following))
        else:
            is_tight = (_UNSPACED.match(line[-1]) and _UNSPACED.match(following)) or re.search(r"\w[–—/]$", line)
            parts.append(line if is_tight else f"{line} ")
    text = _SYMBOL_BULLET.sub("• ", "".join(parts) + group[-1].text).replace("\xad", "")
    return " ".join(printable(_LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)).split())


def _kind(text: str, group: list[Line], body_size: float) -> ParagraphKind:
    first = group[0]
    if first.has_cells and not ends_sentence(text):
        return "row"
    stands_out = is_larger(first.size, body_size) or (first.bold and not is_larger(body_size, first.size))
    if stands_out and len(text) <= 2 * MAX_TITLE_CHARS and not re.search(r"(?<!\.\w)[.।。]$", text):
        return "heading"
    return "item" if text.startswith(("• ", "- ", "◦ ", "▪ ", "● ")) else "prose"
