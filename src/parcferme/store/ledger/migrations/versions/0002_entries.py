"""Rows and entries that share a link, changed stories, tiers, deliveries and batches."""

from hashlib import sha256
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
PAGE_ROWS = 1000


def upgrade() -> None:
    _add_entries()
    _add_deliveries()
    _add_batches()


def _required(name: str, kind: Any, *constraints: sa.ForeignKey, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *constraints, nullable=False, **options)


def _add_deliveries() -> None:
    op.create_table(
        "outputs",
        _required("id", sa.Text, primary_key=True),
        _required("sources", sa.Text),
        _required("opened_at", sa.DateTime),
        _required("starts_after", sa.BigInteger),
        _required("read_to", sa.BigInteger),
        sa.Column("unconfirmed", sa.JSON),
        sa.Column("writer", sa.Text),
        sa.Column("machine", sa.Text),
        sa.Column("pid", sa.Integer),
        sa.Column("process_started", sa.Float),
        sa.Column("seen_at", sa.DateTime),
    )
    changed: dict[str, Any] = {"sqlite_where": sa.text("changed = 1"), "postgresql_where": sa.text("changed")}
    op.create_table(
        "deliveries",
        _required("input", sa.BigInteger, primary_key=True),
        _required("output", sa.Text, primary_key=True),
        _required("written", sa.BigInteger),
        _required("changed", sa.Boolean),
        sa.Index("deliveries_changed", "output", "input", **changed),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "feed_gaps",
        _required("input", sa.BigInteger, primary_key=True, autoincrement=False),
        _required("compared_to", sa.BigInteger),
        _required("listing", sa.JSON),
        sa.Column("missed_from", sa.DateTime),
        sa.Column("missed_until", sa.DateTime),
    )


def _add_batches() -> None:
    op.create_table(
        "batches",
        _required("seq", SERIAL, primary_key=True),
        _required("id", sa.Text, unique=True),
        _required("name", sa.Text),
        _required("submitted", sa.Integer),
        _required("submitted_at", sa.DateTime),
        sa.Column("finished_at", sa.DateTime),
        _required("passed_over", sa.JSON),
    )
    op.create_table(
        "batch_parts",
        _required("batch", sa.Text, sa.ForeignKey("batches.id"), primary_key=True),
        _required("position", sa.Integer, primary_key=True),
        _required("kind", sa.Text),
        _required("name", sa.Text),
        _required("body", sa.LargeBinary),
    )
    op.create_table(
        "batch_inputs",
        _required("batch", sa.Text, sa.ForeignKey("batches.id"), primary_key=True),
        _required("input", sa.BigInteger, sa.ForeignKey("inputs.seq"), primary_key=True, index=True),
        sa.Column("retry_of", sa.BigInteger),
        sqlite_with_rowid=False,
    )


def _add_entries() -> None:
    op.add_column("inputs", sa.Column("due_at", sa.DateTime()))
    op.add_column("inputs", sa.Column("tier", sa.Text()))
    is_due = sa.text("due_at IS NOT NULL")
    op.create_index("inputs_due", "inputs", ["seq"], sqlite_where=is_due, postgresql_where=is_due)
    op.execute(
        sa.text(
            "UPDATE inputs SET tier = 'llm' WHERE EXISTS"
            " (SELECT 1 FROM records WHERE records.outcome = inputs.outcome AND record LIKE :step)"
        ).bindparams(step='%{"step":"llm","outcome":"ok"%')
    )
    entries = op.create_table(
        "entries",
        sa.Column("subject", sa.Text(), primary_key=True),
        sa.Column("origin", sa.Text(), primary_key=True, index=True),
        sa.Column("mark", sa.Text(), primary_key=True),
        sa.Column("input", sa.Text(), nullable=False),
        sa.Column("updated", sa.DateTime()),
        sqlite_with_rowid=False,
    )
    _note_rows(op.get_bind(), entries)


def _note_rows(connection: sa.Connection, entries: sa.Table) -> None:
    """Says which table each stored row came from, so that mending it later replaces it."""
    columns = (*map(sa.column, ("seq", "id", "kind", "name", "url", "container")), sa.column("details", sa.JSON))
    inputs = sa.table("inputs", *columns)
    parent = inputs.alias("parent")
    is_file = parent.c.kind.in_(("list", "jsonl", "json", "table", "xlsx")) & (parent.c.name != "-")
    articles = (
        sa.select(inputs, is_file.label("in_file"))
        .outerjoin(parent, parent.c.id == inputs.c.container)
        .where(inputs.c.kind == "article")
        .order_by(inputs.c.seq)
        .limit(PAGE_ROWS)
    )
    subjects: dict[str, str] = {}
    after = 0
    while rows := connection.execute(articles.where(inputs.c.seq > after)).all():
        noted = []
        for row in rows:
            details = row.details
            if "listed" in details or not (
                details.keys() & {"extra", "title"} or ("problem" in details and row.in_file)
            ):
                continue
            origin = row.container if row.in_file else _digest(row.container or "", *sorted(details.get("extra", ())))
            # Later rows of a file with the same link had ids of their own. The first had the link's.
            is_link = row.url and "capture" not in details
            subject = subjects.setdefault(_digest(origin, row.name, row.url), row.id) if is_link else row.id
            noted.append({"subject": subject, "origin": origin, "mark": row.id, "input": row.id})
        if noted:
            connection.execute(sa.insert(entries), noted)
        after = rows[-1].seq


def _digest(*parts: str) -> str:
    return sha256("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()[:24]
