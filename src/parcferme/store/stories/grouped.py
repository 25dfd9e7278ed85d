"""Reads the stored grouping, within the transaction that will change it."""

import struct
from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, Connection, func, select

from parcferme.model.grouping import Group, Member
from parcferme.store.ledger.database import Database
from parcferme.store.ledger.story_tables import stories, story_keys, story_members, story_terms
from parcferme.store.ledger.tables import inputs, outcomes

_MEMBERS = (
    select(story_members.c.input, inputs.c.id, func.coalesce(outcomes.c.source, ""), story_members.c.at)
    .add_columns(story_members.c.profile, story_members.c.lost_title, story_members.c.story)
    .join_from(story_members, inputs, inputs.c.seq == story_members.c.input)
    .outerjoin(outcomes, outcomes.c.seq == inputs.c.outcome)
)
_GROUPS = select(stories.c.id, stories.c.articles, stories.c.sample, stories.c.merged_into)


def packed_posting(posting: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(posting)}i", *posting)


class StoredGrouping:
    def __init__(self, database: Database, connection: Connection) -> None:
        self._among, self._connection = database.among, connection

    def postings(self, keys: Collection[int]) -> dict[int, Sequence[int]]:
        rows = self._connection.execute(select(story_keys).where(self._among(story_keys.c.key, keys))).all()
        return {key: struct.unpack(f"<{len(packed) // 4}i", packed) for key, packed in rows}

    def members(self, inputs: Collection[int]) -> list[Member]:
        return self._members(self._among(story_members.c.input, inputs))

    def members_of(self, story: str) -> list[Member]:
        return self._members(story_members.c.story == story)

    def groups(self, ids: Collection[str]) -> list[Group]:
        return [Group(*row) for row in self._connection.execute(_GROUPS.where(self._among(stories.c.id, ids))).all()]

    def term_counts(self) -> tuple[bytes, dict[str, int]]:
        row = self._connection.execute(select(story_terms)).first()
        return (row.counts, row.stories) if row else (b"", {})

    def _members(self, chosen: ColumnElement[bool]) -> list[Member]:
        return [Member(*row) for row in self._connection.execute(_MEMBERS.where(chosen)).all()]
