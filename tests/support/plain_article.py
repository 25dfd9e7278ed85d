"""A `Parsed` made from plain text. A paragraph that opens with "# " is a heading."""

from parcferme.analyse.parse.parsed import Declared, Metadata, Parsed
from parcferme.analyse.text.spans import Paragraph
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundText

_UNKNOWN = Indeterminate(reason=Unknown.NOT_STATED)


def plain_article(text, language="en", title=None):
    paragraphs, start = [], 0
    for paragraph in text.split("\n\n"):
        paragraphs.append(Paragraph(start, start + len(paragraph), "heading" if paragraph[:2] == "# " else "prose"))
        start += len(paragraph) + 2
    metadata = Metadata(_field(title), _UNKNOWN, _field(language), _UNKNOWN, _UNKNOWN, _UNKNOWN, Declared())
    return Parsed(text, tuple(paragraphs), metadata, url=None)


def _field(value):
    return FoundText(state="OBSERVED", value=value, origin="page", confidence=1) if value else _UNKNOWN
