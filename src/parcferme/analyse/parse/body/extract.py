"""Our own extractor: read the blocks, score them, keep the story."""

import numpy as np

from parcferme.analyse.parse.body.blocks import read_layout
from parcferme.analyse.parse.body.body import Body, body_of
from parcferme.analyse.parse.body.features import Features
from parcferme.analyse.parse.body.model import BodyModel, shipped_model
from parcferme.analyse.parse.body.outline import read_outline
from parcferme.analyse.parse.body.region import path_to_story
from parcferme.analyse.parse.body.structure import choose
from parcferme.analyse.parse.page import Page


def extract_body(page: Page, model: BodyModel | None = None) -> Body:
    layout = read_layout(page, path_to_story(page))
    blocks = tuple(layout.blocks)
    if not blocks:
        return Body()
    features = Features(read_outline(page, layout))
    places = choose(layout, features, (model or shipped_model()).probabilities(features))
    if not places:
        return Body(blocks=blocks)
    expected = features.length * np.array([block.probability for block in blocks])
    confidence = float(2 * expected[places].sum() / (features.length[places].sum() + expected.sum()))
    return body_of(page, [blocks[at] for at in places], confidence, blocks)
