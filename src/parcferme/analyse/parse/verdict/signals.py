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
from parcferme.analyse.parse.verdict.view import LINK_SHARE, MIN_PROSE_CHARS, View, ancestors, name_of, words_of
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.model.evidence import Found

LONG_PARAGRAPH_CHARS = 250
PROSE_CHARS = 100
LABEL_CHARS = 40
OPENING_CHARS = 700
"""The part of the text in which the page's title and description are sought."""
MAX_TEASER_CHARS = 4_000
"""A longer text is hardly ever a teaser or a notice, so the slower signs of walls are not read."""
MAX_WALL_CHARS = 1_200
"""A longer text is hardly ever a wall's own, so the page is not searched for a wall's elements."""
BOX_LEVELS = 4
"""How many boxes around the text's end are searched for the elements that follow it."""

_Attributes = dict[str, str | None]
_SIGNS = MARKUP["verdict"]
_NAMES = {
    sign: re.compile(_SIGNS[f"{sign}_name"]) for sign in ("wall", "fade", "placeholder", "lock", "story", "margin")
}
_GATE_ATTRIBUTES = ("class", "id", "style", "data-testid")
_LOADING_ATTRIBUTES = frozenset({"data-src", "data-url", "data-endpoint", "hx-get"})
_CLOCK = re.compile(r"\d(?::\d\d| ?[ap]\.?m\b)")
_OTHER_POST = re.compile(r"\b(?:single-(?!post|format|author)|page-id-|page-template)")
_PRICE = re.compile(r"[$€£₹] ?\d|\d ?€")
_YEAR = re.compile(r"\b20[012]\d\b")
_TYPES = {
    "product": re.compile(r"\b(?:Product|ProductGroup|OfferCatalog)\b"),
    "list": re.compile(r"\b(?:CollectionPage|SearchResultsPage|ItemList|ProfilePage)\b"),
    "media": re.compile(r"\b(?:VideoObject|AudioObject|PodcastEpisode)\b"),
    "event": re.compile(r"Event\b|\b(?:JobPosting|Course|AboutPage|ContactPage)\b"),
    "news": re.compile(r"NewsArticle"),
}


def page_signals(view: View) -> dict[str, float]:
    """For a view of our own extractor's text, which may be empty."""
    return _text_signals(view) | _surrounding_signals(view) | _declared_signals(view) | _wall_signals(view)


def is_dated(view: View) -> bool:
    """By the page, and not only by its address."""
    published = view.metadata.published
    return isinstance(published, Found) and "url" not in published.origin


def is_in_margin(view: View) -> bool:
    """Whether the text's box is named as comments, a caption, a dialog or the like."""
    return _NAMES["margin"].search(view.names_around) is not None


def has_wall_below(view: View) -> bool:
    return _NAMES["wall"].search(_names_of(list(_elements_after(view)))) is not None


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
        "colons": log1p(sample.count(":")),
        "clocks": log1p(len(_CLOCK.findall(sample))),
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
        "in_margin": is_in_margin(view),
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
    beside = " ".join([block.text[:LABEL_CHARS] for block in (*above[-5:], *view.following[:2])])
    shown, stated = words_of(view.heading), words_of(f"{view.title} {view.meta('og:title')[:300]}")
    return {
        "blocks": log1p(min(len(view.blocks), 500)),
        "other_text": log1p(sum([len(block.text) for block in others]) / size),
        "other_prose": log1p(sum([len(block.text) for block in prose if not block.hidden]) / size),
        "likely_left_out": log1p(10 * sum([len(block.text) * block.probability for block in others]) / size),
        "repeated_labels": log1p(len(labels) - len(set(labels))),
        "prices": log1p(len(_PRICE.findall("\n".join(labels)))),
        "price_beside": _PRICE.search(beside) is not None,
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
    title, body = found.title.value or "", view.page.tree.body
    classes = (body.attributes.get("class") or "")[:300] if body else ""
    dated = is_dated(view)
    return {f"declares_{name}": pattern.search(view.types) is not None for name, pattern in _TYPES.items()} | {
        "declares_article": bool(view.articles),
        "declares_home": is_home(view.page.rels.get("canonical")) or is_home(view.meta("og:url")),
        "blog_post": "single-post" in classes,
        "blog_page": _OTHER_POST.search(classes) is not None,
        "og_article": kind == "article",
        "og_website": kind == "website",
        "og_product": "product" in kind,
        "og_media": kind.startswith(("video", "music")) or view.meta("twitter:card") == "player",
        "og_published": "article:published_time" in view.page.metas,
        "noindex": "noindex" in view.meta("robots").lower(),
        "dated": dated,
        "date_confidence": found.published.confidence if dated and isinstance(found.published, Found) else 0,
        "signed": isinstance(found.authors, Found),
        "filed": bool(found.declared.sections),
        "title_size": log1p(min(len(title.encode(errors="replace")), 100) / 10),
        "title_is_site": bool(title) and title == found.site_name.value,
        "paid": is_flagged_paid(view.page),
        "free": str(view.declared("isAccessibleForFree")).lower().endswith("true"),
    }


def _wall_signals(view: View) -> dict[str, float]:
    is_short, is_thin, tree = view.size <= MAX_TEASER_CHARS, view.size <= MAX_WALL_CHARS, view.page.tree
    after = list(_elements_after(view)) if is_short else []
    below = _names_of(after)
    found = {name: is_thin and tree.css_first(selector) is not None for name, selector in _SIGNS["elements"].items()}
    mounts = tree.css(_SIGNS["mounts"])[:3] if is_thin else []
    frame = view.frame if is_short else None
    return found | {
        "player": frame is not None and frame.css_first(_SIGNS["player"]) is not None,
        "empty_mount": any(len(node.text(strip=True)) < MIN_PROSE_CHARS for node in mounts),
        "wall_below": _NAMES["wall"].search(below) is not None,
        "fade_below": is_thin and _NAMES["fade"].search(below) is not None,
        "placeholder_below": is_thin and _NAMES["placeholder"].search(below) is not None,
        "lock_below": is_thin and "lock" in below and any(_is_padlock(*each) for each in after),
        "empty_below": is_thin and any(_awaits_story(*each) for each in after),
        "lacks_paid_part": is_short and lacks_paid_part(view.page),
        "shortfall": is_short and bool(view.text) and shortfall(view) is not None,
    }


def _names_of(elements: list[tuple[LexborNode, _Attributes]]) -> str:
    names = [(each.get(key) or "")[:200] for _, each in elements for key in _GATE_ATTRIBUTES]
    return " ".join([*filter(None, names), *{node.tag or "" for node, _ in elements}]).lower()


def _is_padlock(node: LexborNode, attributes: _Attributes) -> bool:
    """A padlock in another story's headline, or on the comments, says nothing of this story."""
    if not _NAMES["lock"].search((attributes.get("class") or "")[:200]) or node.text(strip=True):
        return False
    boxes = list(islice(ancestors(node), 3))
    in_headline = any(box.tag in ("a", "h2", "h3", "h4", "li") and box.css_first("a") for box in boxes)
    return not in_headline and not _NAMES["margin"].search(" ".join(map(name_of, boxes)))


def _awaits_story(node: LexborNode, attributes: _Attributes) -> bool:
    """An empty box that is named as the story's, or that names an address to be filled from."""
    if node.tag not in ("div", "section") or node.child is not None:
        return False
    name = f"{name_of(node)} {' '.join(attributes.get(key) or '' for key in _LOADING_ATTRIBUTES)[:200]}"
    is_loaded = not _LOADING_ATTRIBUTES.isdisjoint(attributes) and ("story" in name or "article" in name)
    return is_loaded or _NAMES["story"].search(name) is not None


def _elements_after(view: View) -> Iterator[tuple[LexborNode, _Attributes]]:
    """The next few elements after the text's last paragraph, and after each of the boxes around it."""
    for box in islice(ancestors(view.body.last), BOX_LEVELS) if view.body.last else ():
        node, room = box.next, 2
        while node is not None and room:
            if node.is_element_node and node.tag not in ("script", "style"):
                yield from ((each, each.attributes) for each in islice(node.traverse(), 8))
                room -= 1
            node = node.next
