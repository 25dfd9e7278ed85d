"""The page's text as blocks in reading order, and the elements that hold them. It takes one linear walk."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise
from math import inf

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.body.inline import JOINER, LINE_BREAK, InlineReader, floats_above
from parcferme.analyse.parse.body.looks import Look, is_for_screen_readers, look_of_names, look_of_style
from parcferme.analyse.parse.body.menus import FRAME_TAGS, Menu, names_a_frame, read_link_list, read_nav
from parcferme.analyse.parse.page import Page, ancestry
from parcferme.formats.markdown import CELL_SEPARATOR, ParagraphKind

# A table cell with more characters than this lays out the page; it is not a value in a row.
MAX_CELL_CHARS = 400

# The walk enters the elements whose role is `_BOX` or later.
_TEXT, _SKIP, _BREAK, _PICTURE, _CONTROL, _RULE, _BOX, _INLINE, _SPAN, _LINK, _STRESS, _LINE, _UNKNOWN = range(13)
_ROLES = {
    tag: role
    for role, tags in {
        _TEXT: "-text",
        _SKIP: "-comment script style svg template head title meta link source track rt rtc rp wbr datalist noembed "
        "noframes annotation canvas map",
        _BOX: "address article aside blockquote body caption center dd details dialog dir div dl dt fieldset "
        "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup legend li main menu nav noscript ol p "
        "pre section summary table tbody td tfoot th thead tr ul",
        _INLINE: "abbr acronym bdi bdo big cite code data del dfn font ins kbd mark math nobr picture q rb ruby s "
        "samp small strike time tt u var",
        _SPAN: "span sub sup",
        _LINK: "a",
        _STRESS: "b strong i em",
        _BREAK: "br",
        _PICTURE: "img video audio iframe object embed amp-img",
        _CONTROL: "input select textarea",
        _RULE: "hr",
    }.items()
    for tag in tags.split()
}
# lexbor numbers any other tag by its address in memory.
_FIXED_TAG_IDS = 256
_KNOWN_TAGS: dict[int, tuple[str, int]] = {}
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_KINDS: dict[str, ParagraphKind] = {"li": "item", "dt": "item", "dd": "item", "blockquote": "quote", "pre": "code"}
_KINDS.update(dict.fromkeys(_HEADINGS, "heading"))
_RUNNING_TEXT = frozenset({"p", "li", "td", "pre", *_HEADINGS})
_NAMING_ATTRIBUTES = ("id", "role", "itemprop", "data-testid", "data-component")
_TELLING_ATTRIBUTES = frozenset({*_NAMING_ATTRIBUTES, "style", "hidden", "popover"})
_CONTROL_LABELS = frozenset({"button", "label"})
_JOINED = re.compile(JOINER + r"\s*")
# Splitting is quicker, but on a text this long its list of words would take many times the text's memory.
_HUGE_CHARS = 100_000
_LOOSE_SPACE = re.compile(r"\s{2,}|[^\S ]")
# Lists nested deeper than this are not tested for being menus, which keeps the work linear.
_MENU_DEPTHS = {"nav": 1, "ul": 3}
# How many of a list's ancestors are tested for being the site's frame.
_FRAME_LEVELS = 8
# How many inline elements around a button are left, to find what follows it.
_WRAPPER_LEVELS = 6
# Past the story's element, reading stops after this many blocks without prose. Pagers and walls' notices stand in them.
TAIL_BLOCKS = 12
MIN_TAIL_PROSE_CHARS = 120


@dataclass(slots=True, eq=False)
class Box:
    """An element that holds the blocks `start` to `end`, the end excluded."""

    node: LexborNode
    tag: str
    names: str
    """Its class, id, role and itemprop."""
    parent: int
    """An index into the layout's boxes. The first box is its own parent."""
    hidden: bool
    kind: ParagraphKind
    start: int
    end: int = 0


@dataclass(slots=True, eq=False)
class Block:
    node: LexborNode
    """The nearest block-level element. Blocks parted by `<br><br>` or by a child element share one."""
    text: str
    kind: ParagraphKind
    box: int
    hidden: bool
    link_chars: int
    stressed_chars: int
    anchors: tuple[LexborNode, ...]
    inline_names: str
    """The class of the span or link that the text opens with."""
    pictures: int
    """Images and players since the block before."""
    controls: int
    """Form fields since the block before."""
    probability: float = 0.0
    chosen: bool = False

    @property
    def link_share(self) -> float:
        return min(1.0, self.link_chars / len(self.text))

    @property
    def heading_level(self) -> int:
        """1 to 6, or 0 for a block that is not directly in a heading."""
        return _HEADINGS.get(self.node.tag or "", 0)


@dataclass(frozen=True, slots=True)
class Layout:
    blocks: list[Block]
    boxes: list[Box]
    """In document order, so a parent comes before its children."""
    url: str | None = None
    is_region: bool = False
    """Whether only the region around the story was read."""

    def entry_at(self, block: int, neighbour: int) -> range:
        """The blocks of the widest box that holds one block without the other."""
        held, box = range(block, block + 1), self.boxes[self.blocks[block].box]
        while not box.start <= neighbour < box.end:
            held, box = range(box.start, box.end), self.boxes[box.parent]
        return held


def read_layout(page: Page, path: Sequence[LexborNode] = ()) -> Layout:
    """`path` leads down to the story's element. What stands before that element, or far after it, is not read."""
    root = page.tree.body
    if root is None:
        return Layout([], [])
    blocks: list[Block] = []
    box = Box(root, "body", "", 0, False, "prose", 0)
    boxes, at = [box], 0
    parts: list[str] = []
    anchors: list[LexborNode] = []
    inline = InlineReader(page, parts)
    pop_ups = inline.pop_ups
    inline_names = ""
    depths = dict.fromkeys(_MENU_DEPTHS, 0)
    shortcuts = {outer.mem_id: inner for outer, inner in pairwise(path)}
    story = path[-1] if path else None
    last_block = inf
    count = in_link = in_stress = link_chars = stressed_chars = pictures = controls = 0

    def flush() -> None:
        nonlocal count, last_block, inline_names, link_chars, stressed_chars, pictures, controls
        if text := _tidy("".join(parts), box.kind):
            if count and len(blocks[-1].text) <= 2 and _is_drop_cap(blocks[-1], boxes, text):
                text = blocks[-1].text + text
                blocks[-1].hidden = True
            # fmt: off
            blocks.append(Block(box.node, text, box.kind, at, box.hidden, link_chars, stressed_chars,
                                tuple(anchors), inline_names, pictures, controls))
            # fmt: on
            count += 1
            pictures = controls = 0
            if last_block < inf and len(text) >= max(MIN_TAIL_PROSE_CHARS, 2 * link_chars):
                last_block = count + TAIL_BLOCKS
        parts.clear()
        anchors.clear()
        inline_names, link_chars, stressed_chars = "", 0, 0

    # One flat loop with local state: this is the hottest code in the package, and recursion would limit depth.
    stack: list[tuple[LexborNode, int]] = []
    known = _KNOWN_TAGS.get
    node = path[0] if path else root.first_child
    while True:
        if node is None:
            if not stack:
                break
            node, role = stack.pop()
            if role == _BOX:
                if parts:
                    flush()
                inline_names = ""
                closed, box = box, boxes[box.parent]
                closed.end = count
                if count == closed.start:
                    boxes.pop()
                elif closed.tag == "tr":
                    _join_cells(blocks, boxes, at)
                    count = len(blocks)
                if closed.tag in depths:
                    depths[closed.tag] -= 1
                at = closed.parent
            elif role == _LINK:
                in_link -= 1
            elif role == _STRESS:
                in_stress -= 1
            elif role == _LINE:
                inline.end_line()
            if pop_ups and pop_ups[-1] >= len(stack):
                pop_ups.pop()
            if node is story:
                last_block = count + TAIL_BLOCKS
            node = node.next if count < last_block else None
            continue

        tag, role = known(node.tag_id) or _learn_tag(node)
        if role == _TEXT:
            text = node.text_content or ""
            if parts or not text.isspace():
                parts.append(text)
                if in_link:
                    link_chars += len(text.strip())
                if in_stress:
                    stressed_chars += len(text.strip())
        elif role >= _BOX:
            child = shortcuts.pop(node.mem_id, node.first_child) if shortcuts else node.first_child
            if role == _UNKNOWN:
                role = _SPAN if _is_within_line(node, tag, box, has_text=bool(parts)) else _BOX
            if role == _BOX:
                if parts and floats_above(node.attributes):
                    child = None
                elif parts:
                    flush()
                if child is not None:
                    if not (attributes := node.attributes):
                        names, hidden = "", False
                    elif len(attributes) == 1 and (names := attributes.get("class") or ""):
                        hidden = is_for_screen_readers(names)
                    else:
                        names, hidden = _describe(attributes)
                    kind = _KINDS.get(tag, box.kind)
                    box = Box(node, tag, names, at, hidden or box.hidden, kind, count)
                    at = len(boxes)
                    boxes.append(box)
                    if tag in depths:
                        depths[tag] += 1
                        if depths[tag] <= _MENU_DEPTHS[tag] and (menu := _read_menu(box, boxes)):
                            parts.append(menu.text)
                            anchors += menu.anchors
                            link_chars, child = len(menu.text), None
            elif parts or (role == _SPAN and child is not None):
                attributes = node.attributes
                names = attributes.get("class") or tag
                look = inline.look_of(node, tag, attributes, box.tag) if attributes or tag != "span" else None
                if child is None and look is Look.LINE_BREAK:
                    flush()
                elif (
                    ((look or pop_ups) and inline.read(node, look, names, len(stack)))
                    or (tag in ("msup", "msub") and inline.read_math(node, tag))
                    or (role == _LINK and "#" in (attributes.get("href") or "") and inline.is_note_mark(node))
                ):
                    child = None
                elif look is Look.OWN_LINE:
                    inline.end_line()
                    role = role if role in (_LINK, _STRESS) else _LINE
                elif parts and parts[-1][-1:] != " " and box.kind != "code":
                    inline.part_from_sibling(node, box.tag)
                if attributes and not parts and child is not None and tag == "span":
                    inline_names = _describe(attributes)[0] or inline_names
                if child is None and pop_ups and pop_ups[-1] >= len(stack):
                    pop_ups.pop()
            if child is not None or (role == _BOX and box.node is node):
                if role == _LINK:
                    in_link += 1
                    anchors.append(node)
                elif role == _STRESS:
                    in_stress += 1
                stack.append((node, role))
                node = child
                continue
        elif role == _RULE:
            flush()
        elif role == _PICTURE:
            pictures += 1
        elif role == _CONTROL:
            controls += 1
        elif role == _BREAK and parts:
            if box.kind != "code" and _ends_with_break(parts):
                flush()
            else:
                parts.append(LINE_BREAK)
        node = node.next
    flush()
    box.end = len(blocks)
    return Layout(blocks, boxes, page.url, bool(path))


def _read_menu(box: Box, boxes: list[Box]) -> Menu | None:
    if box.tag == "nav":
        return read_nav(box.node)
    holder = box
    for _ in range(_FRAME_LEVELS):
        if holder.tag in ("body", "main", "article"):
            break
        if holder.tag in FRAME_TAGS or names_a_frame(holder.names):
            return read_link_list(box.node)
        holder = boxes[holder.parent]
    return None


def _learn_tag(node: LexborNode) -> tuple[str, int]:
    """A tag's number is quicker to read than its name, but is fixed only for the tags of standard HTML."""
    tag = node.tag or ""
    if tag not in _ROLES:
        return tag, _UNKNOWN
    if node.tag_id < _FIXED_TAG_IDS:
        _KNOWN_TAGS[node.tag_id] = tag, _ROLES[tag]
    return tag, _ROLES[tag]


def _describe(attributes: dict[str, str | None]) -> tuple[str, bool]:
    """An element's names, and whether it hides itself."""
    names = attributes.get("class") or ""
    unseen = is_for_screen_readers(names)
    if _TELLING_ATTRIBUTES.isdisjoint(attributes):
        return names, unseen
    for key in _NAMING_ATTRIBUTES:
        if key in attributes:
            names = f"{names} {attributes[key] or ''}"
    style = attributes.get("style")
    unseen = unseen or "hidden" in attributes or floats_above(attributes)
    return names, unseen or bool(style and look_of_style(style) is Look.UNSEEN)


def _is_within_line(node: LexborNode, tag: str, holder: Box, *, has_text: bool) -> bool:
    """For a custom element, or a button or label. One of those amid a sentence is a term that opens a pop-up."""
    if tag not in _CONTROL_LABELS:
        return has_text or holder.tag in _RUNNING_TEXT
    wrappers = islice(ancestry(node, holder.node), _WRAPPER_LEVELS)
    after = next((each.next for each in wrappers if each.next is not None), None)
    if after is None or holder.tag not in _RUNNING_TEXT:
        return False
    return bool((after.text_content or "").strip()) if after.is_text_node else has_text and after.tag != tag


def _is_drop_cap(block: Block, boxes: list[Box], rest: str) -> bool:
    """Whether a block is the first letter of the paragraph after it."""
    is_named = Look.DROP_CAP in (look_of_names(boxes[block.box].names), look_of_names(block.inline_names))
    return is_named and block.text[-1].isupper() and not block.hidden and rest[0].isalpha()


def _ends_with_break(parts: list[str]) -> bool:
    for part in reversed(parts):
        if not part.isspace():
            return part == LINE_BREAK
    return False


def _tidy(text: str, kind: ParagraphKind) -> str:
    if JOINER in text:
        text = _JOINED.sub("", text)
    if kind == "code":
        return "\n".join(line.rstrip() for line in text.replace(LINE_BREAK, "\n").splitlines() if line.strip())
    if LINE_BREAK in text:
        return "\n".join(filter(None, (" ".join(line.split()) for line in text.split(LINE_BREAK))))
    text = text.strip()
    # The plain space is the only printable one, so most texts need no splitting.
    if "  " in text or not text.isprintable():
        text = " ".join(text.split()) if len(text) < _HUGE_CHARS else _LOOSE_SPACE.sub(" ", text)
    return text if len(text) > 3 or text.strip("\u200b\u200c\u200d\u2060\ufeff ") else ""


def _join_cells(blocks: list[Block], boxes: list[Box], at: int) -> None:
    """Make one block of a row of values. A row that lays out the page keeps its blocks."""
    row = boxes[at]
    count = row.end - row.start
    if count < 2 or len(boxes) - at > 4 * count:
        return
    cells: dict[int, Block] = {}
    for box in boxes[at + 1 :]:
        if box.parent == at:
            cell = blocks[box.start]
            if box.end - box.start > 1 or len(cell.text) > MAX_CELL_CHARS:
                return
            if cell.hidden == row.hidden:
                cells[box.node.mem_id] = cell
    if not cells:
        return
    # Empty cells between values keep their place, so that values stay under their headings.
    columns = [cells[key].text if (key := node.mem_id) in cells else "" for node in row.node.iter()]
    filled = [place for place, text in enumerate(columns) if text]
    joined, *others = cells.values()
    joined.text = CELL_SEPARATOR.join(columns[filled[0] : filled[-1] + 1])
    joined.node, joined.kind, joined.box = row.node, "row", at
    for cell in others:
        joined.link_chars += cell.link_chars
        joined.stressed_chars += cell.stressed_chars
    joined.anchors = tuple([anchor for cell in cells.values() for anchor in cell.anchors])
    blocks[row.start :] = [joined]
    del boxes[at + 1 :]
    row.end = row.start + 1
