"""Plain text as the product reads it, so that a model is trained on what it will be given."""

import re

from parcferme.analyse.text.doc import Doc, read_doc
from parcferme.analyse.text.spans import Paragraph


def doc_of_lines(text: str, language: str | None) -> Doc:
    """Each line is a paragraph."""
    return read_doc(text, [Paragraph(*line.span(), "prose") for line in re.finditer(".+", text)], language)
