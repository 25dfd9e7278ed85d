"""Pages whose text belongs to something else: to a row of cards, excerpts or slides, or to a video."""

import re
from collections import defaultdict

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.body.blocks import Block
from parcferme.analyse.parse.verdict.signals import PRICE
from parcferme.analyse.parse.verdict.view import (
    LINK_SHARE,
    MAX_TEASER_CHARS,
    MIN_HEADLINE_CHARS,
    MIN_PROSE_CHARS,
    View,
    link_of,
)
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MIN_CARDS = 4
MIN_CARD_SHARE = 0.5
"""Of the text. A section's introduction is shorter than its cards together."""
CARD_DEPTH = 3
"""Levels between a card and its text."""
MAX_CARD_BLOCKS = 150
"""A longer text is left to the model of the page's shape, which is quicker."""
MIN_SLIDES = 8
MAX_PRICE_CHARS = 20
MAX_CAPTION_CHARS = 300
MAX_VIDEO_BLURB_CHARS = 700
"""Where the page declares a video and no article."""

_SLIDE_COUNTER = re.compile(r"\n\n\d{1,3} ?/ ?(\d{1,3})\s")
_CUT_MARKS = ("…", "...", "…]", "...]")
_PLAYERS = MARKUP["verdict"]["players"]


def cards_doubt(view: View) -> Problem | None:
    """Most of the text stands in small sibling boxes, each with a link or a price of its own."""
    if not MIN_CARDS <= len(view.chosen) <= MAX_CARD_BLOCKS or view.is_signed:
        return None
    sizes: defaultdict[int, int] = defaultdict(int)
    targets: dict[int, str] = {}
    rows: defaultdict[int, set[int]] = defaultdict(set)
    for block in view.blocks[max(0, view.chosen[0] - CARD_DEPTH) : view.chosen[-1] + 1 + CARD_DEPTH]:
        href = _target(view, block)
        if not (block.chosen or href):
            continue
        node = block.node
        for _ in range(CARD_DEPTH):
            if (parent := node.parent) is None:
                break
            rows[parent.mem_id].add(node.mem_id)
            if href:
                targets.setdefault(node.mem_id, href)
            if block.chosen:
                sizes[node.mem_id] += len(block.text)
            node = parent
    for row in rows.values():
        cards = [box for box in row if box in targets and 0 < sizes[box] <= MAX_TEASER_CHARS]
        share = sum(sizes[card] for card in cards) / len(view.text)
        if len({targets[card] for card in cards}) >= MIN_CARDS and share > MIN_CARD_SHARE:
            observed = f"{share:.0%} of the text stands in {len(cards)} small boxes that each have a link or a price."
            return Problem(Reason.NOT_AN_ARTICLE, [observed], ["It is a list of stories or goods."])
    return None


def excerpts_doubt(view: View) -> Problem | None:
    """An archive prints the opening of each entry, and marks where it cut."""
    cut = [len(line) for line in view.paragraphs if len(line) >= 2 * MIN_PROSE_CHARS and line.endswith(_CUT_MARKS)]
    if len(cut) < MIN_CARDS or sum(cut) <= MIN_CARD_SHARE * len(view.text):
        return None
    observed = f"{len(cut)} paragraphs, {sum(cut) / len(view.text):.0%} of the text, break off at an ellipsis."
    return Problem(Reason.LOW_CONFIDENCE, [observed], ["They may be the openings of other stories."])


def slides_doubt(view: View) -> Problem | None:
    """Captions numbered "3/50" amid a story's prose are a gallery's, which is often about something else."""
    counters = list(_SLIDE_COUNTER.finditer(view.text))
    if len(counters) < MIN_SLIDES or counters[0].start() < MAX_TEASER_CHARS or len({each[1] for each in counters}) > 1:
        return None
    observed = f"{len(counters)} paragraphs within the text are numbered as the slides of a gallery."
    return Problem(Reason.LOW_CONFIDENCE, [observed], ["Captions may be mixed into the story."])


def _target(view: View, block: Block) -> str | None:
    """Where the block leads, if it is a link, opens with one, or is a price."""
    if len(block.text) <= MAX_PRICE_CHARS and PRICE.search(block.text):
        return block.text
    if block.link_chars < min(MIN_HEADLINE_CHARS, LINK_SHARE * len(block.text)) or not view.leads_within(block):
        return None
    link = link_of(block)
    if link is None:
        return None
    opens = block.link_share >= LINK_SHARE or block.text.startswith(link.text().strip()[:MIN_HEADLINE_CHARS])
    return link.attributes.get("href") if opens else None


def player_doubt(view: View) -> Problem | None:
    if not view.chosen or len(view.text) > MAX_VIDEO_BLURB_CHARS:
        return None
    declared = "VideoObject" in view.types or any(
        kind.startswith("video") for kind in view.page.metas.get("og:type", ())
    )
    if declared and not view.articles:
        observed = "The page declares a video, and no article"
    elif (
        sum(len(line) >= MIN_PROSE_CHARS for line in view.paragraphs) <= 1
        and len(view.text) <= MAX_CAPTION_CHARS
        and _has_player(view.blocks[view.chosen[0]].node)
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
