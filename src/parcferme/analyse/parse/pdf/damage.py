"""Signs that a PDF's text is not all there, or is not what its pages show."""

import re
import zlib
from collections.abc import Mapping

from parcferme.analyse.parse.verdict.garbling import UNREADABLE_SHARE, garbling
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MIN_NONSENSE_CHARS = 8
MIN_NONSENSE_SHARE = 0.005
MAX_INFLATED_BYTES = 64 * 2**20
"""For the check of all streams together. PDFium inflates them itself, under the process's memory limit."""

_DEFLATED = re.compile(rb"/FlateDecode\b[^<>]{0,200}>>\s*stream\r?\n(?=[\x48\x58\x68\x78])")
# These fonts draw Indian letters in the places of Latin ones.
_LEGACY_FONT = re.compile(
    r"kruti|devlys|chanakya|shusha|shivaji|shree-?(?:dev|lipi)|dv[bw]?-?tt|aps-?dv|preeti|kantipur|sutonny|bamini",
    re.IGNORECASE,
)
_VOWEL_SIGN = "[\u093e-\u094d\u09be-\u09cd\u0abe-\u0acd\u0bbe-\u0bcd]"
_INDIC_LETTER = "[\u0904-\u0939\u0985-\u09b9]"
_NONSENSE = re.compile(
    "[\ue000-\uf8ff\ufffd\x80-\x9f]"
    f"|(?<!\\S){_VOWEL_SIGN}\\w*|[\u093e-\u094d][\u093e-\u094d]"  # A vowel sign without its consonant.
    f"|(?:{_INDIC_LETTER}|{_VOWEL_SIGN})[A-Za-z\u00c0-\u036f]|[\u00c0-\u036f]{_INDIC_LETTER}"  # A conjunct's glyph.
)
_KEYBOARD_WORD = re.compile(r"\b[a-z]+[A-Z][a-z]*\b|(?<!\S)[;?][a-z]|[a-zA-Z][;\[\]{}~`][a-zA-Z]")
"""How text in such a font reads, whatever the font is called."""
MIN_KEYBOARD_SHARE = 0.12
"""Of the words."""


def cut_off(body: bytes) -> Problem | None:
    if body.rfind(b"%%EOF") > body.rfind(b"endobj"):
        return None
    observed = f"The PDF stops after {len(body):,} bytes, without its closing mark."
    return Problem(Reason.TRUNCATED, [observed], ["It was cut off."], advice="Download the whole file again.")


def broken_stream(body: bytes) -> Problem | None:
    """PDFium reads a damaged page as far as it can, and reports nothing."""
    room = MAX_INFLATED_BYTES
    for start in _DEFLATED.finditer(body):
        if (end := body.find(b"endstream", start.end())) < 0 or room <= 0:
            break
        try:
            room -= 1024 + len(zlib.decompressobj().decompress(memoryview(body)[start.end() : end], room))
        except zlib.error as error:
            observed = f"The PDF's compressed data at byte {start.end():,} is damaged: {error}."
            return Problem(Reason.DAMAGED_FILE, [observed], ["Some of its text may be missing."])
    return None


def scanned(scans: list[int], page_count: int) -> Problem | None:
    if not scans:
        return None
    listed = ", ".join(map(str, scans[:20])) + (" and others" if len(scans) > 20 else "")
    observed = f"{len(scans)} of the PDF's {page_count} pages have pictures and no text layer: page {listed}."
    return Problem(Reason.NO_TEXT_LAYER, [observed], ["They are probably scans."])


def nonsense(text: str, fonts: Mapping[str, int], unmapped_chars: int) -> tuple[Problem | None, bool]:
    """The damage that the fonts do to the text, if any, and whether it leaves nothing to read."""
    in_legacy_fonts = sum(chars for font, chars in fonts.items() if _LEGACY_FONT.search(font))
    keyed = len(_KEYBOARD_WORD.findall(text)) / len(text.split())
    wrong = max(unmapped_chars, in_legacy_fonts, sum(map(len, _NONSENSE.findall(text))))
    garbled, is_unreadable = garbling(text)
    if wrong >= max(MIN_NONSENSE_CHARS, MIN_NONSENSE_SHARE * len(text)):
        observed = [f"At least {min(wrong, len(text)):,} of {len(text):,} characters are not the letters of any word."]
    elif keyed >= MIN_KEYBOARD_SHARE:
        observed = [f"{keyed:.0%} of the words have capitals or punctuation inside them."]
    elif garbled:
        observed = list(garbled.observed)
    else:
        return None, False
    inferred = "The PDF's fonts map their glyphs to the wrong characters."
    advice = "Run OCR on the PDF, replacing its text layer, or ask the publisher for the text."
    problem = Problem(Reason.GARBLED_TEXT, observed, [inferred], advice=advice)
    return problem, is_unreadable or wrong > UNREADABLE_SHARE * len(text)
