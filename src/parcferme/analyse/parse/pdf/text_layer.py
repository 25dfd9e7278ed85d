"""What PDFium finds in a file. Every call to it starts here, under one lock."""

import ctypes
import math
import re
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

import pypdfium2 as pdfium
from pypdfium2 import raw

from parcferme.analyse.parse.pdf.clusters import SPACE, reading_order
from parcferme.analyse.parse.pdf.lines import RIGHT_TO_LEFT, Run, TextPage, usual_size
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MAX_PAGES = 500
MAX_CHARS = 1_000_000
MAX_STAMP_CHARS = 200
"""A scanned page may bear this much real text, such as a court's stamp. So may a margin, sideways."""
MIN_SCAN_SHARE = 0.3
"""Of the page's area, covered by pictures."""
MIN_OUTLINES = 100
"""Shapes on a page without text. So many are probably letters, drawn as outlines."""
MAX_WORD_GAP = 0.8
"""In ems. The gap between two columns is at least about 1."""
MAX_LABEL_GAP = 0.5
"""Where bold type starts or ends, as between a form's label and its value."""

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not thread-safe, even across documents.
# PDFium writes a hyphen at a line's end as U+0002, with no line break after it.
_WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
_BOLD = re.compile(r"bold|black|heavy|demi|cmbx", re.IGNORECASE)
# Each spacing accent, with its combining form.
_ACCENTS = {accent: unicodedata.normalize("NFKD", accent)[-1] for accent in "´˜¯˘˙¨˚˝¸˛"}
_ACCENTS |= {"`": "\u0300", "ˆ": "\u0302", "^": "\u0302", "~": "\u0303", "ˇ": "\u030c"}
_SPLIT_ADVICE = "Split the PDF, and supply the part that you need."


@dataclass(slots=True)
class TextLayer:
    title: str
    page_count: int
    is_encrypted: bool
    pages: list[TextPage] = field(default_factory=list)
    scans: list[int] = field(default_factory=list)
    """The numbers of the pages that are pictures."""
    fonts: dict[str, int] = field(default_factory=lambda: defaultdict(int))
    """How many characters each font sets."""
    unmapped_chars: int = 0
    """Characters in words whose font does not say which letters its glyphs are."""


def text_layer(body: bytes) -> TextLayer | Problem:
    with _ONE_AT_A_TIME:
        try:
            with closing(pdfium.PdfDocument(body)) as document:
                return _over_limit(document) or _read(document)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                return Problem(Reason.ENCRYPTED, ["The PDF is locked: it opens only with a password or a key."])
            return Problem(Reason.DAMAGED_FILE, [f"The PDF's {len(body):,} bytes cannot be read: {error}"])


def _over_limit(document: pdfium.PdfDocument) -> Problem | None:
    if len(document) > MAX_PAGES:
        observed = f"The PDF has {len(document):,} pages; the limit is {MAX_PAGES:,}."
        return Problem(Reason.TOO_LARGE, [observed], advice=_SPLIT_ADVICE)
    chars = 0
    for number, page in _pages(document):
        chars += page.get_textpage().count_chars()
        if chars > MAX_CHARS:
            observed = f"The PDF has {chars:,} characters by page {number}; the limit is {MAX_CHARS:,}."
            return Problem(Reason.TOO_LARGE, [observed], advice=_SPLIT_ADVICE)
    return None


def _pages(document: pdfium.PdfDocument) -> Iterator[tuple[int, pdfium.PdfPage]]:
    for index in range(len(document)):
        with closing(document[index]) as page:
            yield index + 1, page


def _read(document: pdfium.PdfDocument) -> TextLayer:
    layer = TextLayer(_title(document), len(document), raw.FPDF_GetSecurityHandlerRevision(document) >= 0)
    for number, page in _pages(document):
        by_angle = _runs_by_angle(page, layer)
        chars = {angle: sum(len(run.text) for run in runs) for angle, runs in by_angle.items()}
        if _is_scan(page, sum(chars.values())):
            layer.scans.append(number)
            continue
        for place, angle in enumerate(sorted(chars, key=lambda angle: -chars[angle])):
            # A little text at another angle is a watermark, or a stamp in the margin.
            if place == 0 or angle == 0 or chars[angle] > MAX_STAMP_CHARS:
                top, bottom = _extent(page, angle)
                runs = [Run(r.text, r.left, r.right, r.y - top, r.size, r.bold) for r in by_angle[angle]]
                layer.pages.append(TextPage(number, bottom - top, runs))
    return layer


def _title(document: pdfium.PdfDocument) -> str:
    """Not `get_metadata_value`, which raises on a lone surrogate."""
    buffer = ctypes.create_string_buffer(2048)
    raw.FPDF_GetMetaText(document, b"Title\0", buffer, len(buffer))
    return buffer.raw.decode("utf-16-le", "replace").partition("\0")[0]


def _is_scan(page: pdfium.PdfPage, chars: int) -> bool:
    if chars > MAX_STAMP_CHARS:
        return False
    objects = list(page.get_objects())
    kinds = [each.type for each in objects]
    if raw.FPDF_PAGEOBJ_IMAGE not in kinds:
        return not chars and kinds.count(raw.FPDF_PAGEOBJ_PATH) >= MIN_OUTLINES
    pictures = (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM)
    boxes = (each.get_bounds() for each in objects if each.level == 0 and each.type in pictures)
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered >= MIN_SCAN_SHARE * math.prod(page.get_size()))


def _turned(x: float, y: float, angle: int) -> tuple[float, float]:
    """A point of the page, as seen by a reader of text that is set at `angle` degrees."""
    if not angle:
        return x, -y
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    return x * cos + y * sin, x * sin - y * cos


def _extent(page: pdfium.PdfPage, angle: int) -> tuple[float, float]:
    left, bottom, right, top = page.get_bbox()
    heights = [_turned(x, y, angle)[1] for x in (left, right) for y in (bottom, top)]
    return min(heights), max(heights)


def _runs_by_angle(page: pdfium.PdfPage, layer: TextLayer) -> dict[int, list[Run]]:
    groups: dict[int, list[list[Run]]] = defaultdict(list)
    for angle, word in _words(page, layer):
        runs = groups[angle]
        if runs and _are_neighbours(runs[-1][-1], word):
            runs[-1].append(word)
        else:
            runs.append([word])
    return {angle: list(map(_joined, runs)) for angle, runs in groups.items()}


def _are_neighbours(before: Run, word: Run) -> bool:
    size = max(before.size, word.size)
    gap = max(word.left - before.right, before.left - word.right)
    return abs(word.y - before.y) < 0.5 * size and gap < size * (
        MAX_WORD_GAP if before.bold == word.bold else MAX_LABEL_GAP
    )


def _joined(words: list[Run]) -> Run:
    size = usual_size(words)
    y = next(word.y for word in words if word.size == size)
    left, right = min(word.left for word in words), max(word.right for word in words)
    return Run(" ".join(word.text for word in words), left, right, y, size, all(word.bold for word in words))


def _words(page: pdfium.PdfPage, layer: TextLayer) -> Iterator[tuple[int, Run]]:
    """Each word with its angle. Only its first and last characters are measured, which is far quicker than all."""
    text_page = page.get_textpage()
    handle = text_page.raw
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(text_page.count_chars()))
    text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
    order = reading_order(page, text_page, text)
    text = "".join(" " if index == SPACE else text[index] for index in order)
    matrix, box, name = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.create_string_buffer(256)
    x, y = ctypes.c_double(), ctypes.c_double()
    for word in _WORD.finditer(text):
        indexes = order[word.start() : word.end()]
        first, last = indexes[0], indexes[-1]
        raw.FPDFText_GetMatrix(handle, first, matrix)
        angle = 5 * round(math.degrees(math.atan2(matrix.b, matrix.a)) / 5) % 360
        size = abs(raw.FPDFText_GetFontSize(handle, first)) * math.hypot(matrix.c, matrix.d)
        raw.FPDFText_GetCharOrigin(handle, first, x, y)
        edges: list[float] = []
        for index in (first, last):
            raw.FPDFText_GetLooseCharBox(handle, index, box)
            edges += _turned(box.left, box.top, angle)[0], _turned(box.right, box.bottom, angle)[0]
        name.value = b""
        raw.FPDFText_GetFontInfo(handle, first, name, len(name), None)
        font = name.value.decode(errors="replace")
        layer.fonts[font] += len(word[0])
        if raw.FPDFText_HasUnicodeMapError(handle, first) == 1 and first < last:
            layer.unmapped_chars += len(word[0])
        spelt = word[0] if _ACCENTS.keys().isdisjoint(word[0]) else _with_accents(text_page, word[0], indexes, angle)
        # A character beyond U+FFFF comes as two surrogates.
        spelt = spelt.replace("\x02", "-").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if edges[0] < edges[2] and len(RIGHT_TO_LEFT.findall(spelt)) > len(spelt) / 2:
            spelt = spelt[::-1]  # PDFium leaves some Arabic and Hebrew words in the order in which they are drawn.
        baseline = _turned(x.value, y.value, angle)[1]
        yield angle, Run(spelt, min(edges), max(edges), baseline, max(1.0, round(size, 1)), bool(_BOLD.search(font)))


def _with_accents(text_page: pdfium.PdfTextPage, word: str, indexes: Sequence[int], angle: int) -> str:
    """TeX draws an accent as a character of its own, over its letter. One beside a letter is left, as in "it´s"."""
    chars = list(word)
    boxes = (text_page.get_charbox(index, loose=True) for index in indexes)
    spans = [sorted((_turned(x0, y0, angle)[0], _turned(x1, y1, angle)[0])) for x0, y0, x1, y1 in boxes]
    for at, accent in enumerate(word):
        middle = sum(spans[at]) / 2
        for beside in (at + 1, at - 1) if accent in _ACCENTS else ():
            is_letter = 0 <= beside < len(chars) and chars[beside].isalpha() and chars[beside] not in _ACCENTS
            if is_letter and spans[beside][0] < middle < spans[beside][1]:
                chars[beside] = unicodedata.normalize("NFC", chars[beside].replace("ı", "i") + _ACCENTS[accent])
                chars[at] = ""
                break
    return "".join(chars)
