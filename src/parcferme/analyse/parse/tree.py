"""The HTML parser, as this package uses it."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser


def parse_html(markup: str | bytes) -> LexborHTMLParser:
    """With events on, the parser goes through all of a `<select>`'s options each time that it adds one."""
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
