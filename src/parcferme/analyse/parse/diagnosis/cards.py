"""Pages whose text belongs to something else: to a row of linked cards, or to a video."""

from collections import defaultdict

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.diagnosis.view import LINK_SHARE, MAX_TEASER_CHARS, View
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MIN_CARDS = 4
MIN_CARD_SHARE = 0.5
"""Of the text. A section's introduction is shorter than its cards together."""
CARD_DEPTH = 3
"""Levels between a card and its text."""
MAX_CAPTION_CHARS = 300
MAX_VIDEO_BLURB_CHARS = 700
"""Where the page declares a video and no article."""

_PLAYERS = 'video, audio, iframe[allowfullscreen], iframe[src*="embed"], iframe[src*="player"], iframe[src*="video"]'


def cards_doubt(view: View) -> Problem | None:
    """Most of the text stands in small sibling boxes, each of which links to a page of its own."""
    if view.is_signed or len(view.chosen) < MIN_CARDS:
        return None
    sizes: defaultdict[int, int] = defaultdict(int)
    targets: dict[int, str] = {}
    rows: defaultdict[int, set[int]] = defaultdict(set)
    for block in view.blocks[max(0, view.chosen[0] - CARD_DEPTH) : view.chosen[-1] + 1 + CARD_DEPTH]:
        href = block.anchors[0].attributes.get("href") if block.link_share >= LINK_SHARE and block.anchors else None
        if not (block.chosen or href):
            continue
        node = block.node
        for _ in range(CARD_DEPTH):
            if (parent := node.parent) is None:
                break
            rows[parent.mem_id].add(node.mem_id)
            if href and "#" not in href:
                targets.setdefault(node.mem_id, href)
            if block.chosen and not href:
                sizes[node.mem_id] += len(block.text)
            node = parent
    for row in rows.values():
        cards = [box for box in row if box in targets and 0 < sizes[box] <= MAX_TEASER_CHARS]
        share = sum(sizes[card] for card in cards) / len(view.text)
        if len({targets[card] for card in cards}) >= MIN_CARDS and share > MIN_CARD_SHARE:
            observed = f"{share:.0%} of the text stands in {len(cards)} small boxes that each link to another page."
            return Problem(Reason.NOT_AN_ARTICLE, [observed], ["It is a list of stories or goods."])
    return None


def player_doubt(view: View) -> Problem | None:
    if not view.chosen or len(view.text) > MAX_VIDEO_BLURB_CHARS:
        return None
    declared = "VideoObject" in view.types or any(
        kind.startswith("video") for kind in view.page.metas.get("og:type", ())
    )
    if declared and not view.articles:
        observed = "The page declares a video, and no article"
    elif (
        len(view.chosen) == 1 and len(view.text) <= MAX_CAPTION_CHARS and _has_player(view.blocks[view.chosen[0]].node)
    ):
        observed = "A player stands beside the only paragraph"
    else:
        return None
    observed += f"; the text has {len(view.text)} characters."
    return Problem(Reason.NOT_AN_ARTICLE, [observed], ["The text only describes a recording."])


def _has_player(node: LexborNode) -> bool:
    for _ in range(2):
        if node.parent is not None and node.parent.tag != "body":
            node = node.parent
    return node.css_first(_PLAYERS) is not None
