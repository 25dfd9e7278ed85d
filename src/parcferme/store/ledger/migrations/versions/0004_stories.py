"""Stories. Every article's input is queued, so the first command that needs stories groups them."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

SERIAL = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _required(name: str, kind: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, **options)


def upgrade() -> None:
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
