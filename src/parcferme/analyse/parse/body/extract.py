"""Our own extractor: read the blocks, score them, keep the story."""

import numpy as np

from parcferme.analyse.parse.body.blocks import Block, read_layout
from parcferme.analyse.parse.body.body import Body, join_paragraphs
from parcferme.analyse.parse.body.features import Features
from parcferme.analyse.parse.body.model import BodyModel, shipped_model
from parcferme.analyse.parse.body.outline import read_outline
from parcferme.analyse.parse.body.structure import choose
from parcferme.analyse.parse.page import Page

__all__ = ["Body", "extract_body"]


def extract_body(page: Page, model: BodyModel | None = None) -> Body:
    layout = read_layout(page)
    blocks = tuple(layout.blocks)
    if not blocks:
        return Body()
    features = Features(read_outline(page, layout))
    places = choose(layout, features, (model or shipped_model()).probabilities(features))
    if not places:
        return Body(blocks=blocks)
    chosen = [blocks[at] for at in places]
    text, paragraphs = join_paragraphs((block.text, block.kind) for block in chosen)
    expected = features.length * np.array([block.probability for block in blocks])
    confidence = float(2 * expected[places].sum() / (features.length[places].sum() + expected.sum()))
    return Body(text, paragraphs, links_in(page, chosen), chosen[0].node, chosen[-1].node, confidence, blocks)


def links_in(page: Page, chosen: list[Block]) -> tuple[str, ...]:
    hrefs = dict.fromkeys(anchor.attributes.get("href") for block in chosen for anchor in block.anchors)
    addresses = (page.resolve(href) for href in hrefs if href and not href.startswith("#"))
    return tuple(dict.fromkeys(filter(None, addresses)))
