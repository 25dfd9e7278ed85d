"""Rows and entries that share a link, changed stories, tiers, deliveries and batches."""

from hashlib import sha256

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
PAGE_ROWS = 1000


def upgrade() -> None:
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
    )
    subjects: dict[str, str] = {}
    after = 0
    while rows := connection.execute(articles.where(inputs.c.seq > after).order_by("seq").limit(PAGE_ROWS)).all():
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
