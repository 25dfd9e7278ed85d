"""Reads stories. They are as `engine.stories.group_stories` last left them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

from sqlalchemy import ColumnElement, Connection, Select, func, or_, select

from parcferme.model.story import LostReport, Story, StoryChange
from parcferme.store.ledger.rows import AnyRow
from parcferme.store.ledger.story_tables import stories, story_changes, story_members, story_queue
from parcferme.store.ledger.tables import inputs, outcomes
from parcferme.store.queries.selection import IS_CURRENT_UNINDEXED, Selection
from parcferme.store.store import Store

Order = Literal["sources", "latest"]

_ORDERS = {
    "sources": (stories.c.independent_sources, stories.c.articles, stories.c.last, stories.c.id),
    "latest": (stories.c.last, stories.c.id),
}
_AT_ONCE = 500
_MEMBERS = (
    select(story_members.c.story, story_members.c.is_lost, inputs.c.id, outcomes.c.source)
    .join_from(story_members, inputs, inputs.c.seq == story_members.c.input)
    .outerjoin(outcomes, outcomes.c.seq == inputs.c.outcome)
    .order_by(story_members.c.at, story_members.c.input)
)


def list_stories(
    store: Store, selection: Selection, *, order: Order = "sources", limit: int | None = None, offset: int = 0
) -> list[Story]:
    """Whole stories that have an article or a lost report in `selection`: the most sources, or the latest, first."""
    ordered = select(stories).where(*_chosen(selection)).order_by(*(column.desc() for column in _ORDERS[order]))
    with store.database.reading() as connection:
        rows = connection.execute(ordered.limit(limit).offset(offset)).all()
        return [story for at in range(0, len(rows), _AT_ONCE) for story in _whole(connection, rows[at : at + _AT_ONCE])]


def count_stories(store: Store, selection: Selection) -> int:
    return store.database.count(select(func.count()).select_from(stories).where(*_chosen(selection)))


def find_story(store: Store, story_id: str) -> Story | None:
    """An id that was merged away finds the story that took it in."""
    with store.database.reading() as connection:
        wanted = select(stories).where(stories.c.id.in_(_present_ids([story_id])), stories.c.articles > 0)
        return next(iter(_whole(connection, connection.execute(wanted).all())), None)


def changes_of(store: Store, story_id: str) -> list[StoryChange]:
    """The merges and splits of a story, and of those merged into it, oldest first."""
    ours = select(stories.c.id).where(or_(stories.c.id == story_id, stories.c.merged_into == story_id))
    recorded = select(story_changes).where(or_(story_changes.c.story.in_(ours), story_changes.c.other.in_(ours)))
    rows = store.database.rows(recorded.order_by(story_changes.c.seq))
    return [StoryChange(kind=row.kind, story=row.story, other=row.other, at=row.at) for row in rows]


def lost_reports(store: Store, story_id: str) -> list[LostReport]:
    """A story's `lost`, with the title by which each one joined."""
    lost = _MEMBERS.add_columns(story_members.c.lost_title, story_members.c.at)
    rows = store.database.rows(lost.where(story_members.c.story == story_id, story_members.c.is_lost))
    return [LostReport(id=row.id, title=row.lost_title, site=row.source or None, at=row.at) for row in rows]


def story_ids(store: Store, record_ids: Iterable[str]) -> dict[str, str]:
    """The story of each record that is in one, as an article or as lost."""
    names = list(record_ids)
    grouped = (
        select(inputs.c.id, story_members.c.story)
        .join_from(inputs, story_members, story_members.c.input == inputs.c.seq)
        .where(story_members.c.story.is_not(None))
    )
    with store.database.reading() as connection:
        return {
            row.id: row.story
            for at in range(0, len(names), _AT_ONCE)
            for row in connection.execute(grouped.where(inputs.c.id.in_(names[at : at + _AT_ONCE])))
        }


def in_stories(ids: Collection[str]) -> ColumnElement[bool]:
    """On `outcomes`: the articles and lost reports of any of these stories."""
    return outcomes.c.input.in_(select(story_members.c.input).where(story_members.c.story.in_(_present_ids(ids))))


def not_grouped(store: Store) -> int:
    """How many changes of an outcome the stories do not show yet."""
    return store.database.count(select(func.count()).select_from(story_queue))


def _present_ids(ids: Collection[str]) -> Select[str]:
    named = stories.alias()
    return select(func.coalesce(named.c.merged_into, named.c.id)).where(named.c.id.in_(ids))


def _chosen(selection: Selection) -> list[ColumnElement[bool]]:
    if selection == Selection():
        return [stories.c.articles > 0]
    chosen = selection.query(IS_CURRENT_UNINDEXED, outcomes.c.input)
    # With "+ 0", SQLite reads the members' index once, and not the wide row of each chosen member.
    holders = select(story_members.c.story).where((story_members.c.input + 0).in_(chosen))
    return [stories.c.articles > 0, stories.c.id.in_(holders)]


def _whole(connection: Connection, rows: Sequence[AnyRow]) -> list[Story]:
    members: defaultdict[tuple[str, bool], list[AnyRow]] = defaultdict(list)
    for member in connection.execute(_MEMBERS.where(story_members.c.story.in_([row.id for row in rows]))):
        members[member.story, member.is_lost].append(member)
    return [
        Story(
            id=row.id,
            title=row.title,
            first=row.first,
            last=row.last,
            sources=tuple(dict.fromkeys(member.source for member in members[row.id, False] if member.source)),
            independent_sources=row.independent_sources,
            articles=tuple(member.id for member in members[row.id, False]),
            lost=tuple(member.id for member in members[row.id, True]),
        )
        for row in rows
    ]
