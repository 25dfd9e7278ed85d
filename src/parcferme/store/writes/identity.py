"""Decides which stored input a table's row or a feed's entry is.

A reader knows an input by its link, here called the subject. Several rows or entries can share one, so the ledger notes
in `entries` which input each became. The first keeps the subject as its id.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, date, datetime, time
from itertools import count
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, delete, func, select

from parcferme.model.inputs import ContainerOpened, Input, Listed, input_id
from parcferme.model.stated import stated_in
from parcferme.store.ledger.rows import AnyRow
from parcferme.store.ledger.tables import SUPERSEDED, WAITING, entries, inputs, outcomes, run_inputs
from parcferme.store.store import Store

Item = Input | ContainerOpened

_LOCK = 0x726F7773  # Any number that all our processes agree on.


class _EntryRow(NamedTuple):
    """A row of `entries`."""

    subject: str
    origin: str
    mark: str
    input: str
    updated: datetime | None = None


@dataclass(frozen=True, slots=True)
class Identified:
    items: list[Item]
    """The batch, with the ledger's ids."""
    changed: set[str] = field(default_factory=set)
    """The ids of stories that their feed says have changed since they were read, or whose row states other values."""


def identify(store: Store, connection: Connection, run: str, batch_id: int, batch: Sequence[Item]) -> Identified:
    listed = [item for item in batch if isinstance(item, Input) and (_is_row(item) or _is_entry(item))]
    if not listed:
        return Identified(list(batch))
    if not store.database.is_sqlite:  # Without the lock, two runs could give one id to two rows.
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    matcher = _Matcher(connection, run, batch_id, listed, store.clock())
    items = matcher.match(batch)
    if noted := [entry._asdict() for entry in matcher.noted.values()]:
        # One at a time, because SQLite scans the whole table for a list of keys that have several columns.
        connection.execute(delete(entries).where(*(key == bindparam(key.name) for key in entries.primary_key)), noted)
        connection.execute(entries.insert(), noted)
    return Identified(items, matcher.changed)


def _is_row(item: Input) -> bool:
    return not item.listed and bool(item.extra or item.title or (item.problem and item.table))


def _is_entry(item: Input) -> bool:
    return bool(item.listed and item.container and (item.listed.guid or item.listed.updated) and not item.expects)


def _labels(title: str | None, extra: Mapping[str, Any]) -> tuple[str, str]:
    return title or "", json.dumps(extra, sort_keys=True)


_NO_LABELS = _labels(None, {})


def as_moment(when: datetime | date | None) -> datetime | None:
    """A feed's date as a time with a zone. A bare day is its midnight, and no zone means UTC."""
    if isinstance(when, datetime):
        return when if when.tzinfo else when.replace(tzinfo=UTC)
    return datetime.combine(when, time(), UTC) if when else None


def _fragment(url: str | None) -> str:
    return (url or "").partition("#")[2]


class _Matcher:
    def __init__(self, connection: Connection, run: str, batch_id: int, items: Sequence[Input], now: datetime) -> None:
        self._run, self._now = run, now
        self.noted: dict[tuple[str, str, str], _EntryRow] = {}
        self.changed: set[str] = set()
        subjects = {item.id for item in items}
        # Thousands of rows or entries can share one subject, so every look-up has an index.
        self._entries: dict[tuple[str, str, str], _EntryRow] = {}
        self._inputs_by_origin: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._input_by_mark: dict[tuple[str, str], str] = {}
        self._row_origins: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._unclaimed: dict[tuple[str, str], Iterator[str]] = {}
        for row in connection.execute(select(entries).where(entries.c.subject.in_(subjects))):
            self._index(_EntryRow(*row))
        met = (run_inputs.c.input == inputs.c.seq) & (run_inputs.c.run == run) & (run_inputs.c.batch != batch_id)
        known = (
            select(inputs, run_inputs.c.run.label("met_by"), outcomes.c.run.label("read_by"))
            .outerjoin_from(inputs, run_inputs, met)
            .outerjoin(outcomes, outcomes.c.seq == inputs.c.latest)
        )
        siblings = select(entries.c.input).where(entries.c.subject.in_(subjects), entries.c.input != entries.c.subject)
        self._stored: dict[str, AnyRow] = {
            row.id: row
            for wanted in (subjects, siblings)
            for row in connection.execute(known.where(inputs.c.id.in_(wanted), inputs.c.state != SUPERSEDED))
        }
        self._labels = {
            name: _labels(row.details.get("title"), row.details.get("extra", {})) for name, row in self._stored.items()
        }
        self._row_by_labels = {
            (subject, self._labels[name]): name for subject, name in self._row_origins if name in self._labels
        }
        self._taken = {name for name, row in self._stored.items() if row.met_by}

    def match(self, batch: Sequence[Item]) -> list[Item]:
        # Rows that have not changed keep their ids, wherever a changed one stands among them.
        rows = (item for item in batch if isinstance(item, Input) and _is_row(item))
        self._taken.update(filter(None, map(self._with_same_labels, rows)))
        matched: list[Item] = []
        for item in batch:
            name = item.id
            if isinstance(item, Input) and _is_row(item):
                name = self._of_row(item)
            elif isinstance(item, Input) and item.listed and _is_entry(item):
                name = self._of_entry(item, item.listed)
            self._taken.add(name)
            matched.append(item if name == item.id else replace(item, id=name))
        return matched

    def _note(self, entry: _EntryRow) -> None:
        if self._entries.get(entry[:3]) != entry:
            self.noted[entry[:3]] = entry
            self._index(entry)

    def _index(self, entry: _EntryRow) -> None:
        self._entries[entry[:3]] = entry
        self._inputs_by_origin[entry.subject, entry.origin].add(entry.input)
        self._input_by_mark.setdefault((entry.subject, entry.mark), entry.input)
        if entry.mark == entry.input:
            self._row_origins[entry.subject, entry.input].add(entry.origin)

    def _of_row(self, item: Input) -> str:
        # A pipe or a caller's rows have no file to be known by, so their columns stand for one.
        origin = item.table or input_id(item.container or "", *sorted(item.extra))
        name = self._with_same_labels(item) or self._of_edited_row(item, origin) or self._unused_id(item)
        row = self._stored.get(name)
        # A row that holds its article has a fingerprint for this.
        if row and not (item.capture or row.claimed_by) and stated_in(row.details.get("extra", {})) != item.stated:
            self.changed.add(name)
        self._labels[name] = labels = _labels(item.title, item.extra)
        self._row_by_labels[item.id, labels] = name
        self._note(_EntryRow(item.id, origin, name, name))
        return name

    def _with_same_labels(self, item: Input) -> str | None:
        labels = _labels(item.title, item.extra)
        names = (item.id, self._row_by_labels.get((item.id, labels), item.id))
        return next((name for name in names if self._labels.get(name) == labels), None)

    def _of_edited_row(self, item: Input, origin: str) -> str | None:
        """Find the input of an edited row: one that only this table lists, and that no row has matched in this run."""
        key = (item.id, origin)
        if key not in self._unclaimed:
            self._unclaimed[key] = iter(sorted(self._inputs_by_origin[key]))
        free = (name for name in self._unclaimed[key] if name not in self._taken)
        return next((name for name in free if self._row_origins[item.id, name] == {origin}), None)

    def _unused_id(self, item: Input) -> str:
        if item.id not in self._taken and self._labels.get(item.id, _NO_LABELS) == _NO_LABELS:
            return item.id
        labels = _labels(item.title, item.extra)
        names = (input_id("row", item.id, *labels, *[""] * clashes) for clashes in count())
        return next(name for name in names if name not in self._labels)

    def _of_entry(self, item: Input, listed: Listed) -> str:
        origin, mark, updated = item.container or "", input_id("guid", listed.guid), as_moment(listed.updated)
        earlier = self._entries.get((item.id, origin, mark))
        ours = self._inputs_by_origin[item.id, origin]
        name = earlier.input if earlier else self._of_new_entry(item, listed, mark, ours)
        if earlier and earlier.updated:
            is_news = bool(updated and updated > earlier.updated)
            updated = updated if is_news else earlier.updated  # A stale cache can serve the older feed again.
        else:
            is_news = not earlier and name in ours
        row = self._stored.get(name)
        if row and self._has_changed(item, row, updated, is_news=is_news):
            if row.claimed_by not in (None, self._run):
                return name  # Another run may have fetched it before the change. The next poll notices it again.
            if row.claimed_by is None:
                self.changed.add(name)
        self._note(_EntryRow(item.id, origin, mark, name, updated))
        return name

    def _of_new_entry(self, item: Input, listed: Listed, mark: str, ours: set[str]) -> str:
        """Return the id of the story at this link, or a new id if the entry only shares the link with others."""
        if listed.guid and (same := self._input_by_mark.get((item.id, mark))):
            return same
        first = self._stored.get(item.id)
        is_elsewhere = bool(first and _fragment(item.url) not in ("", _fragment(first.url)))
        if ours:
            is_apart = listed.shares_link or is_elsewhere or ours != {item.id}
        else:
            is_apart = listed.shares_link and bool(first and (is_elsewhere or "listed" not in first.details))
        return input_id("entry", item.id, mark) if is_apart else item.id

    def _has_changed(self, item: Input, row: AnyRow, updated: datetime | None, *, is_news: bool) -> bool:
        if item.capture and item.capture.sha256 != row.details.get("capture", {}).get("sha256"):
            return "listed" in row.details
        if row.state == WAITING:
            return is_news
        if updated and row.checked_at < updated <= self._now:
            return True
        return is_news and row.read_by != self._run  # Two feeds of a site tell of one change.
