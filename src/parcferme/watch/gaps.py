"""Finds feeds that rolled over between two polls, so that stories may have come and gone unseen."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from pydantic import TypeAdapter

from parcferme.formats.times import moment_at
from parcferme.model.capture import Capture
from parcferme.model.evidence import amended
from parcferme.model.inputs import Input, input_id
from parcferme.model.reasons import Stage
from parcferme.settings.schema import Settings
from parcferme.sources.base.fan_out import FanOut
from parcferme.sources.remote import read_fetched
from parcferme.store.feed_gaps import FeedReply, Gap, Polled, feeds_polled, gaps_since, new_replies, note_compared
from parcferme.store.store import Store
from parcferme.store.writes.alerts import Kind, Symptom
from parcferme.store.writes.identity import as_moment

log = logging.getLogger("parcferme")

_GAP_MEMORY = timedelta(days=1)  # Or a feed that rolls over each busy hour would alert all day.


@dataclass(frozen=True, slots=True)
class FeedEntry:
    keys: frozenset[str]
    """Hashes of its link and its guid. A feed may change either."""
    published: datetime | None


@dataclass(frozen=True, slots=True)
class _Listing:
    at: datetime
    sha256: str
    stories: tuple[FeedEntry, ...]


_LISTING: TypeAdapter[_Listing | None] = TypeAdapter(_Listing | None)


def find_gaps(store: Store, settings: Settings, polled_since: datetime) -> None:
    """Compares each new reply of a feed with the one before. Gaps are logged, and kept for the alerts."""
    for feed in feeds_polled(store, polled_since):
        before, gaps, outcome = _LISTING.validate_python(feed.listing), [], 0
        for reply in new_replies(store, feed):
            after, outcome = _listing(feed, reply, before, settings), reply.outcome
            if after and not after.stories:
                continue  # An empty feed says nothing of what was missed.
            since = moment_at(settings.since, reply.at) if settings.since is not None else None
            if before and after and rolled_over(before.stories, after.stories, since):
                gaps.append(Gap(feed.input.name, feed.source, before.at, after.at))
            before = after
        listing = _LISTING.dump_python(before, mode="json")
        if outcome and note_compared(store, feed, outcome, listing, gaps[-1] if gaps else None):
            for gap in gaps:
                facts = {"event": "gap", "input": gap.feed, "since": gap.since.isoformat()}
                log.warning("%r: %s", gap.feed, _summary(gap), extra={"facts": facts})


def gap_symptoms(store: Store, now: datetime) -> Iterator[Symptom]:
    for gap in gaps_since(store, now - _GAP_MEMORY):
        yield Symptom(Kind.FEED_GAP, gap.source, Stage.INGEST, gap.since, _summary(gap), (gap.feed,), gap.feed)


def rolled_over(before: Sequence[FeedEntry], after: Sequence[FeedEntry], since: datetime | None = None) -> bool:
    """Whether `after` fails to reach back to `before`, or to `since`, before which no story is wanted."""
    earlier, later = ({key for story in stories for key in story.keys} for stories in (before, after))
    new = [story for story in after if earlier.isdisjoint(story.keys)]
    gone = [story for story in before if later.isdisjoint(story.keys)]
    stayed = [story for story in before if not later.isdisjoint(story.keys)]
    if not new or (stayed and not _are_pinned(stayed, gone)):
        return False
    covered = [*_dates(before), *([since] if since else [])]
    # Dates that reach back show the same stories at new addresses. Equal ones may be bare days, and show nothing.
    return not (covered and _dates(new) and min(_dates(new)) < max(covered))


def _are_pinned(stayed: Sequence[FeedEntry], gone: Sequence[FeedEntry]) -> bool:
    """Whether the entries that stayed are pinned: few, and older than all those that the feed dropped."""
    kept, dropped = _dates(stayed), _dates(gone)
    return len(kept) == len(stayed) < len(dropped) and max(kept) < min(dropped)


def _dates(stories: Sequence[FeedEntry]) -> list[datetime]:
    return [story.published for story in stories if story.published]


def _listing(feed: Polled, reply: FeedReply, before: _Listing | None, settings: Settings) -> _Listing | None:
    if reply.capture is None:
        log.info("A reply of %r is no longer kept, so a gap beside it cannot be seen.", feed.input.name)
        return None
    if before and before.sha256 == reply.capture.sha256:
        return replace(before, at=reply.at)
    return _Listing(reply.at, reply.capture.sha256, tuple(_stories(feed.input, reply.capture, settings)))


def _stories(feed: Input, capture: Capture, settings: Settings) -> Iterator[FeedEntry]:
    for entry in read_fetched(feed, capture, "feed", amended(settings, since=None), FanOut()):
        if isinstance(entry, Input) and (listed := entry.listed) and not entry.problem:
            names = ("" if listed.shares_link and listed.guid else entry.id, listed.guid)
            yield FeedEntry(frozenset(input_id(name) for name in names if name), as_moment(listed.published))


def _summary(gap: Gap) -> str:
    return (
        f"The feed rolled over between the polls of {gap.since:%Y-%m-%d %H:%M} and {gap.until:%Y-%m-%d %H:%M} UTC,"
        " so stories in that gap may have been missed. Run the site's sitemap to get them, and poll more often."
    )
