"""Plain text as the type and domain models read it."""

from parcferme.analyse.deconstruct.opening import Opening, read_opening
from parcferme.analyse.text.vectors.static import OPENING_CHARS
from training.plain_text import doc_of_lines

_READ_CHARS = 2 * OPENING_CHARS
"""Enough to close a quotation that the opening cuts."""


def opening_of(text: str, title: str = "", language: str | None = None) -> Opening:
    return read_opening(doc_of_lines(text[:_READ_CHARS], language), title)
