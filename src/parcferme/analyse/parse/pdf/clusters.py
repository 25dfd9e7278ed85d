"""Mends the text of Indian scripts where a PDF spells out each syllable as `ActualText`, as Chromium's do.

If a syllable is drawn in several pieces, PDFium may repeat it, and takes the room of its later pieces for a space.
"""

import ctypes
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import pypdfium2 as pdfium
from pypdfium2 import raw

SPACE = -1
MIN_SPACE = 0.2
"""Of the letters' height, between the ink of two words."""

_INDIC = re.compile("[\u0900-\u0dff]")

Box = tuple[float, float, float, float]
"""Left, bottom, right and top."""


def reading_order(page: pdfium.PdfPage, text_page: pdfium.PdfTextPage, text: str) -> Sequence[int]:
    """The indexes of the characters of `text` to read, with `SPACE` where a space belongs."""
    if not _INDIC.search(text):
        return range(len(text))
    pieces = [(_actual_text_mark(each), each) for each in page.get_objects([raw.FPDF_PAGEOBJ_TEXT])]
    if not any(mark for mark, _ in pieces):
        return range(len(text))
    indexes = _indexes_by_object(text_page, text)
    order: list[int] = []
    before: Box | None = None
    for _, group in groupby(pieces, lambda piece: piece[0] or _address(piece[1].raw)):
        objects = [each for _, each in group]
        spelt = [indexes.pop(_address(each.raw), []) for each in objects]
        lefts, bottoms, rights, tops = zip(*(each.get_bounds() for each in objects), strict=True)
        box = min(lefts), min(bottoms), max(rights), max(tops)
        if own := next(filter(None, spelt), None):
            gap = text[own[0] - 1] if own[0] else ""
            if gap == "\n" or (gap.isspace() and before and _are_apart(before, box)):
                order.append(SPACE)
            order += own
            before = box
        elif box[0] == box[2]:  # A space has no ink, and PDFium gives no character for it.
            order.append(SPACE)
    for unplaced in indexes.values():
        order += [SPACE, *unplaced]
    return order


def _address(handle: ctypes.c_void_p) -> int:
    return ctypes.cast(handle, ctypes.c_void_p).value or 0


def _actual_text_mark(piece: pdfium.PdfObject) -> int | None:
    """The pieces of one syllable share their mark."""
    marks = (raw.FPDFPageObj_GetMark(piece, at) for at in range(raw.FPDFPageObj_CountMarks(piece)))
    return next((_address(mark) for mark in marks if raw.FPDFPageObjMark_GetParamValueType(mark, b"ActualText")), None)


def _indexes_by_object(text_page: pdfium.PdfTextPage, text: str) -> dict[int, list[int]]:
    """A space that PDFium has added is kept only inside an object."""
    indexes: dict[int, list[int]] = defaultdict(list)
    for index, owner in _owners(text_page, text):
        own = indexes[owner]
        own += [index - 1, index] if own and own[-1] == index - 2 and text[index - 1].isspace() else [index]
    return indexes


def _owners(text_page: pdfium.PdfTextPage, text: str) -> Iterator[tuple[int, int]]:
    for index in range(len(text)):
        if raw.FPDFText_IsGenerated(text_page, index) != 1:
            yield index, _address(raw.FPDFText_GetTextObject(text_page, index))


def _are_apart(one: Box, other: Box) -> bool:
    gap = max(other[0] - one[2], one[0] - other[2], other[1] - one[3], one[1] - other[3])
    return gap > MIN_SPACE * max(one[3] - one[1], other[3] - other[1])
