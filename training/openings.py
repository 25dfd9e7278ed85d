"""Plain text as the type and domain models read it."""

import re

from parcferme.analyse.deconstruct.opening import Opening, read_opening
from parcferme.analyse.text.doc import read_doc
from parcferme.analyse.text.spans import Paragraph
from parcferme.analyse.text.vectors.static import OPENING_CHARS

_READ_CHARS = 2 * OPENING_CHARS
"""Enough to close a quotation that the opening cuts."""


def opening_of(text: str, title: str = "", language: str | None = None) -> Opening:
    text = text[:_READ_CHARS]
    paragraphs = [Paragraph(*line.span(), "prose") for line in re.finditer(".+", text)]
    return read_opening(read_doc(text, paragraphs, language), title)
