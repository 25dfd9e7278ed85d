"""What stands where a short text ends. A barrier is known by what it asks for, in whatever words."""

import re
from itertools import islice, takewhile

from parcferme.analyse.parse.body.blocks import Block
from parcferme.analyse.parse.verdict.view import (
    LINK_SHARE,
    MIN_HEADLINE_CHARS,
    MIN_PROSE_CHARS,
    View,
    ancestors,
    is_furniture,
)
from parcferme.analyse.parse.verdict.wording import phrase, phrases, search
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.analyse.text.quotations import unquoted

MAX_LEAD_CHARS = 700
"""A paid story this short, with an offer under it, is only its lead."""
MAX_LEAD_PARAGRAPHS = 3
MAX_PROMPT_CHARS = 400
CLOSING_REACH = 4
"""How many blocks after the text may speak of it."""
BARRIER_REACH = 7
"""A barrier's heading, pitch, plans and buttons."""
MIN_PITCH_CHARS = 30
"""A shorter line is a label, such as "More stories"."""
MIN_ROW_LINKS = 3
STORY_BOX_LEVELS = 3
"""The last paragraph, its box and the article."""

FEE = re.compile(
    r"[$€£₹] ?\d{1,4}(?:[.,]\d\d)?(?![\d,]\d| ?(?:m|bn|k|million|billion|lakh|crore)\b)\b|\d ?€|\b\d\dp\b"
    r"|\d ?(?:kr|zł|Kč|Ft|lei|TL|CHF)\b|\d ?[₽₺円원]|\b(?:kr|CHF|Rp)\.? ?\d"
)
SELLING_ADDRESS = re.compile(MARKUP["verdict"]["selling_address"], re.IGNORECASE)
SIGN_IN_ADDRESS = re.compile(MARKUP["verdict"]["sign_in_address"], re.IGNORECASE)
_ACCOUNT_FIELDS = 'input[type="email"], input[type="tel"]'
FILLER = "Lorem ipsum dolor"


def is_lead(view: View) -> bool:
    if len(view.text) > MAX_LEAD_CHARS:
        return False
    return sum(len(line) >= MIN_PROSE_CHARS for line in view.paragraphs) <= MAX_LEAD_PARAGRAPHS


def closing(view: View, reach: int = CLOSING_REACH) -> list[Block]:
    """The short blocks at the story's end that are not the story: set apart from it, or addressed to the reader."""
    if not view.chosen:
        return []
    home, end = view.blocks[view.chosen[0]].node.parent, view.chosen[-1] + 1
    return [
        block
        for block in view.blocks[max(view.chosen[0] + 1, end - 3) : end + reach]
        if len(block.text) <= MAX_PROMPT_CHARS
        and not block.hidden
        and (not block.chosen or block.node.parent != home or search("reader", unquoted(block.text)))
    ]


def call_to_action(view: View) -> list[Block]:
    """The blocks under the text, or in its place, if they hold something to press and are no other appeal."""
    home = view.blocks[view.chosen[0]].node.parent if view.chosen else None
    box = [block for block in closing(view, BARRIER_REACH) if not (block.chosen and block.node.parent == home)]
    if len(view.chosen) == 1 and search("reader", unquoted(view.text)) and not view.is_echoed:
        box.insert(0, view.blocks[view.chosen[0]])
    # A lone link may be the barrier's own button.
    runs = (run for run in view.teasers if len(view.teasers) > 1 or not all(map(is_furniture, run[1:])))
    teased = {block.text for run in runs if not _is_row_of_buttons(run[0]) for block in run}
    box = [block for block in box if not (block.text in teased or "©" in block.text or _is_elsewhere(block, view))]
    # A row for sharing may link to the comments, and a list of benefits may name a newsletter.
    box = [block for block in box if len(block.anchors) < MIN_ROW_LINKS or not _is_other_appeal(block)]
    box = list(takewhile(lambda block: not _is_other_appeal(block), box))
    acts = any(block.link_share >= LINK_SHARE or block.node.tag in ("button", "form", "label") for block in box)
    return box if acts else []


def barrier(view: View) -> str | None:
    """Says so, if the visitor is asked to pay or to sign in for the sake of reading."""
    box = call_to_action(view)
    if not box:
        return None
    lines = [unquoted(block.text) for block in box if block.link_share < LINK_SHARE]
    pitch, sentences = " | ".join(lines), " | ".join(line for line in lines if len(line) >= MIN_PITCH_CHARS)
    # Whole stories stand above advertisements too, so these count only under a lead.
    priced = is_lead(view) and (FEE.search(pitch) or search("fee", pitch))
    signs_in = is_lead(view) and (search("account", pitch) or _has_field(box, 'input[type="tel"]'))
    if said := phrase("quota", pitch):
        return f'Where the text ends, the page speaks of "{said}" and asks the visitor to act.'
    if sentences and _has_field(box, 'input[type="password"]'):
        return "Where the text ends, the page asks for a password."
    if priced and (said := phrase("account", " | ".join(block.text for block in box))):
        return f'Where the text ends, the page names a price and says "{said}".'
    if priced and _links_to(box, SIGN_IN_ADDRESS):
        return "Where the text ends, the page names a price and links to a place to sign in."
    if _has_field(box, 'input[type="email"]') and (said := phrase("this_story", sentences)):
        return f'Where the text ends, the page speaks of "{said}" and asks for an email address.'
    if (priced or signs_in) and (said := phrase("reading", sentences)):
        return f'Where the text ends, the page speaks of "{said}" and asks for money or an account.'
    if search("reader", pitch) and not search("challenge_hint", pitch) and (said := phrase("the_rest", pitch)):
        return f'Where the text ends, the page speaks of "{said}" and asks the visitor to act.'
    if said := next((phrase("the_rest", block.text) for block in box if search("app", block.text)), None):
        return f'Where the text ends, the page offers "{said}" in its app.'
    return "The text goes on as blurred filler." if FILLER in view.text and "blur" in view.page.html else None


def likely_barrier(view: View) -> str | None:
    """Says so, if two things meet under a lead, of which an advertisement has mostly one."""
    box = call_to_action(view)
    if all(block.link_share >= LINK_SHARE for block in box):
        return None  # A menu.
    words = " | ".join(unquoted(block.text) for block in box)
    account = phrases("account", words)
    sells = phrases("paywall_offer", words) - account or FEE.search(words) or _links_to(box, SELLING_ADDRESS)
    if sells and (account or _links_to(box, SIGN_IN_ADDRESS)):
        return "Where the text ends, the page sells access, and offers a way in to those who have it."
    if (sells or account or _has_field(box, _ACCOUNT_FIELDS)) and (said := phrase("admission", words)):
        return f'Where the text ends, the page says "{said}" and asks for money or an account.'
    return None


def _is_other_appeal(block: Block) -> bool:
    return (block.kind != "item" or bool(block.link_chars)) and search("other_appeal", block.text) is not None


def _is_elsewhere(block: Block, view: View) -> bool:
    """In a closed dialog, or in the site's frame. An `<aside>` in the story's own box is not that."""
    if any(node.attributes.get("aria-hidden") == "true" for node in ancestors(block.node)):
        return True
    if not is_furniture(block):
        return False
    aside = next((node for node in ancestors(block.node) if node.tag == "aside"), None)
    holder = aside.parent if aside else None
    own = islice(ancestors(view.blocks[view.chosen[-1]].node), STORY_BOX_LEVELS)
    return holder is None or holder.tag in ("body", "main") or not any(node.mem_id == holder.mem_id for node in own)


def _links_to(box: list[Block], address: re.Pattern[str]) -> bool:
    return any(address.search(link.attributes.get("href") or "") for block in box for link in block.anchors)


def _has_field(box: list[Block], selector: str) -> bool:
    holders = (block.node.parent for block in box if block.node.tag in ("button", "label"))
    return any(holder and holder.tag != "body" and holder.css_first(selector) for holder in holders)


def _is_row_of_buttons(block: Block) -> bool:
    return len(block.anchors) > 1 and all(0 < len(link.text(strip=True)) < MIN_HEADLINE_CHARS for link in block.anchors)
