"""Our own extractor: read the blocks, score them, keep the story."""

from parcferme.analyse.parse.body.blocks import read_layout
from parcferme.analyse.parse.body.body import Body, join_paragraphs
from parcferme.analyse.parse.page import Page

__all__ = ["Body", "extract_body"]


def extract_body(page: Page) -> Body:
    layout = read_layout(page)
    shut = [False] * len(layout.boxes)
    for at, box in enumerate(layout.boxes):
        shut[at] = (
            shut[box.parent] or box.tag in ("nav", "footer", "aside", "form", "figure", "h1") or "dialog" in box.names
        )
    for block in layout.blocks:
        block.chosen = not (shut[block.box] or block.hidden) and len(block.text) > 60 and block.link_share < 0.4
        block.probability = 1 - block.link_share if block.chosen else 0.0
    chosen = [block for block in layout.blocks if block.chosen]
    if not chosen:
        return Body(blocks=tuple(layout.blocks))
    text, paragraphs = join_paragraphs((block.text, block.kind) for block in chosen)
    addresses = (page.resolve(anchor.attributes.get("href")) for block in chosen for anchor in block.anchors)
    links = tuple(dict.fromkeys(filter(None, addresses)))
    confidence = sum(block.probability for block in chosen) / len(chosen)
    return Body(text, paragraphs, links, chosen[0].node, chosen[-1].node, confidence, tuple(layout.blocks))
