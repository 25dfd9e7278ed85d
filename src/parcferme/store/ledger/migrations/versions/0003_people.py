"""Publication times, and the names, speakers and addresses of each article."""

import json
from datetime import datetime
from typing import Any

import sqlalchemy as sa
from alembic import op

from parcferme.formats.times import in_utc, read_iso

revision = "0003"
down_revision = "0002"

PAGE_ROWS = 200


def upgrade() -> None:
    op.add_column("outcomes", sa.Column("published_at", sa.DateTime()))
    _copy_publication_times(op.get_bind())
    op.create_index("outcomes_by_publication", "outcomes", ["published_at"])
    op.create_index("outcomes_by_language", "outcomes", ["language", "published_at"])
    _empty_search_index()


def _key(name: str, kind: Any = sa.Text, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, primary_key=True, **options)


def _required(name: str, kind: Any = sa.Text) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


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
