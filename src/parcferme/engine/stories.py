"""Groups the store's articles into stories: reads the queue, lets `analyse.stories` decide, and saves the result."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from sqlalchemy import Connection

from parcferme.analyse.stories.commonness import Commonness
from parcferme.analyse.stories.failures import KEEPS_ITS_TITLE, TITLE_CHARS, stated_date, title_profile, wall_title
from parcferme.analyse.stories.grouping import regroup
from parcferme.analyse.stories.profile import Profile
from parcferme.formats.masking import masked
from parcferme.formats.times import read_iso
from parcferme.model.grouping import Member
from parcferme.model.record import Record
from parcferme.store.ledger.rows import AnyRow, load_capture
from parcferme.store.store import Store
from parcferme.store.stories import pending as queue
from parcferme.store.stories.grouped import StoredGrouping
from parcferme.store.stories.pending import Pending, Reach
from parcferme.store.stories.saving import save, save_term_counts

_STEP_INPUTS = 250
"""A step holds the ledger's write lock for about a third of a second."""


class _Made(NamedTuple):
    profile: bytes
    lost_title: str | None = None


def group_stories(store: Store) -> None:
    """Group all that was committed before this call, even while a run adds more."""
    last = queue.last_queued(store)
    while last and group_some(store, Reach(through=last)):
        pass


def group_some(store: Store, reach: Reach | None = None) -> int:
    """One short step, in order of admission; 0 if there was nothing to do. Several processes may do this at once."""
    database, reach = store.database, reach or Reach()
    made: dict[int, _Made | None] = {}
    with database.reading() as connection:
        if not (due := queue.pending(connection, reach, _STEP_INPUTS)):
            return 0
        _make_profiles(store, connection, due, made)  # The slow part, so it is done without the lock.
    with database.writing() as connection:
        queue.take_turn(database, connection)
        if not (due := queue.pending(connection, reach, _STEP_INPUTS)):
            return 0
        _make_profiles(store, connection, due, made)
        grouped = StoredGrouping(database, connection)
        commonness = Commonness(*grouped.term_counts())
        counted = dict(commonness.stories)
        changed = regroup(grouped, commonness, {each.input: _member(each, made) for each in due})
        save(database, connection, changed, store.clock())
        if commonness.stories != counted:
            save_term_counts(database, connection, bytes(commonness.counts), commonness.stories)
        queue.dequeue(database, connection, due)
    return len(due)


def _member(due: Pending, made: dict[int, _Made | None]) -> Member | None:
    found = _Made(due.profile) if due.profile else made.get(due.outcome or 0)
    if found is None:
        return None
    return Member(due.input, due.record_id, due.site, Profile.unpacked(found.profile).moment, *found)


def _make_profiles(store: Store, connection: Connection, due: Sequence[Pending], made: dict[int, _Made | None]) -> None:
    """Adds to `made`, by outcome, what no worker has made: for failures, and for the records of an older store."""
    if wanted := [each.outcome for each in due if each.outcome and not each.profile and each.outcome not in made]:
        for row in queue.stored_outcomes(store.database, connection, wanted):
            record = Record.model_validate_json(row.record)
            made[row.seq] = _of_article(record) if record.sheet else _of_failure(store, connection, row, record)


def _of_article(record: Record) -> _Made | None:
    from parcferme.analyse.stories.articles import packed_profile  # Loads the token table.

    return _Made(packed) if (packed := packed_profile(record)) else None


def _of_failure(store: Store, connection: Connection, row: AnyRow, record: Record) -> _Made | None:
    listed = row.details.get("listed") or {}
    title = row.details.get("title") or listed.get("title") or _title_of_wall(store, connection, row.seq, record)
    if not (title := " ".join(masked(title or "")[:TITLE_CHARS].split())):
        return None
    published: datetime | date | None = read_iso(listed["published"]) if listed.get("published") else None
    published = published or stated_date(row.details.get("extra", {}))
    return _Made(
        title_profile(title, published, record.raw.fetched_at if record.raw else row.decided_at).packed(), title
    )


def _title_of_wall(store: Store, connection: Connection, outcome: int, record: Record) -> str | None:
    if not (record.raw and record.fault and record.fault.reason in KEEPS_ITS_TITLE):
        return None
    details = queue.capture_of(connection, outcome, record.raw.sha256)
    capture = load_capture(record.raw.sha256, details, store.blobs) if details else None
    return wall_title(capture) if capture else None
