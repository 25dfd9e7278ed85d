"""The items of a JSON Feed."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from parcferme.formats.text import storable
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.sources.base.containers import Source
from parcferme.sources.base.names import invalid, over_limit
from parcferme.sources.base.streams import Stream, head_text
from parcferme.sources.feeds.listings import base_of, resolved
from parcferme.sources.feeds.stories import FeedEntry
from parcferme.sources.feeds.syndication import json_start
from parcferme.sources.feeds.text import as_html, usable_title
from parcferme.sources.rows.json_rows import DECODER, ran_out


def json_stories(stream: Stream, source: Source) -> Iterator[FeedEntry]:
    body, problem = stream.read_whole(source.settings.max_bytes)
    if problem and not body:
        raise StageFailed(problem)
    text, home = head_text(stream), base_of(source)
    try:
        for key, value in _members(text):
            if key in ("home_page_url", "feed_url") and isinstance(value, str):
                home = home or resolved(value, None)
            elif key == "items":
                yield _story(value if isinstance(value, dict) else {}, home)
    except RecursionError as error:
        raise StageFailed(over_limit(f"{source.name} is nested too deeply to be read.")) from error
    except ValueError as error:
        if ran_out(error, text):
            raise StageFailed(problem or Problem(Reason.TRUNCATED, [f"{source.name} is cut off."])) from error
        raise StageFailed(invalid(f"{source.name} is not a valid JSON Feed: {error}.")) from error
    if problem:
        raise StageFailed(problem)


def _members(text: str) -> Iterator[tuple[str, Any]]:
    """The feed's members, with `items` once for each item, so that a cut loses only what follows it."""
    at, has_items = json_start(text) or 0, False

    def takes(mark: str, *, must: bool = False) -> bool:
        nonlocal at
        while text[at : at + 1].isspace():
            at += 1
        found = text.startswith(mark, at)
        if must and not found:
            raise json.JSONDecodeError(f"Expecting '{mark}'", text, at)
        at += len(mark) * found
        return found

    def value() -> Any:
        nonlocal at
        decoded, at = DECODER.raw_decode(text, at)
        return decoded

    takes("{", must=True)
    while not takes("}"):
        key = value()
        takes(":", must=True)
        if key == "items":
            has_items = takes("[", must=True)
            while not takes("]"):
                yield key, value()
                takes(",")
        else:
            takes("")
            yield key, value()
        takes(",")
    if not has_items:
        raise ValueError('it has no "items"')


def _story(item: dict[str, Any], home: str | None) -> FeedEntry:
    said = defaultdict(str, {key: storable(value).strip() for key, value in item.items() if isinstance(value, str)})
    tags = item.get("tags")
    own = said["url"] or (said["id"] if said["id"].startswith(("http://", "https://")) else "")
    if said["external_url"] and not own:
        # The item is a remark on someone else's page. Its title, date and text are not that page's.
        return FeedEntry(said["external_url"], home, said["id"], "", "", "", [], "", "")
    return FeedEntry(
        own,
        home,
        str(item["id"]) if isinstance(item.get("id"), int) else said["id"],
        usable_title(said["title"]),
        said["date_published"],
        said["date_modified"],
        [tag for tag in tags if isinstance(tag, str)] if isinstance(tags, list) else [],
        said["content_html"] or as_html(said["content_text"]),
        as_html(said["summary"]),
    )
