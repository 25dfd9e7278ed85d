"""The features of the verdict's models, for both training and extraction."""

import re
from collections import Counter
from math import log1p

import numpy as np

from parcferme.analyse.parse.verdict.view import LINK_SHARE, View, words_of
from parcferme.analyse.parse.verdict.wording import search
from parcferme.formats.addresses import web_address

LONG_PARAGRAPH_CHARS = 250
PROSE_CHARS = 100
LABEL_CHARS = 40
OPENING_CHARS = 700
"""The part of the text in which the page's title and description are sought."""

PRICE = re.compile(r"[$€£₹] ?\d|\d ?€")
OTHER_TYPES = re.compile(r"\b(?:Product|ProductGroup|CollectionPage|SearchResultsPage|OfferCatalog|ProfilePage)\b")
_SHOP_PATH = re.compile(r"/(?:products?|collections?|shop|store|categor(?:y|ies)|tags?|topics?|[cp]|dp)(?:/|$)")
_DATED_PATH = re.compile(r"[/-](?:19|20)\d\d[/-]?[01]\d")
_NUMBERED_PATH = re.compile(r"\d{5}")
_YEAR = re.compile(r"\b20[012]\d\b")
_ENDINGS = tuple(".!?।。！？؟۔\"”“»'’)")


def page_signals(view: View) -> dict[str, float]:
    """For a view of our own extractor's text, which must not be empty."""
    return _text_signals(view) | _surrounding_signals(view) | _declared_signals(view) | _address_signals(view)


def _text_signals(view: View) -> dict[str, float]:
    chosen = [view.blocks[at] for at in view.chosen]
    sizes = np.array([len(block.text) for block in chosen])
    size = int(sizes.sum())
    kinds = Counter([block.kind for block in chosen])
    runs = np.cumsum(np.diff(view.chosen, prepend=view.chosen[0]) > 1)
    opening = words_of(view.text[:OPENING_CHARS])
    title, description = words_of(view.heading or view.title), words_of(_meta(view, "description")[:300])
    return {
        "doubt": float(np.log(1.005 - view.body.confidence)),
        "unlikely": 1 - float(np.dot(sizes, [block.probability for block in chosen])) / size,
        "size": log1p(min(size, 10_000)),
        "vast": log1p(size / 10_000),
        "paragraph_size": log1p(size / len(chosen)),
        "long_paragraphs": sizes[sizes > LONG_PARAGRAPH_CHARS].sum() / size,
        "sentences": float(np.dot(sizes, [block.text.endswith(_ENDINGS) for block in chosen])) / size,
        "headings": kinds["heading"] / len(chosen),
        "items": (kinds["item"] + kinds["row"]) / len(chosen),
        "linked": (sum([block.link_chars for block in chosen]) / size) ** 0.5,
        "hidden": float(np.dot(sizes, [block.hidden for block in chosen])) / size,
        "gaps": runs[-1] / len(chosen),
        "longest_run": np.bincount(runs, sizes).max() / size,
        "spread": log1p((view.chosen[-1] - view.chosen[0] + 1) / len(chosen) - 1),
        "title_echoed": len(title & opening) / (len(title) + 1),
        "description_echoed": (len(description & opening) + 1) / (len(description) + 1.5),
        "title_size": log1p(min(len(view.heading or view.title), 80)),
    }


def _surrounding_signals(view: View) -> dict[str, float]:
    size, first, last = len(view.text), view.chosen[0], view.chosen[-1]
    others = [block for block in view.blocks if not block.chosen]
    prose = [block for block in others if len(block.text) > PROSE_CHARS and block.link_share < LINK_SHARE]
    labels = [block.text for block in others if len(block.text) <= LABEL_CHARS]
    headings = [block for block in others if block.kind == "heading"]
    h1 = [at for at, block in enumerate(view.blocks) if block.kind == "heading" and block.node.tag == "h1"]
    distance = min((abs(first - at) for at in h1), default=0)
    near = " ".join([block.text[:PROSE_CHARS] for block in view.blocks[max(0, first - 8) : first + 1]])
    prices = len(PRICE.findall("\n".join(labels)))
    amid = sum(block.link_chars > 0 for block in view.blocks[first:last] if not block.chosen)
    return {
        "other_text": log1p(sum([len(block.text) for block in others]) / size),
        "other_prose": log1p(sum([len(block.text) for block in prose if not block.hidden]) / size),
        "likely_left_out": log1p(10 * sum([len(block.text) * block.probability for block in others]) / size),
        "labels": log1p(len(labels)),
        "repeated_labels": log1p(len(labels) - len(set(labels))),
        "prices": log1p(prices),
        "shop_words": bool(prices and search("shop", " | ".join(dict.fromkeys(labels)))),
        "other_headings": log1p(len(headings)),
        "linked_headings": log1p(sum([block.link_chars > 0 for block in headings])),
        "links_amid": log1p(amid),
        "no_h1": not h1,
        "h1_distance": log1p(distance),
        "year_above": _YEAR.search(near) is not None,
    }


def _declared_signals(view: View) -> dict[str, float]:
    kind = _meta(view, "og:type").lower()
    return {
        "declares_article": bool(view.articles),
        "declares_other": OTHER_TYPES.search(view.types) is not None or kind.startswith("product"),
        "declares_list": "ItemList" in view.types,
        "signed": view.is_signed,
        "author": "author" in view.page.metas or "article:author" in view.page.metas,
        "og_article": kind == "article",
        "og_website": kind == "website",
        "published": "article:published_time" in view.page.metas,
    }


def _address_signals(view: View) -> dict[str, float]:
    address = web_address(view.page.url or view.page.rels.get("canonical") or "")
    path = address.pathname.rstrip("/").lower()[:300] if address else ""
    words = max(part.count("-") + part.count("_") for part in path.split("/"))
    numbered = _NUMBERED_PATH.search(path + address.search[:300]) if address else None
    return {
        "shop_path": _SHOP_PATH.search(path) is not None,
        "dated_path": _DATED_PATH.search(path) is not None,
        "terse_path": max(0, 3 - words) if address and not numbered else 0,
    }


def _meta(view: View, name: str) -> str:
    return next(iter(view.page.metas.get(name, ())), "")
