"""How an element is shown, as far as its names, its own style and the page's style sheets tell."""

import re
from enum import Enum, auto
from functools import cached_property, lru_cache

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.vocabulary import MARKUP

# Each class is sought in all the style sheets, so only this many are, and only so many rules for each.
MAX_SOUGHT_CLASSES = 30
MAX_RULES = 8
MAX_STYLE_CHARS = 600


class Look(Enum):
    UNSEEN = auto()
    LINE_BREAK = auto()
    SUPERSCRIPT = auto()
    SUBSCRIPT = auto()
    FRACTION = auto()
    DROP_CAP = auto()
    POP_UP = auto()
    """A pop-up, the term that opens it, or the element around both."""
    OWN_LINE = auto()


_BY_NAME = {Look[key.upper()]: re.compile(pattern) for key, pattern in MARKUP["looks"].items()}
_BY_STYLE = {
    Look.UNSEEN: re.compile(
        r"display:none|visibility:hidden|clip:rect\((?:[01](?:px)?,?){4}\)|clip-path:inset\((?:50|100)%"
        r"|(?:^|;)(?:left|top|text-indent):-\d{4}|^(?=.*(?<!-)width:1px)(?=.*(?<!-)height:1px).*overflow:hidden"
        r"|^(?=.*position:absolute)(?=.*pointer-events:none).*opacity:0(?![.\d])"
    ),
    Look.SUPERSCRIPT: re.compile("vertical-align:super"),
    Look.SUBSCRIPT: re.compile("vertical-align:sub"),
    Look.OWN_LINE: re.compile("display:(?:block|flex|grid|table|list-item)"),
}
_SHOWN_ON_WIDE_SCREENS = re.compile(r"(?:\b(?:sm|md|lg|xl):|\bd-(?:sm|md|lg|xl)-)(?:inline|block|flex)|not-sr-only")
_FOR_SCREEN_READERS = re.compile(MARKUP["names"]["for_screen_readers"])
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|_+")
_RULE_END = re.compile(r"\s*+(?:,[^{}]{0,600}+)?\{([^{}]{0,600}+)\}")
# What stands before the class in a selector that we can test: an outer class at most, and a tag.
_SELECTOR_START = re.compile(r"(?:^|[{},/])\s*+(?:[a-z]*+\.([\w-]++)[\s>]++)?[a-z]*+$")


def plain_names(names: str) -> str:
    """`Term_tooltipBubble` becomes `term-tooltip-bubble`."""
    return _WORD_START.sub("-", names).lower()


@lru_cache(maxsize=8192)
def look_of_names(names: str) -> Look | None:
    names = plain_names(names)
    if _FOR_SCREEN_READERS.search(names):
        return Look.UNSEEN
    looks = (look for look, pattern in _BY_NAME.items() if pattern.search(names))
    return next((look for look in looks if look is not Look.UNSEEN or not _SHOWN_ON_WIDE_SCREENS.search(names)), None)


@lru_cache(maxsize=1024)
def look_of_style(style: str) -> Look | None:
    style = "".join(style[:MAX_STYLE_CHARS].lower().split())
    return next((look for look, pattern in _BY_STYLE.items() if pattern.search(style)), None)


@lru_cache(maxsize=8192)
def is_for_screen_readers(names: str) -> bool:
    # Boxes are many, and these tests are quicker than the pattern.
    likely = "sr-only" in names or "reader" in names or "Reader" in names or "isually" in names
    return likely and _FOR_SCREEN_READERS.search(plain_names(names)) is not None


class StyleSheets:
    """The page's own `<style>` rules for a class, outside any `@media`."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._rules: dict[str, list[tuple[str | None, Look | None]]] = {}

    def look_of(self, node: LexborNode, classes: str) -> Look | None:
        look = None
        for name in classes.split():
            if name not in self._rules and len(self._rules) < MAX_SOUGHT_CLASSES:
                self._rules[name] = self._rules_for(name)
            for outer, found in self._rules.get(name, ()):
                if outer is None or (node.parent and outer in (node.parent.attributes.get("class") or "").split()):
                    look = found
        return look

    @cached_property
    def _css(self) -> str:
        sheets = (node for node in self._page.tree.tags("style") if node.attributes.get("media") != "print")
        return "".join([node.text() for node in sheets])

    def _rules_for(self, name: str) -> list[tuple[str | None, Look | None]]:
        css, end = self._css, 0
        rules: list[tuple[str | None, Look | None]] = []
        for _ in range(MAX_RULES):
            if (start := css.find(f".{name}", end)) < 0:
                break
            end = start + len(name) + 1
            rule = _RULE_END.match(css, end)
            if rule and ((look := look_of_style(rule[1])) or "display" in rule[1]):
                selector = _SELECTOR_START.search(css, max(0, start - 100), start)
                is_nested = css.count("{", 0, start) > css.count("}", 0, start)
                if selector and not (is_nested and look):
                    rules.append((selector[1], look))
        return rules
