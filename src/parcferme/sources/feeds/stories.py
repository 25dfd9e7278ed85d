"""A feed's entries in one shape for all formats, and which of them are different stories at one link."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from datetime import datetime

from parcferme.formats.times import with_zone
from parcferme.model.inputs import input_id
from parcferme.sources.base.names import url_input
from parcferme.sources.feeds.listings import changed_at, resolved


@dataclass(frozen=True, slots=True)
class FeedEntry:
    """An entry as it was written."""

    link: str
    base: str | None
    guid: str
    title: str
    published: str
    updated: str
    categories: list[str]
    content: str
    summary: str
    shares_link: bool = False
    has_own_text: bool = False
    """True if other entries have the same link, but none has the same text."""

    @property
    def text(self) -> str:
        return self.content or self.summary

    @property
    def anchor(self) -> str:
        """The place in the page that it links to. A fragment such as `#xtor=RSS-1` only counts visits."""
        fragment = self.link.partition("#")[2]
        return "" if "=" in fragment else fragment


def distinct_entries(stories: list[FeedEntry]) -> list[FeedEntry]:
    """The same entries in order. A repeat becomes its latest version, and stories at one link get distinct guids."""
    places = defaultdict(list)
    for place, story in enumerate(stories):
        if url := resolved(story.link, story.base):
            places[url_input(url, url).id].append(place)
    result = list(stories)
    for group in places.values():
        if len(group) > 1:
            for place, story in zip(group, _at_one_link([stories[place] for place in group]), strict=True):
                result[place] = story
    return result


def _at_one_link(stories: list[FeedEntry]) -> list[FeedEntry]:
    stories = _latest(stories, lambda story: (story.anchor, _own_guid(story) or _wording(story)))
    stories = _latest(stories, _wording)  # A story that is in two sections may have a guid for each.
    distinct = {_wording(story): story for story in stories}.values()
    if len(distinct) == 1:
        return stories
    marks, texts = Counter(map(_mark, distinct)), Counter(story.text for story in distinct)
    return [
        replace(
            story,
            guid=_mark(story) if marks[_mark(story)] == 1 else input_id(*_wording(story)),
            shares_link=True,
            has_own_text=texts[story.text] == 1,
        )
        for story in stories
    ]


def _latest(stories: list[FeedEntry], key: Callable[[FeedEntry], Hashable]) -> list[FeedEntry]:
    """Each story replaced by the last changed of those with its key. Of equals, the first is taken."""
    latest: dict[Hashable, FeedEntry] = {}
    for story in sorted(stories, key=_age_order, reverse=True):
        latest.setdefault(key(story), story)
    return [latest[key(story)] for story in stories]


def _age_order(story: FeedEntry) -> float:
    when = changed_at(story.updated, story.published)
    return with_zone(datetime.fromisoformat(when.isoformat())).timestamp() if when else 0


def _wording(story: FeedEntry) -> tuple[str, str, str]:
    return story.anchor, story.title, story.text


def _own_guid(story: FeedEntry) -> str:
    """The guid, unless it only repeats the link, as in many feeds."""
    return "" if story.guid == story.link and not story.anchor else story.guid


def _mark(story: FeedEntry) -> str:
    """An id for the entry, from the parts that are least likely to change when it is edited."""
    return _own_guid(story) or (f"#{story.anchor}" if story.anchor else input_id(story.published, story.title))
