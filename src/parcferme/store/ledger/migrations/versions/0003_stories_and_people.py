"""Stories, publication times, reservations, and the names, speakers and addresses of each article.

From this revision on, new records are compressed. Their column holds both forms, so no record is rewritten.
"""

import json
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

from parcferme.formats.times import in_utc, read_iso

revision = "0003"
down_revision = "0002"

PAGE_ROWS = 200
SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("outcomes", sa.Column("published_at", sa.DateTime()))
    op.add_column("outcomes", sa.Column("reserved", sa.Text()))
    _copy_publication_times(op.get_bind())
    op.create_index("outcomes_by_publication", "outcomes", ["published_at"])
    op.create_index("outcomes_by_language", "outcomes", ["language", "published_at"])
    _empty_search_index()
    _add_stories()


def _key(name: str, kind: Any = sa.Text, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True, **options)


def _required(name: str, kind: Any = sa.Text, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def _add_stories() -> None:
    """Every article's input is queued, so the first command that needs stories groups them."""
    op.create_table(
        "story_queue",
        _required("seq", SERIAL, primary_key=True),
        _required("input", sa.BigInteger, index=True),
        sa.Column("outcome", sa.BigInteger),
        sa.Column("profile", sa.LargeBinary),
    )
    op.create_table(
        "stories",
        _required("id", sa.Text, primary_key=True),
        sa.Column("merged_into", sa.Text, index=True),
        sa.Column("title", sa.Text),
        sa.Column("first", sa.DateTime),
        sa.Column("last", sa.DateTime),
        _required("independent_sources", sa.Integer),
        _required("articles", sa.Integer),
        _required("sample", sa.JSON),
        _required("counted", sa.JSON),
        sa.Index("stories_by_sources", "independent_sources", "articles", "last", "id"),
        sa.Index("stories_by_time", "last", "id", "articles"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "story_members",
        _required("input", SERIAL, primary_key=True, autoincrement=False),
        sa.Column("story", sa.Text),
        _required("is_lost", sa.Boolean),
        _required("at", sa.DateTime),
        sa.Column("lost_title", sa.Text),
        _required("profile", sa.LargeBinary),
        sa.Index("story_members_by_story", "story", "is_lost", "at", "input"),
    )
    op.create_table(
        "story_keys",
        _required("key", SERIAL, primary_key=True, autoincrement=False),
        _required("inputs", sa.LargeBinary),
    )
    op.create_table(
        "story_terms",
        _required("id", sa.Integer, primary_key=True, autoincrement=False),
        _required("counts", sa.LargeBinary),
        _required("stories", sa.JSON),
    )
    op.create_table(
        "story_changes",
        _required("seq", SERIAL, primary_key=True),
        _required("kind", sa.Text),
        _required("story", sa.Text, index=True),
        _required("other", sa.Text, index=True),
        _required("at", sa.DateTime),
    )
    op.execute(
        "INSERT INTO story_queue (input, outcome) SELECT seq, 0 FROM inputs"
        " WHERE kind = 'article' AND outcome IS NOT NULL ORDER BY seq"
    )


def _empty_search_index() -> None:
    """Words are now spelt differently and names have more beside them, so every record is queued again."""
    op.drop_table("entities")
    for name, *columns in (
        ("entities", _key("name"), _key("outcome", sa.BigInteger), _required("kind")),
        ("quotations", _key("name"), _key("outcome", sa.BigInteger), _key("start", sa.BigInteger), _required("kind")),
        ("names", _key("name"), _key("kind"), _required("written"), _required("articles", sa.BigInteger)),
        ("name_forms", _key("form"), _key("name", index=True), _key("kind"), _key("is_guess", sa.Boolean)),
        ("handles", _key("handle", sa.BigInteger), _key("outcome", sa.BigInteger)),
    ):
        op.create_table(name, *columns, sqlite_with_rowid=False)
    op.create_index("entities_by_outcome", "entities", ["outcome", "kind"])
    if op.get_bind().dialect.name == "sqlite":
        op.execute("INSERT INTO search_words (search_words) VALUES ('delete-all')")
    else:
        op.execute("TRUNCATE search_words")
    op.execute("UPDATE outcomes SET indexed_at = NULL WHERE indexed_at IS NOT NULL")


def _copy_publication_times(connection: sa.Connection) -> None:
    outcomes = sa.table("outcomes", sa.column("seq"), sa.column("published"), sa.column("published_at", sa.DateTime))
    records = sa.table("records", sa.column("outcome"), sa.column("record"))
    dated = (
        sa.select(outcomes.c.seq, records.c.record)
        .join_from(outcomes, records, records.c.outcome == outcomes.c.seq)
        .where(outcomes.c.published.is_not(None))
        .order_by(outcomes.c.seq)
        .limit(PAGE_ROWS)
    )
    after = 0
    while rows := connection.execute(dated.where(outcomes.c.seq > after)).all():
        times = [{"of": row.seq, "published_at": _published_at(row.record)} for row in rows]
        connection.execute(sa.update(outcomes).where(outcomes.c.seq == sa.bindparam("of")), times)
        after = rows[-1].seq


def _published_at(record: str) -> datetime | None:
    moment = in_utc(read_iso(json.loads(record)["article"]["published"]["value"]))
    return moment and moment.replace(tzinfo=None)
