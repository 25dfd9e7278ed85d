"""The headings that may be the headline, as a reader sees them."""

import re
from itertools import islice

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.metadata.lines import marks_of
from parcferme.analyse.parse.metadata.site import Site
from parcferme.analyse.parse.metadata.stated_titles import MAX_TITLE_CHARS, Stated, is_label, without_name
from parcferme.analyse.parse.metadata.strings import clean, key
from parcferme.analyse.parse.page import Page, ancestry
from parcferme.analyse.parse.vocabulary import MARKUP

MAX_HEADINGS = 25
MAX_LESSER_HEADINGS = 80
MAX_HEADING_NODES = 150
TRAIL_LEVELS = 4
"""How far above a heading its breadcrumb trail is looked for."""

Heading = tuple[str, LexborNode]

_JOINT = re.compile(" ?[:|] | [-–—/] ")
_LOGO_MARK = re.compile(MARKUP["names"]["logo"], re.I)
_KICKER_MARK = re.compile(MARKUP["names"]["kicker"], re.I)
_HEADLINE_MARK = re.compile(MARKUP["names"]["headline"])


def main_headings(page: Page, site: Site, first: LexborNode | None) -> list[Heading]:
    return _headings(page.elements["h1"][:MAX_HEADINGS], site, first)


def lesser_headings(page: Page, site: Site, first: LexborNode | None = None) -> list[Heading]:
    return _headings(page.tree.css(MARKUP["selectors"]["lesser_headings"])[:MAX_LESSER_HEADINGS], site, first)


def heads_the_story(heading: LexborNode, first: LexborNode | None) -> bool:
    """Whether the markup calls it the headline. This is needed when no declared title resembles it."""
    return bool(_HEADLINE_MARK.search(marks_of(heading))) and not is_within(heading, first)


def is_within(heading: LexborNode | None, first: LexborNode | None) -> bool:
    """Whether it follows the story's first paragraph in the same box, as a subheading does."""
    if heading is None or first is None or first.parent is None:
        return False
    steps = {step.mem_id for step in ancestry(heading)}
    if first.parent.mem_id not in steps:
        return False
    ids = (node.mem_id for node in first.parent.iter())
    return next((each for each in ids if each == first.mem_id or each in steps), None) not in steps


def is_crumb(heading: LexborNode) -> bool:
    steps = islice(ancestry(heading), TRAIL_LEVELS)
    in_trail = any(step.tag in ("nav", "li") for step in steps)
    return in_trail or "breadcrumb" in str(heading.attributes).lower()


def without_kicker(shown: str, heading: LexborNode, stated: list[Stated]) -> str:
    """A heading may hold a kicker, a date or a standfirst too, each in an element of its own."""
    whole = [title for title in stated if key(title.text) == key(shown)]
    if whole and whole[0].origin == "json-ld" and _adds_joint(whole[0].text, shown):
        return whole[0].text
    if whole and len(whole) == len(stated):
        return next((title.text for title in whole if _adds_joint(title.text, shown)), shown)
    for node in islice(heading.traverse(include_text=True), 1, MAX_HEADING_NODES):
        part = clean(node.text())
        set_apart = node.tag in ("span", "div", "p") or any(
            other is not None and other.tag in ("span", "div", "p", "small", "time", "br")
            for other in (node.prev, node.next)
        )
        is_main = len(shown) / 3 < len(part) < len(shown) and not is_label(part)
        if set_apart and is_main and any(_is_main_part(part, shown, title.text) for title in stated):
            return part
        if node.is_element_node and _KICKER_MARK.search(node.attributes.get("class") or ""):
            rest = shown.removeprefix(part).lstrip(" :-–—|")
            if len(rest) > len(part) and not whole:
                return rest
    return shown


def _adds_joint(declared: str, shown: str) -> bool:
    """Whether the declared title has a colon or a dash where the heading only starts a new line."""
    return any(f"{declared[: joint.start()]} {declared[joint.end() :]}" == shown for joint in _JOINT.finditer(declared))


def _is_main_part(part: str, shown: str, title: str) -> bool:
    """The declared title is this part alone, or this part after another kicker."""
    return key(part) == key(title) or (key(part) == key(title.partition(": ")[2]) and key(shown) != key(title))


def _headings(nodes: list[LexborNode], site: Site, first: LexborNode | None) -> list[Heading]:
    """Nearest to the story's start first."""
    found = [
        (text, node)
        for node in nodes
        if key(text := without_name(_text(node), site))
        and len(text) <= MAX_TITLE_CHARS
        and not site.is_named(text)
        and not _is_logo(node, site)
    ]
    if first and len(found) > 1:
        steps = {node.mem_id: step for step, node in enumerate(ancestry(first))}
        found.sort(key=lambda heading: next((steps[n.mem_id] for n in ancestry(heading[1]) if n.mem_id in steps), 0))
    return found


def _is_logo(heading: LexborNode, site: Site) -> bool:
    parent = heading.parent
    link = parent if parent and parent.tag == "a" else next((n for n in heading.iter() if n.tag == "a"), None)
    if link and site.is_home(link.attributes.get("href") or ""):
        return True
    attributes = heading.attributes
    return bool(_LOGO_MARK.search(f"{attributes.get('class')} {attributes.get('id')}"))


def _text(heading: LexborNode) -> str:
    child = heading.child
    if child is None or (child.next is None and child.tag == "-text"):
        return clean(heading.text())
    parts: list[str] = []
    for count, node in enumerate(heading.traverse(include_text=True)):
        if count > MAX_HEADING_NODES:
            return ""
        if node.tag == "-text":
            if node.parent and node.parent.tag not in ("script", "style", "title", "button"):
                text = node.text_content or ""
                # Two lines that only a style sheet sets apart.
                is_glued = bool(parts) and parts[-1][-1:].islower() and text[:1].isupper() and " " in text
                parts.append(f" {text}" if is_glued else text)
        elif node.tag in ("br", "div", "p") or (node.tag == "span" and node.prev and node.prev.tag == "span"):
            parts.append(" ")
    return clean("".join(parts)).rstrip(" ¶")
