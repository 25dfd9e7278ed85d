"""The story that a page's JSON-LD describes. Any value may have any shape."""

from collections.abc import Iterator
from functools import cached_property

from parcferme.analyse.parse.metadata.names import grammar
from parcferme.analyse.parse.metadata.strings import clean
from parcferme.analyse.parse.page import JsonObject, Page

MAX_LIST_DEPTH = 4
_ARTICLE_TYPES = ("Article", "Posting", "Report", "News", "BlogPost")
_INSERT_TYPES = ("Review", "Recipe", "HowTo")
"""A story of its own, or a part of an article, with an author and a date that are not the article's."""
_KEYWORD_ALIASES = {"type": "@type", "id": "@id"}
"""As schema.org's context defines them."""


class LinkedData:
    def __init__(self, page: Page) -> None:
        self._page = page
        self.nodes = described_by(page)
        articles = self.typed(*_ARTICLE_TYPES)
        stories = list({id(node): node for node in (*articles, *self.typed(*_INSERT_TYPES))}.values())
        if len(stories) > 1:
            stories = self._about_this_page(stories)
        self.stories = stories
        self.pages = self.typed("Page")
        self.is_news = bool(self.typed("NewsArticle", "LiveBlogPosting"))

    def typed(self, *endings: str) -> list[JsonObject]:
        lowered = tuple(map(str.lower, endings))
        return list({id(node): node for name, node in self._typed_nodes if name.endswith(lowered)}.values())

    def follow(self, value: object) -> list[object]:
        """The items of a value, with `@id` references replaced by what they refer to, each once."""
        followed: list[object] = []
        for item in _items(value):
            if isinstance(item, str):
                followed.append(self._by_id.get(item, item))
            elif isinstance(item, dict) and not item.get("name") and isinstance(reference := item.get("@id"), str):
                followed.append(self._by_id.get(reference, item))
            else:
                followed.append(item)
        return list({id(item): item for item in followed}.values())

    def authors(self, node: JsonObject) -> list[object]:
        """The work's authors. A schema.org Role is unwrapped: it holds the author under the same property."""
        name = "author" if node.get("author") else "creator"
        credited = [item for item in self.follow(node.get(name)) if not _has_other_role(item)]
        return self.follow([item.get(name, item) if isinstance(item, dict) else item for item in credited])

    def names(self, value: object) -> list[str]:
        return [
            name
            for item in self.follow(value)
            for name in strings(item.get("name") if isinstance(item, dict) else item)
        ]

    @cached_property
    def _typed_nodes(self) -> list[tuple[str, JsonObject]]:
        return [(name.lower(), node) for node in self.nodes for name in types_of(node)]

    @cached_property
    def _by_id(self) -> dict[str, JsonObject]:
        nested = [
            inner for node in self.nodes for name in ("author", "publisher") for inner in _objects(node.get(name))
        ]
        return {
            node["@id"]: node
            for node in (*nested, *self.nodes)
            if isinstance(node.get("@id"), str) and any(map(node.get, ("name", "url", "familyName")))
        }

    def _about_this_page(self, stories: list[JsonObject]) -> list[JsonObject]:
        """Drop the stories whose address is another page's: sites describe their teasers too."""
        here = {_bare(address) for address in (self._page.url, self._page.rels.get("canonical")) if address}
        addresses = [_addresses(story) for story in stories]
        if not any(here & named for named in addresses):
            return stories
        return [story for story, named in zip(stories, addresses, strict=True) if not named or here & named]


def _has_other_role(credit: object) -> bool:
    roles = strings(credit.get("roleName")) if isinstance(credit, dict) else []
    return bool(roles) and all(map(grammar().role.search, roles))


def described_by(page: Page) -> list[JsonObject]:
    """The page's top-level objects, and what they are mainly about."""
    outer = _objects(page.json_ld)
    return [*outer, *(inner for node in outer for inner in _objects(node.get("mainEntity")))]


def parts_of(node: JsonObject) -> list[JsonObject]:
    return _objects(node.get("hasPart"))


def strings(value: object) -> list[str]:
    """The cleaned, non-blank strings in a value."""
    return [text for item in _items(value) if isinstance(item, str) and (text := clean(item))]


def types_of(node: JsonObject) -> list[str]:
    return [_term(name) for name in strings(node.get("@type"))]


def _items(value: object, depth: int = 0) -> Iterator[object]:
    """The items of a value, with JSON-LD's lists, `@list`, `@set` and `@value` unwrapped."""
    if depth > MAX_LIST_DEPTH or value is None:
        return
    if isinstance(value, list):
        for item in _in_one_language(value):
            yield from _items(item, depth + 1)
    elif not isinstance(value, dict):
        yield value
    elif wrapped := value.get("@value") or value.get("@list") or value.get("@set"):
        yield from _items(wrapped, depth + 1)
    else:
        yield _compacted(value)


def _in_one_language(items: list[object]) -> list[object]:
    """A name that is given in two languages is one name."""
    first = items[0] if items else None
    if not (isinstance(first, dict) and "@value" in first and (language := first.get("@language"))):
        return items
    return [item for item in items if not isinstance(item, dict) or item.get("@language", language) == language]


def _compacted(node: JsonObject) -> JsonObject:
    if ":" not in "".join(node) and node.keys().isdisjoint(_KEYWORD_ALIASES):
        return node
    return {_KEYWORD_ALIASES.get(name) or _term(name): value for name, value in node.items()} | node


def _term(name: str) -> str:
    """`author` for `schema:author` and for `https://schema.org/author`."""
    return name.rpartition("/")[2].rpartition(":")[2]


def _objects(value: object) -> list[JsonObject]:
    return [item for item in _items(value) if isinstance(item, dict)]


def _addresses(story: JsonObject) -> set[str]:
    items = _items([story.get("url"), story.get("mainEntityOfPage")])
    named = (item.get("@id", item.get("url")) if isinstance(item, dict) else item for item in items)
    return {_bare(address) for address in named if isinstance(address, str)}


def _bare(address: str) -> str:
    return address.partition("#")[0].rpartition("//")[2].removeprefix("www.").rstrip("/")
