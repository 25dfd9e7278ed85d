"""A barrier that is known by its markup alone, in any language: by its name, a fade, a padlock or its controls."""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.verdict.barrier import FEE, SELLING_ADDRESS, SIGN_IN_ADDRESS, STORY_BOX_LEVELS, is_lead
from parcferme.analyse.parse.verdict.view import MIN_HEADLINE_CHARS, MIN_PROSE_CHARS, View, ancestors
from parcferme.analyse.parse.verdict.wording import search
from parcferme.analyse.parse.vocabulary import MARKUP

GATE_REACH = 2
"""Elements after the story, at each level: a fade, then the offer."""
MAX_GATE_CHARS = 600
MAX_GATE_ELEMENTS = 80
MAX_GATE_CONTROLS = 5
MAX_CONTROL_CHARS = 2 * MIN_HEADLINE_CHARS
"""A longer link is another story's headline, and a padlock beside it is that story's."""

WALL_NAME = re.compile(MARKUP["verdict"]["wall_name"], re.IGNORECASE)
_FADE_NAME = re.compile(MARKUP["verdict"]["fade_name"], re.IGNORECASE)
_PADLOCK_NAME = re.compile(MARKUP["verdict"]["padlock_name"], re.IGNORECASE)
_OTHER_NAME = re.compile(MARKUP["verdict"]["other_name"], re.IGNORECASE)
_NAMING = ("class", "id", "data-testid", "subscriptions-section", "style")
_FRAME = frozenset({"nav", "footer", "dialog"})


def gate(view: View) -> str | None:
    """Says so, if such a box follows a short text."""
    is_short = is_lead(view)
    is_free = str(view.declared("isAccessibleForFree")).lower().endswith("true")
    for box in _boxes_after(view):
        parts = list(islice(box.traverse(), MAX_GATE_ELEMENTS + 1))
        text = " ".join(box.text(separator=" ").split())
        controls = [node for node in parts if node.tag in ("a", "button")]
        # A whole story may have an empty slot for a barrier too, so a longer text needs one that is in use.
        may_bar = (controls and 0 < len(text) <= MAX_GATE_CHARS) or (is_short and not is_free)
        if may_bar and (name := named(box, WALL_NAME)):
            return f'An element named "{name}" follows {len(view.text)} characters of text.'
        if not is_short or len(parts) > MAX_GATE_ELEMENTS or len(text) > MAX_GATE_CHARS:
            continue
        if not text and not is_free and named(box, _FADE_NAME) and not box.css_first("img, iframe, video"):
            return f"The text fades out after {len(view.text)} characters."
        if _is_offer(parts, controls, text) and (sign := _demand(parts, controls, text)):
            return f"After {len(view.text)} characters of text, a box {sign}."
    return None


def named(node: LexborNode, names: re.Pattern[str]) -> str | None:
    attributes = node.attributes
    found = names.search(" ".join([node.tag or "", *((attributes.get(key) or "")[:300] for key in _NAMING)]))
    return found[0] if found else None


def next_elements(start: LexborNode, reach: int) -> Iterator[LexborNode]:
    """The elements that come next after this one, and after each of the boxes around it."""
    for node in islice(ancestors(start), STORY_BOX_LEVELS):
        yield from islice(_later_elements(node), reach)


def _later_elements(start: LexborNode) -> Iterator[LexborNode]:
    node = start.next
    while node is not None:
        if node.is_element_node and node.tag not in ("script", "style") and "hidden" not in node.attributes:
            yield node
        node = node.next


def _boxes_after(view: View) -> Iterator[LexborNode]:
    """The extractor may have taken a barrier's pitch for the story's last line, so the last long one counts too."""
    long = [at for at in view.chosen if len(view.blocks[at].text) >= 2 * MIN_PROSE_CHARS]
    story = {view.blocks[at].node.mem_id for at in view.chosen if view.blocks[at].node.tag == "p"}
    for at in dict.fromkeys([*long[-1:], view.chosen[-1]]):
        for box in next_elements(view.blocks[at].node, GATE_REACH):
            # Some sites give the barrier's name to the story's own paragraphs.
            if box.tag not in _FRAME and box.mem_id not in story:
                yield box


def _is_offer(parts: list[LexborNode], controls: list[LexborNode], text: str) -> bool:
    """A few words and short things to press, and none of the other appeals that stand under stories."""
    labels = [len(control.text(strip=True)) for control in controls]
    if not 0 < len(labels) <= MAX_GATE_CONTROLS or max(labels) > MAX_CONTROL_CHARS:
        return False
    if all(node.tag not in ("p", "li", "h2", "h3", "h4") for node in parts) or len(text) <= sum(labels) + len(labels):
        return False
    return not search("other_appeal", text) and not any(named(node, _OTHER_NAME) for node in parts)


def _demand(parts: list[LexborNode], controls: list[LexborNode], text: str) -> str | None:
    addresses = [control.attributes.get("href") or "" for control in controls]
    if name := next(filter(None, (named(node, WALL_NAME) for node in parts)), None):
        return f'holds an element named "{name}"'
    if any(node.tag in ("svg", "i", "span", "img") and named(node, _PADLOCK_NAME) for node in parts):
        return "shows a padlock"
    if any(node.tag == "input" and node.attributes.get("type") == "password" for node in parts):
        return "asks for a password"
    sells, signs_in = any(map(SELLING_ADDRESS.search, addresses)), any(map(SIGN_IN_ADDRESS.search, addresses))
    if sells and signs_in:
        return "sells access, and offers a way in to those who have it"
    # An advertisement has one thing to press, a shopping tip has plain links, and an appeal has sums on its buttons.
    has_choice = len(controls) > 1 and (sells or signs_in or not any(addresses))
    if has_choice and FEE.search(text) and not any(FEE.search(control.text()) for control in controls):
        return "names a price and offers a choice"
    return None
