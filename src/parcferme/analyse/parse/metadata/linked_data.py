"""The story that a page's JSON-LD describes. Any value may have any shape."""

from collections.abc import Iterator
from functools import cached_property

from parcferme.analyse.parse.metadata.strings import clean
from parcferme.analyse.parse.page import JsonObject, Page

MAX_LIST_DEPTH = 3
_STORY_TYPES = ("Article", "Posting", "Report", "Review", "Recipe", "HowTo", "News", "BlogPost")


class LinkedData:
    def __init__(self, page: Page) -> None:
        self._page = page
        self.nodes = [*page.json_ld, *(inner for node in page.json_ld for inner in _objects(node.get("mainEntity")))]
        stories = self.typed(*_STORY_TYPES)
        if len(stories) > 1:
            stories = self._about_this_page(stories)
        self.stories = stories
        self.pages = self.typed("Page")
        self.is_news = bool(self.typed("NewsArticle", "LiveBlogPosting"))

    def typed(self, *endings: str) -> list[JsonObject]:
        lowered = tuple(ending.lower() for ending in endings)
        return [node for node, types in self._typed_nodes if any(name.endswith(lowered) for name in types)]

    def follow(self, value: object) -> list[object]:
        """The items of a value, with `@id` references replaced by what they refer to."""
        followed: list[object] = []
        for item in _items(value):
            if isinstance(item, str):
                followed.append(self._by_id.get(item, item))
            elif isinstance(item, dict) and not item.get("name") and isinstance(reference := item.get("@id"), str):
                followed.append(self._by_id.get(reference, item))
            else:
                followed.append(item)
        return followed

    def names(self, value: object) -> list[str]:
        return [
            name
            for item in self.follow(value)
            for name in strings(item.get("name") if isinstance(item, dict) else item)
        ]

    @cached_property
    def _typed_nodes(self) -> list[tuple[JsonObject, list[str]]]:
        return [(node, [name.lower() for name in types_of(node)]) for node in self.nodes]

    @cached_property
    def _by_id(self) -> dict[str, JsonObject]:
        nested = [
            inner for node in self.nodes for name in ("author", "publisher") for inner in _objects(node.get(name))
        ]
        return {
            node["@id"]: node
            for node in (*nested, *self.nodes)
            if isinstance(node.get("@id"), str) and (node.get("name") or node.get("url"))
        }

    def _about_this_page(self, stories: list[JsonObject]) -> list[JsonObject]:
        """Teasers of other stories are sometimes described too; their addresses give them away."""
        here = {_bare(address) for address in (self._page.url, self._page.rels.get("canonical")) if address}
        addresses = [_addresses(story) for story in stories]
        if not any(here & named for named in addresses):
            return stories
        return [story for story, named in zip(stories, addresses, strict=True) if not named or here & named]


def strings(value: object) -> list[str]:
    """The cleaned, non-blank strings in a value."""
    plain = (item.get("@value") if isinstance(item, dict) else item for item in _items(value))
    return [text for item in plain if isinstance(item, str) and (text := clean(item))]


def types_of(node: JsonObject) -> list[str]:
    return [name.rpartition("/")[2] for name in strings(node.get("@type"))]


def _items(value: object, depth: int = 0) -> Iterator[object]:
    if isinstance(value, list):
        if depth < MAX_LIST_DEPTH:
            for item in value:
                yield from _items(item, depth + 1)
    elif value is not None:
        yield value


def _objects(value: object) -> list[JsonObject]:
    return [item for item in _items(value) if isinstance(item, dict)]


def _addresses(story: JsonObject) -> set[str]:
    items = _items([story.get("url"), story.get("mainEntityOfPage")])
    named = (item.get("@id") if isinstance(item, dict) else item for item in items)
    return {_bare(address) for address in named if isinstance(address, str)}


def _bare(address: str) -> str:
    return address.partition("#")[0].rpartition("//")[2].removeprefix("www.").rstrip("/")
