"""Puts the late parts of a streamed page in their places, as the page's scripts would.

React, Solid and their like send a placeholder first. The part follows in a hidden element or a template, and a script
after it names both by id.
"""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from parcferme.analyse.parse.tree import parse_html

# The call ends the script. Before it may stand the function's own code.
CALL_CHARS = 600
# Parts can nest, so this also bounds the depth that they add to the tree.
MAX_PARTS = 300
# An element with more text than "Loading the rest of the story…" is no placeholder.
MAX_PLACEHOLDER_CHARS = 60

_QUOTED_ID = re.compile(r"""["']#?([\w:.-]{1,60})["']""")
_SOLID_PREFIX = "pl-"


def place_streamed_parts(tree: LexborHTMLParser) -> None:
    parts = _named_parts(tree)
    if not parts:
        return
    slots = {node.id: node for node in tree.css("[id]")}
    for part, names in parts[:MAX_PARTS]:
        # An element is tested once, as it may be large and named by many parts.
        named = (slots.pop(name) for name in names if name in slots)
        slot = next((node for node in named if _is_placeholder(node, part)), None)
        if slot is None:
            continue
        _remove_fallback(slot)
        for child in _content_of(part):
            slot.insert_before(child)
            if (copy := slot.prev) is not None and copy.is_element_node:
                slots.update((node.id, node) for node in copy.css("[id]"))
        _detach(slot)
        _detach(part)


def _named_parts(tree: LexborHTMLParser) -> list[tuple[LexborNode, list[str]]]:
    """The hidden elements that a later script names, in document order, each with the ids that its place may have."""
    parts: dict[str, LexborNode] = {}
    places: dict[str, list[str]] = {}
    for script in tree.tags("script"):
        parts.update(reversed(list(_hidden_before(script))))
        if len(places) == len(parts):
            continue
        named = _QUOTED_ID.findall(script.text()[-CALL_CHARS:])
        for at, name in enumerate(named):
            if name in parts and name not in places:
                beside = [each for each in named[max(0, at - 1) : at + 2] if each not in parts]
                # In a row of React's calls, both neighbours are placeholders. A part's own has the same number.
                own = [each for each in beside if each.rpartition(":")[2] == name.rpartition(":")[2]]
                places[name] = [_SOLID_PREFIX + name, *own, *beside]
    return [(part, places[name]) for name, part in parts.items() if name in places]


def _hidden_before(script: LexborNode) -> Iterator[tuple[str, LexborNode]]:
    node = script.prev
    while node is not None:
        if node.is_element_node:
            tag = node.tag
            is_hidden = tag == "template" or (tag in ("div", "section") and "hidden" in node.attributes)
            if not (is_hidden and node.id):
                return
            yield node.id, node
        node = node.prev


def _is_placeholder(slot: LexborNode, part: LexborNode) -> bool:
    if slot.tag == "template":
        return slot.parent is not None
    is_box = slot.tag in ("div", "section", "span", "p") and slot.parent is not None
    is_apart = is_box and all(node.mem_id != part.mem_id for node in slot.css("[id]"))
    return is_apart and len(slot.text(strip=True)) <= MAX_PLACEHOLDER_CHARS


def _content_of(part: LexborNode) -> list[LexborNode]:
    holder: LexborNode | None = part
    if part.tag == "template":
        # The tree does not show a template's content, so it is parsed again.
        markup = (part.html or "").removesuffix("</template>").replace("<template", "<div id=part><div", 1)
        holder = parse_html(markup).css_first("#part > div")
    return list(holder.iter(include_text=True)) if holder else []


def _remove_fallback(slot: LexborNode) -> None:
    """What is shown while the part loads stands between the placeholder and a closing comment."""
    if slot.tag != "template" or "P:" in (slot.id or ""):
        return
    fallback: list[LexborNode] = []
    depth, node = 0, slot.next
    while node is not None:
        comment = (node.html or "")[4:-3] if node.is_comment_node else ""
        if comment in ("/$", slot.id) and not depth:
            for each in fallback:
                _detach(each)
            return
        depth += comment.startswith("$") - (comment == "/$")
        fallback.append(node)
        node = node.next


def _detach(node: LexborNode) -> None:
    """The node's descendants stay valid, as some may still be listed as parts or places."""
    node.decompose(recursive=False)
