"""An article's paragraphs as Markdown. The page's own characters are escaped, so they never become markup."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, takewhile
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.body.blocks import Block
from parcferme.analyse.parse.page import Page, ancestry
from parcferme.analyse.text.spans import Paragraph
from parcferme.formats.markdown import CELL_SEPARATOR, ParagraphKind, as_code, as_lines, as_paragraph, as_table, escaped

_IN_ADDRESS = str.maketrans({"(": "%28", ")": "%29", " ": "%20", "|": "%7C", "\\": "%5C"})
_LIST_REACH = 40  # ancestors; deeper lists are laid out flat
_LABEL_REACH = 5_000  # characters past the first words that are like a link's label
_MAX_MISSING_LABELS = 20  # in a paragraph; each is sought in all the rest of it, so later links are left as plain text


class _Piece(NamedTuple):
    text: str
    kind: ParagraphKind
    block: Block | None
    """None where the text came from somewhere that has no markup."""


def to_markdown(
    text: str, paragraphs: Sequence[Paragraph], blocks: Sequence[Block] = (), page: Page | None = None
) -> str:
    parts = []
    for (kind, _), run in groupby(_pieces(text, paragraphs, blocks), _group):
        if kind == "row":
            parts.append(as_table(_row(piece, page) for piece in run))
        elif kind == "item":
            parts.append("\n".join(_items(run, page)))
        else:
            parts.extend(_paragraph(piece, page) for piece in run)
    return "\n\n".join(parts)


def _pieces(text: str, paragraphs: Sequence[Paragraph], blocks: Sequence[Block]) -> Iterator[_Piece]:
    by_text: defaultdict[str, list[Block]] = defaultdict(list)
    for block in reversed([block for block in blocks if block.chosen] or blocks):
        by_text[block.text].append(block)
    for paragraph in paragraphs:
        own = text[paragraph.start : paragraph.end]
        yield _Piece(own, paragraph.kind, by_text[own].pop() if by_text.get(own) else None)


def _group(piece: _Piece) -> tuple[ParagraphKind, int]:
    """Rows go together only within one table."""
    section = piece.block.node.parent if piece.kind == "row" and piece.block else None
    table = section.parent if section else None
    return piece.kind, table.mem_id if table else 0


def _paragraph(piece: _Piece, page: Page | None) -> str:
    if piece.kind == "code":
        return as_code(piece.text)
    return as_paragraph(_inline(piece, page), piece.kind, piece.block.heading_level if piece.block else 0)


def _items(pieces: Iterator[_Piece], page: Page | None) -> Iterator[str]:
    numbers: defaultdict[int, int] = defaultdict(int)
    indents: dict[int, str] = {}
    """By `<li>`: where its content starts."""
    for piece in pieces:
        around = islice(ancestry(piece.block.node if piece.block else None), _LIST_REACH)
        outer = (node for node in around if node.tag == "li")
        item = next(outer, None)
        if item and item.mem_id in indents:
            lead = indent = indents[item.mem_id]
            yield ""
        else:
            marker, listing = "- ", item.parent if item else None
            if listing and listing.tag == "ol":
                numbers[listing.mem_id] += 1
                start = listing.attributes.get("start") or ""
                first = int(start) if start.isdecimal() and len(start) < 8 else 1
                marker = f"{first + numbers[listing.mem_id] - 1}. "
            lead = next((indents[each.mem_id] for each in outer if each.mem_id in indents), "") + marker
            indent = " " * len(lead)
            if item:
                indents[item.mem_id] = indent
        yield lead + as_lines(_inline(piece, page)).replace("\n", "\n" + indent)


def _row(piece: _Piece, page: Page | None) -> str:
    # The text leaves out a row's empty first cells; without them, values would sit under the wrong heading.
    empty = takewhile(lambda cell: not cell.text(strip=True), piece.block.node.iter() if piece.block else ())
    return escaped(CELL_SEPARATOR) * len(list(empty)) + _inline(piece, page)


def _inline(piece: _Piece, page: Page | None) -> str:
    if not (page and piece.block and piece.block.anchors):
        return escaped(piece.text)
    text, parts, done, missing = piece.text, [], 0, 0
    for anchor in piece.block.anchors:
        label, href = " ".join(anchor.text().split()), anchor.attributes.get("href") or "#"
        at = _place(text, label, done, anchor) if label else -1
        missing += at < 0 and bool(label)
        if missing > _MAX_MISSING_LABELS:
            break
        address = page.resolve(href) if at >= 0 and not href.startswith("#") else None
        if address:
            before = escaped(text[done:at])
            parts += [before.removesuffix("!") + "\\!" if before.endswith("!") else before]  # `![` opens an image.
            parts += [f"[{escaped(label)}]({address.translate(_IN_ADDRESS)})"]
            done = at + len(label)
    return "".join([*parts, escaped(text[done:])])


def _place(text: str, label: str, start: int, anchor: LexborNode) -> int:
    """The offset of a link's label. The words before the link distinguish it from the same words unlinked."""
    before = " ".join((anchor.prev.text() if anchor.prev else "").split())[-20:]
    first = text.find(label, start)
    for lead in (f"{before} ", before) if before and first >= 0 else ():
        if (at := text.find(lead + label, max(0, first - len(lead)), first + len(label) + _LABEL_REACH)) >= 0:
            return at + len(lead)
    return first
