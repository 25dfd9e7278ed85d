"""Reads the elements within a line as a reader sees them: raised, set apart, or not shown at all."""

import re

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.body.looks import Look, StyleSheets, look_of_names, look_of_style
from parcferme.analyse.parse.body.pop_ups import is_pop_up
from parcferme.analyse.parse.page import Page

# Stands for `<br>` while a block is gathered. The parser lets no NUL into a text node.
LINE_BREAK = "\0"
# Follows a drop cap, and is removed with the space after it. It is a noncharacter, so no text needs it.
JOINER = "\ufdd0"
# Marks and pop-ups are read whole, and they can nest. Past this many characters, they are read as plain text.
MAX_READ_CHARS = 2_000_000

_BY_TAG = {"sup": Look.SUPERSCRIPT, "sub": Look.SUBSCRIPT, "mfrac": Look.FRACTION}
_SCRIPTED_MATH = {"msup": Look.SUPERSCRIPT, "msub": Look.SUBSCRIPT}
_RAISED = str.maketrans("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_EXPONENT = re.compile(r"[-−–+]?(?:[0-9]+|n)|[0-9]+[-−–+]|[0-9]+(?:[,–-] ?[0-9]+)+")
_OTHER_EXPONENT = re.compile(r"[-−–+]?[0-9][0-9./]*|[-−–]?[xkt]")
_NOTE_MARK = re.compile(r"[\[(]?(?:\d{1,3}|[*†‡]+)[\])]?")
_BRACKETED = re.compile(r"\[[^\]]{1,20}\]")
_NOTE_ADDRESS = re.compile(r"#.{0,20}?(?:fn|ftn|edn|note|ref|cite|nb)", re.IGNORECASE)
_NUMBER = re.compile(r"\d+")
# These capitals are words in no common language, so the space after such a drop cap is only the markup's.
_NEVER_WORDS = frozenset("BCDFGHJLMNPQRT")
_STOPS = ".!?:।。”»"
_LAYS_OUT_CHILDREN = re.compile(r"(?:^|[\s:-])(?:flex|grid)(?:$|[\s;])")


class InlineReader:
    """`parts` is the text of the block being gathered. The reader adds to it."""

    def __init__(self, page: Page, parts: list[str]) -> None:
        self._parts = parts
        self._sheets = StyleSheets(page)
        self._read_chars = 0
        self.pop_ups: list[int] = []
        """The depths of the open elements that are named like a pop-up."""

    def look_of(self, node: LexborNode, tag: str, attributes: dict[str, str | None], holder: str) -> Look | None:
        if not attributes:
            return _BY_TAG.get(tag) or (look_of_names(tag) if "-" in tag else None)
        if "hidden" in attributes or floats_above(attributes):
            return Look.UNSEEN
        classes, style = attributes.get("class"), attributes.get("style")
        look = (look_of_style(style) if style else None) or (look_of_names(classes) if classes else None)
        # Style sheets are large, so they are searched only for a span that touches the text before it.
        is_touching = holder == "p" and tag == "span" and self._parts and self._parts[-1][-1:] != " "
        if is_touching and classes and look in (None, Look.POP_UP):
            styled = self._sheets.look_of(node, classes)
            look = styled if styled is Look.UNSEEN else look or styled
        return look if look is Look.UNSEEN else _BY_TAG.get(tag, look)

    def read(self, node: LexborNode, look: Look | None, names: str, depth: int) -> bool:
        """Whether the element is dealt with, so that its children are not to be read."""
        if look is Look.UNSEEN:
            return True
        if self._read_chars > MAX_READ_CHARS:
            return False
        self._read_chars += len(node.text())
        if look is Look.POP_UP or self.pop_ups:
            if (self._parts or node.next is not None) and is_pop_up(node, names):
                return True
            if look is Look.POP_UP:
                self.pop_ups.append(depth)
                return self.is_note_mark(node)
        if look in (Look.SUPERSCRIPT, Look.SUBSCRIPT):
            return self._read_script(node, look)
        if look is Look.FRACTION:
            return self._read_fraction(node)
        if look is Look.DROP_CAP and (letter := node.text().strip()) in _NEVER_WORDS:
            self._parts.append(letter + JOINER)
            return True
        return False

    def is_note_mark(self, node: LexborNode) -> bool:
        """Whether it is a number or a star after some text, which links to a footnote or opens one."""
        if not self._parts or (self._parts[-1][-1:].isspace() and not _BRACKETED.match(node.text())):
            return False
        attributes = node.attributes
        is_note = "note" in f"{attributes.get('class')} {attributes.get('role')}"
        is_note = is_note or bool(_NOTE_ADDRESS.search(attributes.get("href") or ""))
        return is_note and _NOTE_MARK.fullmatch(node.text().strip()) is not None

    def end_line(self) -> None:
        """A label and its value stay on one line. A sentence ends its line."""
        if self._parts:
            self._parts.append(LINE_BREAK if self._parts[-1].rstrip().endswith(tuple(_STOPS)) else " ")

    def part_from_sibling(self, node: LexborNode, holder: str) -> None:
        """Add a space between two touching elements, if they are separate things that a style sheet sets apart."""
        left = self._parts[-1]
        if not (left and (left[-1].isalnum() or left[-1] in _STOPS + "%")):
            return
        if (before := node.prev) is None or not before.is_element_node:
            return
        child = node.first_child
        while child is not None and not child.is_text_node:
            child = child.first_child
        right = (child.text_content or "") if child else ""
        if not right[:1].isalnum() or (len(left) < 2 and len(right) < 2):
            return
        starts_anew = right[0].isupper() and (left[-1] if left[-1].isalnum() else left[-2:-1]).islower()
        is_figure = holder != "p" and len(self._parts) == 1 and (left[-1].isdigit() or right[0].isdigit())
        around = node.parent.attributes if node.parent else {}
        is_cell = _LAYS_OUT_CHILDREN.search(f"{around.get('class')} {around.get('style')}")
        if starts_anew or is_figure or is_cell or left[-1] == "%" or before.tag in ("del", "s", "strike"):
            self._parts.append(" ")

    def read_math(self, node: LexborNode, tag: str) -> bool:
        children = list(node.iter())
        if len(children) != 2:
            return False
        self._parts.append(children[0].text(strip=True))
        if not self._read_script(children[1], _SCRIPTED_MATH[tag]):
            self._parts.append(children[1].text(strip=True))
        return True

    def _read_script(self, node: LexborNode, look: Look) -> bool:
        before = self._parts[-1][-1:] if self._parts else ""
        written = node.text()
        text = written.strip()
        if look is Look.SUBSCRIPT:
            # People write and search for CO2, so a subscript is marked only where it would change a number.
            if not (text.isdecimal() and before and before in "0123456789/⁄"):
                return False
            self._parts.append(written.translate(_LOWERED))
        elif self._parts and (_BRACKETED.fullmatch(text) or _links_to_note(node, text)):
            self._parts.extend(written[len(written.rstrip()) :])
        elif _EXPONENT.fullmatch(text):
            self._parts.append(written.translate(_RAISED))
        elif before.isdecimal() and _OTHER_EXPONENT.fullmatch(text):
            self._parts.append(f"^{written.lstrip()}")
        else:
            return False
        return True

    def _read_fraction(self, node: LexborNode) -> bool:
        text = node.text(separator=" ")
        numbers = _NUMBER.findall(text)
        if len(numbers) not in (2, 3) or _NUMBER.sub("", text).strip(" \n\t\xa0+/⁄"):
            return False
        gap = " " if self._parts and self._parts[-1][-1:].isdecimal() else ""
        self._parts.append(gap + " ".join([*numbers[:-2], "/".join(numbers[-2:])]))
        return True


def floats_above(attributes: dict[str, str | None]) -> bool:
    return "popover" in attributes or attributes.get("role") == "tooltip"


def _links_to_note(mark: LexborNode, text: str) -> bool:
    parent = mark.parent
    link = parent if parent and parent.tag == "a" and parent.text().strip() == text else mark.css_first("a, button")
    if link is None:
        return False
    return bool(_NOTE_MARK.fullmatch(text)) or (link.attributes.get("href") or "#").startswith("#")
