"""Writes one step of grouping, and brings each changed story's title, times and count of sources up to date."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from parcferme.model.grouping import Group, Member, Regrouped
from parcferme.store.ledger.database import Database
from parcferme.store.ledger.rows import AnyRow
from parcferme.store.ledger.story_tables import stories, story_changes, story_keys, story_members, story_terms
from parcferme.store.ledger.tables import inputs, outcomes
from parcferme.store.stories.grouped import packed_posting

_ORIGINAL, _ORIGINALS_PLACE = inputs.alias(), story_members.alias()
_ARTICLES = (
    select(story_members.c.input, story_members.c.story, story_members.c.at, inputs.c.id)
    .add_columns(outcomes.c.source, outcomes.c.title, outcomes.c.duplicate_of)
    .add_columns(_ORIGINALS_PLACE.c.story.label("originals_story"))
    .join_from(story_members, inputs, inputs.c.seq == story_members.c.input)
    .outerjoin(outcomes, outcomes.c.seq == inputs.c.outcome)
    .outerjoin(_ORIGINAL, _ORIGINAL.c.id == outcomes.c.duplicate_of)
    .outerjoin(_ORIGINALS_PLACE, (_ORIGINALS_PLACE.c.input == _ORIGINAL.c.seq) & ~_ORIGINALS_PLACE.c.is_lost)
    .where(~story_members.c.is_lost)
    .order_by(story_members.c.input)
)


def save(database: Database, connection: Connection, changed: Regrouped, now: datetime) -> None:
    if left := [seq for seq, member in changed.members.items() if member is None]:
        connection.execute(delete(story_members).where(database.among(story_members.c.input, left)))
    if members := [_member_row(member) for member in changed.members.values() if member]:
        connection.execute(database.upsert(story_members), members)
    if postings := [{"key": key, "inputs": packed_posting(each)} for key, each in sorted(changed.postings.items())]:
        database.execute_plainly(connection, database.upsert(story_keys), postings)
    if changed.groups:
        connection.execute(database.upsert(stories), _story_rows(database, connection, changed))
    for change in changed.changes:
        connection.execute(insert(story_changes), change._asdict() | {"at": now})
        if change.kind == "merge":
            of_gone = stories.c.merged_into == change.other
            connection.execute(update(stories).where(of_gone).values(merged_into=change.story))


def save_term_counts(database: Database, connection: Connection, counts: bytes, totals: Mapping[str, int]) -> None:
    connection.execute(database.upsert(story_terms), {"id": 1, "counts": counts, "stories": totals})


def _member_row(member: Member) -> dict[str, Any]:
    columns = {name: getattr(member, name) for name in ("input", "story", "at", "lost_title", "profile")}
    return columns | {"is_lost": member.lost_title is not None}


def _story_rows(database: Database, connection: Connection, changed: Regrouped) -> list[dict[str, Any]]:
    """A story that has only grown is added to, so that the work for an article does not grow with its story."""
    grown = changed.groups.keys() - changed.recount
    earlier = {row.id: row for row in connection.execute(select(stories).where(database.among(stories.c.id, grown)))}
    tallies = {story: _Tally(earlier.get(story)) for story in changed.groups}
    # A story's sample is read for its titles. Counting an article again changes nothing.
    new: Collection[int] = {*changed.members, *(seq for story in grown for seq in changed.groups[story].sample)}
    wanted: tuple[ColumnElement[bool], ...] = (
        database.among(story_members.c.input, new),
        database.among(story_members.c.story, changed.recount),
    )
    for chosen in wanted:
        for article in connection.execute(_ARTICLES.where(chosen)).all():
            if article.story in tallies:
                tallies[article.story].add(article)
    return [tallies[story].row(group) for story, group in changed.groups.items()]


class _Tally:
    def __init__(self, earlier: AnyRow | None) -> None:
        self._title: str | None = earlier.title if earlier else None
        self._titles: dict[int, str] = {}
        self._times: list[datetime] = [earlier.first, earlier.last] if earlier and earlier.articles else []
        self._sites: set[str] = set(earlier.counted["sites"] if earlier else ())
        """Those with a text of their own in the story."""
        self._copies: dict[str, str] = earlier.counted["copies"] if earlier else {}
        """For each original that is not in the story, the site of its first copy that is."""

    def add(self, article: AnyRow) -> None:
        self._times.append(article.at)
        if article.title:
            self._titles[article.input] = article.title
        self._copies.pop(article.id, None)
        if article.duplicate_of is None:
            self._sites.add(article.source or "")
        elif article.originals_story != article.story:
            self._copies.setdefault(article.duplicate_of, article.source or "")

    def row(self, group: Group) -> dict[str, Any]:
        titles = (*map(self._titles.get, group.sample), self._title, *self._titles.values())
        return {
            "id": group.id,
            "merged_into": group.merged_into,
            "title": next(filter(None, titles), None),
            "first": min(self._times, default=None),
            "last": max(self._times, default=None),
            "independent_sources": len(self._sites.union(self._copies.values())),
            "articles": group.articles,
            "sample": group.sample,
            "counted": {"sites": sorted(self._sites), "copies": self._copies},
        }
