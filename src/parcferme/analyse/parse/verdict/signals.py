"""Measures of a page's structure and declared metadata, for both training and extraction."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from math import log1p

import numpy as np
from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.bare_text import ends_sentence, trails_off
from parcferme.analyse.parse.verdict.address import is_home
from parcferme.analyse.parse.verdict.declared import is_flagged_paid, lacks_paid_part, shortfall
from parcferme.analyse.parse.verdict.view import LINK_SHARE, MIN_PROSE_CHARS, View, ancestors, words_of
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.model.evidence import Found

LONG_PARAGRAPH_CHARS = 250
PROSE_CHARS = 100
LABEL_CHARS = 40
OPENING_CHARS = 700
"""The part of the text in which the page's title and description are sought."""
MAX_TEASER_CHARS = 4_000
"""A longer text is hardly ever a teaser or a notice, so the slower signs of walls are not read."""
BOX_LEVELS = 4
"""How many boxes around the text's end are searched for the elements that follow it."""

_SIGNS = MARKUP["verdict"]
_NAMES = {sign: re.compile(_SIGNS[sign], re.IGNORECASE) for sign in ("wall_name", "fade_name", "margin_name")}
_PRICE = re.compile(r"[$€£₹] ?\d|\d ?€")
_YEAR = re.compile(r"\b20[012]\d\b")
_TYPES = {
    "product": re.compile(r"\b(?:Product|ProductGroup|OfferCatalog)\b"),
    "list": re.compile(r"\b(?:CollectionPage|SearchResultsPage|ItemList|ProfilePage)\b"),
    "media": re.compile(r"\b(?:VideoObject|AudioObject|PodcastEpisode)\b"),
    "news": re.compile(r"NewsArticle"),
}


def page_signals(view: View) -> dict[str, float]:
    """For a view of our own extractor's text, which may be empty."""
    return _text_signals(view) | _surrounding_signals(view) | _declared_signals(view) | _wall_signals(view)


def names_around(view: View) -> str:
    """The tags, ids and classes of the boxes around the middle of the text, up to the one that holds the headline."""
    if not view.chosen:
        return ""
    layout = {node.mem_id for node in ancestors(view.headline.node)} if view.headline else set()
    boxes = ancestors(view.blocks[view.chosen[len(view.chosen) // 2]].node)
    return " ".join(_name(node) for node in boxes if node.mem_id not in layout and node.tag not in ("body", "main"))


def _text_signals(view: View) -> dict[str, float]:
    chosen = [view.blocks[at] for at in view.chosen]
    sizes = np.array([len(block.text) for block in chosen], int)
    size, count = int(sizes.sum()) or 1, len(chosen) or 1
    kinds = Counter([block.kind for block in chosen])
    runs = np.cumsum(np.diff(view.chosen, prepend=view.chosen[:1]) > 1)
    opening = words_of(view.text[:OPENING_CHARS])
    title, description = words_of(view.heading or view.title), words_of(view.meta("description")[:300])
    sample = view.text[: 2 * OPENING_CHARS]
    return {
        "no_text": not chosen,
        "doubt": float(np.log(1.005 - view.body.confidence)),
        "unlikely": 1 - float(np.dot(sizes, [block.probability for block in chosen])) / size,
        "size": log1p(min(view.size, 10_000) / 50),
        "vast": log1p(min(view.size, 40_000) / 10_000),
        "paragraphs": log1p(min(len(chosen), 60)),
        "paragraph_size": log1p(min(view.size / count, 1_000) / 20),
        "long_paragraphs": sizes[sizes > LONG_PARAGRAPH_CHARS].sum() / size,
        "sentences": float(np.dot(sizes, [ends_sentence(block.text) for block in chosen])) / size,
        "excerpts": sum([trails_off(block.text) for block in chosen]) / count,
        "trails_off": any(map(trails_off, view.paragraphs[-2:])),
        "ends_sentence": ends_sentence(view.text),
        "quotations": log1p(sum(map(sample.count, '"“„«「'))),
        "exclamations": log1p(sample.count("!")),
        "headings": kinds["heading"] / count,
        "items": (kinds["item"] + kinds["row"]) / count,
        "linked": (sum([block.link_chars for block in chosen]) / size) ** 0.5,
        "teased": float(np.dot(sizes, [block in view.teased for block in chosen])) / size,
        "hidden": float(np.dot(sizes, [block.hidden for block in chosen])) / size,
        "pictures": sum([block.pictures > 0 for block in chosen]) / count,
        "boxes": len({(block.node.parent or block.node).mem_id for block in chosen[:40]}) / min(count, 40),
        "gaps": runs.max(initial=0) / count,
        "longest_run": np.bincount(runs, sizes, 1).max() / size,
        "spread": log1p((view.chosen[-1] - view.chosen[0] + 1) / count - 1) if chosen else 0,
        "title_echoed": len(title & opening) / (len(title) + 1),
        "description_echoed": (len(description & opening) + 1) / (len(description) + 1.5),
        "in_margin": _NAMES["margin_name"].search(names_around(view)) is not None,
    }


def _surrounding_signals(view: View) -> dict[str, float]:
    size = len(view.text) + PROSE_CHARS
    first, last = (view.chosen[0], view.chosen[-1]) if view.chosen else (0, 0)
    others = [block for block in view.blocks if not block.chosen]
    prose = [block for block in others if len(block.text) > PROSE_CHARS and block.link_share < LINK_SHARE]
    labels = [block.text for block in others if len(block.text) <= LABEL_CHARS]
    headings = [block for block in others if block.kind == "heading"]
    h1 = [at for at, block in enumerate(view.blocks) if block.kind == "heading" and block.node.tag == "h1"]
    above = view.blocks[max(0, first - 8) : first + 1]
    shown, stated = words_of(view.heading), words_of(f"{view.title} {view.meta('og:title')[:300]}")
    return {
        "blocks": log1p(min(len(view.blocks), 500)),
        "other_text": log1p(sum([len(block.text) for block in others]) / size),
        "other_prose": log1p(sum([len(block.text) for block in prose if not block.hidden]) / size),
        "likely_left_out": log1p(10 * sum([len(block.text) * block.probability for block in others]) / size),
        "repeated_labels": log1p(len(labels) - len(set(labels))),
        "prices": log1p(len(_PRICE.findall("\n".join(labels)))),
        "other_headings": log1p(len(headings)),
        "linked_headings": log1p(sum([block.link_chars > 0 for block in headings])),
        "teasers": log1p(len(view.teased)),
        "links_amid": log1p(sum([block.link_chars > 0 for block in view.blocks[first:last] if not block.chosen])),
        "no_h1": not h1,
        "many_h1": log1p(max(0, len(h1) - 1)),
        "h1_distance": log1p(min((abs(first - at) for at in h1), default=0)),
        "h1_size": log1p(min(len(view.heading.encode(errors="replace")), 80) / 10),
        "h1_stated": len(shown & stated) / (len(shown) + 0.5),
        "year_above": _YEAR.search(" ".join([block.text[:PROSE_CHARS] for block in above])) is not None,
        "link_below": any(block.link_share >= LINK_SHARE for block in view.following[:1]),
        "buttons_below": log1p(sum(block.node.tag == "button" for block in view.following)),
        "fields_below": any(block.controls for block in view.following),
    }


def _declared_signals(view: View) -> dict[str, float]:
    kind, found = view.meta("og:type").lower(), view.metadata
    title = found.title.value or ""
    is_dated = isinstance(found.published, Found) and "url" not in found.published.origin
    return {f"declares_{name}": pattern.search(view.types) is not None for name, pattern in _TYPES.items()} | {
        "declares_article": bool(view.articles),
        "declares_home": is_home(view.page.rels.get("canonical")) or is_home(view.meta("og:url")),
        "og_article": kind == "article",
        "og_website": kind == "website",
        "og_product": "product" in kind,
        "og_media": kind.startswith(("video", "music")) or view.meta("twitter:card") == "player",
        "og_published": "article:published_time" in view.page.metas,
        "noindex": "noindex" in view.meta("robots").lower(),
        "dated": is_dated,
        "date_confidence": found.published.confidence if is_dated and isinstance(found.published, Found) else 0,
        "signed": isinstance(found.authors, Found),
        "filed": bool(found.declared.sections),
        "title_size": log1p(min(len(title.encode(errors="replace")), 100) / 10),
        "title_is_site": bool(title) and title == found.site_name.value,
        "paid": is_flagged_paid(view.page),
        "free": str(view.declared("isAccessibleForFree")).lower().endswith("true"),
    }


def _wall_signals(view: View) -> dict[str, float]:
    is_short, tree = view.size <= MAX_TEASER_CHARS, view.page.tree
    below = " ".join(map(_name, elements_after(view))) if is_short else ""
    found = {name: is_short and tree.css_first(selector) is not None for name, selector in _SIGNS["elements"].items()}
    mounts = tree.css(_SIGNS["mounts"])[:3] if is_short else []
    return found | {
        "empty_mount": any(len(node.text(strip=True)) < MIN_PROSE_CHARS for node in mounts),
        "wall_below": _NAMES["wall_name"].search(below) is not None,
        "fade_below": _NAMES["fade_name"].search(below) is not None,
        "lacks_paid_part": is_short and lacks_paid_part(view.page),
        "shortfall": is_short and bool(view.text) and shortfall(view) is not None,
    }


def elements_after(view: View) -> Iterator[LexborNode]:
    """The next few elements after the text's last paragraph, and after each of the boxes around it."""
    for box in islice(ancestors(view.body.last), BOX_LEVELS) if view.body.last else ():
        node, room = box.next, 2
        while node is not None and room:
            if node.is_element_node and node.tag not in ("script", "style"):
                yield from islice(node.traverse(), 8)
                room -= 1
            node = node.next


def _name(node: LexborNode) -> str:
    attributes = node.attributes
    return " ".join([node.tag or "", *((attributes.get(key) or "")[:200] for key in ("class", "id", "role"))])
