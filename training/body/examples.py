"""The corpus as labelled blocks."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from w3lib.encoding import html_to_unicode

from evaluation.pages import page_bytes
from evaluation.sets import Row
from parcferme.analyse.parse.body.blocks import read_layout
from parcferme.analyse.parse.body.features import Features
from parcferme.analyse.parse.body.letters import Floats
from parcferme.analyse.parse.body.outline import read_outline
from parcferme.analyse.parse.page import Page
from training.body.labels import align, holders

# The weight of a page that only trafilatura labelled, and of one snippet's block. A labelled page weighs 1.
WEAK_PAGE_WEIGHT = 0.45
SNIPPET_WEIGHT = 0.12
MIN_ALIGNED = 0.75
# Sets that hold only news count for more, but `fresh` has many pages from each of a few old sites.
SET_WEIGHTS = {"fundus": 2.0, "zyte": 1.5, "wcxb": 1.3, "fresh": 0.6}


@dataclass(frozen=True, slots=True)
class Example:
    site: str
    features: Features
    fixed: Floats
    labels: Floats
    weights: Floats
    story: tuple[str, ...] = ()
    """Its paragraphs of prose, for filling made-up pages."""


def read_page(corpus: Path, row: Row) -> Page:
    """Decoded as a saved page is at run time."""
    content = page_bytes(corpus, row)
    return Page(html_to_unicode(None, content)[1], row.get("url"))


def label_page(page: Page, row: Row, weak_body: str = "") -> Example | None:
    """None if the body cannot be found on the page."""
    layout = read_layout(page)
    if not layout.blocks:
        return None
    features = Features(read_outline(page, layout))
    texts = [block.text for block in layout.blocks]
    labels = align(texts, row.get("body") or weak_body)
    inside, outside = holders(texts, row.get("with", [])), holders(texts, row.get("without", []))
    if not row.get("body"):
        if inside:
            between = (features.place >= min(inside)) & (features.place <= max(inside))
            labels[between & np.isin(features.kin[1], features.kin[1][inside]) & (features.links < 0.5)] = 1
        labels[inside], labels[outside] = 1, 0
    # A body that is mostly not on the page, as when the page names the wrong encoding, would give false labels.
    if not labels.any() or np.dot(labels, list(map(len, texts))) < MIN_ALIGNED * len(row.get("body") or ""):
        return None
    # A block is weighted by its length, as in the page's F1. Short ones get a little more, as readers notice them.
    worth = np.minimum(features.length, 800) + 25
    weights = np.minimum(worth / ((worth * labels).sum() + 500), 0.2) * np.where(features.links > 0.8, 0.5, 1)
    if not row.get("body"):
        weights *= WEAK_PAGE_WEIGHT
        weights[inside + outside] += SNIPPET_WEIGHT
    if features.outline.headline >= 0:
        labels[features.outline.headline] = 0
    story = tuple(
        block.text
        for block, label in zip(layout.blocks, labels, strict=True)
        if label == 1 and block.kind == "prose" and 70 < len(block.text) < 450
    )
    return Example(row["site"], features, features.fixed(), labels, weights * SET_WEIGHTS.get(row["set"], 1), story)
