"""Refuse markup that the parser would take quadratic time over: too deep, or with too many different names."""

import re
from collections import defaultdict

import numpy as np

from parcferme.analyse.parse.crowding import ATTRIBUTE, MAX_NAMES, TAG_REST, may_be_crowded
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason, Stage

MAX_NESTING = 10_000
"""Elements open at once. The parser takes 0.35 s at this depth, and 6.5 s at four times it."""
MAX_NESTING_WORK = 200_000_000
"""The sum of all elements' depths, which is what the parser's time follows: about 1.5 s."""
COPY_WORK = 400
"""The cost of one copy, in levels. The parser copies each unclosed `<b>` or `<font>` into every later paragraph."""
SAFE_BYTES = 2_000_000
"""A larger page is always scanned."""
SAFE_TAGS = 2_500
SAFE_STYLES = 100
"""With this few tags, or this few different formatting tags, the copies cannot add up, and the page is not scanned."""

# Possessive, and an unclosed construct runs to the end, so that nothing is scanned twice.
_TAG = re.compile(
    r"<(?:!--.*?(?:-->|\Z)|(?:(script|style|textarea|title)(?=[\s>])|(/?)([a-z][^\s/>]*+))"
    + TAG_REST
    + r"(?(1)(?:[^<]++|<(?!/\1))*+))",
    re.DOTALL | re.IGNORECASE,
)


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_NEVER_NESTED = _names("area base br col embed hr img input link meta param source track wbr html head body")
_CLOSED_BY_SIBLING = _names("p li dd dt td th tr tbody option a")
_CARRIED_OVER = _names("b big code em font i s small strike strong tt u")
_STYLED = re.compile(rb"<(?:[biusBIUS]|big|code|em|font|FONT|small|strike|strong|tt) [^<>]*+")
_SCOPES = _names("table ul ol dl select button object marquee applet template section blockquote svg math")
_BLOCKS = _SCOPES | _names("div p li dd dt td th tr tbody article aside main nav header footer figure center pre form")


def nesting_problem(markup: bytes) -> Problem | None:
    """`markup` is the page in UTF-8."""
    if len(markup) <= SAFE_BYTES:
        starts = np.flatnonzero(np.frombuffer(markup, np.uint8) == ord("<"))
        if _is_shallow(markup, len(starts)) and not may_be_crowded(markup, starts):
            return None
    stack = _OpenElements()
    work = 0
    carried: defaultdict[str, dict[str, None]] = defaultdict(dict)
    names: set[str] = set()
    for tag in _TAG.finditer(markup.decode()):
        _, closes, name, attributes = tag.groups()
        names.add(name)
        if attributes:
            names.update(ATTRIBUTE.findall(attributes))
        if len(names) > MAX_NAMES:
            return _refusal(f"Tags and attributes have more different names than the limit of {MAX_NAMES:,}.")
        if not name or (name := name.lower()) in _NEVER_NESTED:
            continue
        if closes:
            stack.end(name)
        elif not (tag[0].endswith("/>") and stack.in_foreign_markup):
            stack.start(name)
        if name in _CARRIED_OVER:
            unclosed = carried[name]
            if not closes:
                unclosed[tag[0]] = None
                work += COPY_WORK * len(unclosed)
            elif unclosed:
                unclosed.popitem()
            if not unclosed:
                del carried[name]
        elif carried and name in ("td", "th"):
            carried.clear()
        elif carried and not closes:
            work += COPY_WORK * sum(max(0, len(each) - stack.count(style)) for style, each in carried.items())
        work += len(stack.names)
        if len(stack.names) > MAX_NESTING:
            return _refusal(f"Elements are nested deeper than the limit of {MAX_NESTING:,} levels.")
        if work > MAX_NESTING_WORK:
            return _refusal(f"Nesting and unclosed formatting add up to more than {MAX_NESTING_WORK:,} levels.")
    return None


def _is_shallow(markup: bytes, tags: int) -> bool:
    """Whether the limits on nesting would hold even if no element were ever closed."""
    if tags <= SAFE_TAGS:
        return True
    opened = tags if tags <= MAX_NESTING else tags - markup.count(b"</")
    if opened > MAX_NESTING or opened * tags > MAX_NESTING_WORK:
        return False
    return len(set(_STYLED.findall(markup))) <= SAFE_STYLES


def _refusal(observed: str) -> Problem:
    return Problem(Reason.TOO_LARGE, [observed], stage=Stage.PARSE)


class _OpenElements:
    """A constant-time approximation of the HTML standard's stack of open elements."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._depths: defaultdict[str, list[int]] = defaultdict(list)
        self._scopes = [-1]
        self._blocks = [-1]
        self._styles = [-1]

    @property
    def in_foreign_markup(self) -> bool:
        return self._scopes[-1] >= 0 and self.names[self._scopes[-1]] in ("svg", "math")

    def count(self, name: str) -> int:
        return len(self._depths[name])

    def start(self, name: str) -> None:
        depths = self._depths[name]
        if name in _CLOSED_BY_SIBLING and depths and depths[-1] > self._scopes[-1]:
            self._close(name, depths[-1])
        depth = len(self.names)
        self.names.append(name)
        depths.append(depth)
        if name in _BLOCKS:
            self._blocks.append(depth)
            if name in _SCOPES:
                self._scopes.append(depth)
        elif name in _CARRIED_OVER:
            self._styles.append(depth)

    def end(self, name: str) -> None:
        depths = self._depths.get(name)
        if depths and (name in _BLOCKS or depths[-1] > self._blocks[-1]):
            self._close(name, depths[-1])

    def _close(self, name: str, depth: int) -> None:
        if self._styles[-1] > depth and name not in _BLOCKS:
            return  # The parser opens the formatting again at once, so the depth does not fall.
        while self._styles[-1] >= depth:
            self._styles.pop()
        while len(self.names) > depth:
            self._depths[self.names.pop()].pop()
        while self._scopes[-1] >= depth:
            self._scopes.pop()
        while self._blocks[-1] >= depth:
            self._blocks.pop()
