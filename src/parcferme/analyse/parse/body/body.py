"""The text of an article, as an extractor found it."""

from collections.abc import Iterable
from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.body.blocks import Block
from parcferme.analyse.parse.page import Page
from parcferme.analyse.text.spans import Paragraph
from parcferme.formats.markdown import ParagraphKind

PARAGRAPH_BREAK = "\n\n"


@dataclass(frozen=True, slots=True)
class Body:
    text: str = ""
    """Without the headline; paragraphs are joined by a blank line. Empty if nothing was found."""
    paragraphs: tuple[Paragraph, ...] = ()
    links: tuple[str, ...] = ()
    """Absolute addresses linked from within the text."""
    first: LexborNode | None = None
    last: LexborNode | None = None
    confidence: float = 0.0
    """The F1 to expect if the blocks' probabilities are right. The second opinion has no blocks, and leaves it 0."""
    blocks: tuple[Block, ...] = ()
    """Every block of the page, chosen or not."""


def join_paragraphs(pieces: Iterable[tuple[str, ParagraphKind]]) -> tuple[str, tuple[Paragraph, ...]]:
    texts, paragraphs, start = [], [], 0
    for text, kind in pieces:
        texts.append(text)
        paragraphs.append(Paragraph(start, start + len(text), kind))
        start += len(text) + len(PARAGRAPH_BREAK)
    return PARAGRAPH_BREAK.join(texts), tuple(paragraphs)


def body_of(page: Page, chosen: list[Block], confidence: float, blocks: Iterable[Block] = ()) -> Body:
    text, paragraphs = join_paragraphs((block.text, block.kind) for block in chosen)
    hrefs = dict.fromkeys(anchor.attributes.get("href") for block in chosen for anchor in block.anchors)
    addresses = (page.resolve(href) for href in hrefs if href and not href.startswith("#"))
    links = tuple(dict.fromkeys(filter(None, addresses)))
    first, last = (chosen[0].node, chosen[-1].node) if chosen else (None, None)
    return Body(text, paragraphs, links, first, last, confidence, tuple(blocks))
