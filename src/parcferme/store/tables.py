"""The ledger's tables. Claims, captures and outcomes are only ever added to."""

from datetime import UTC, datetime

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Date,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    text,
)

ARTICLE = "article"
WAITING = "waiting"


class UtcTime(TypeDecorator[datetime]):
    """Stored as naive UTC, because SQLite keeps no zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


Serial = BigInteger().with_variant(Integer, "sqlite")  # Only INTEGER counts up by itself in SQLite.
metadata = MetaData()

inputs = Table(
    "inputs",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("kind", Text, nullable=False),  # ARTICLE, or the kind of container
    Column("name", Text, nullable=False),
    Column("url", Text),
    Column("container", Text),
    Column("fingerprint", Text, nullable=False),
    Column("details", JSON, nullable=False),  # what else it takes to work on the input
    Column("admitted_at", UtcTime, nullable=False),
    Column("state", Text, nullable=False),  # WAITING, or the current outcome's status
    Column("outcome", BigInteger),  # the current one
    Column("claimed_by", Text),
    Column("open_claims", Integer, nullable=False),  # made since the last outcome, and not handed back
    Index("inputs_claimed", "claimed_by", sqlite_where=text("claimed_by IS NOT NULL")),
)

claims = Table(
    "claims",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("input", BigInteger, ForeignKey("inputs.seq"), nullable=False, index=True),
    Column("run", Text, nullable=False),
    Column("claimed_at", UtcTime, nullable=False),
)

outcomes = Table(
    "outcomes",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("input", BigInteger, ForeignKey("inputs.seq"), nullable=False, index=True),
    Column("run", Text, nullable=False),
    Column("decided_at", UtcTime, nullable=False),
    Column("status", Text, nullable=False),
    Column("stage", Text),
    Column("reason", Text),
    Column("children", JSON(none_as_null=True)),  # a container's counts
    Column("record", Text),  # JSON; null for a container that was read whole
)

captures = Table(
    "captures",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("outcome", BigInteger, ForeignKey("outcomes.seq"), nullable=False, index=True),
    Column("page", Integer),  # its place among the captures that the record was made from
    Column("sha256", Text, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("details", JSON, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("machine", Text, nullable=False),
    Column("pid", Integer, nullable=False),
    Column("process_started", Float, nullable=False),
    Column("started_at", UtcTime, nullable=False),
    Column("seen_at", UtcTime, nullable=False),
    Column("ended_at", UtcTime),
)

llm_replies = Table(
    "llm_replies",
    metadata,
    Column("question", Text, primary_key=True),  # the SHA-256 of the whole request
    Column("reply", Text, nullable=False),
    Column("received_at", UtcTime, nullable=False),
)

llm_spending = Table(
    "llm_spending",
    metadata,
    Column("day", Date, primary_key=True),
    Column("tokens", BigInteger, nullable=False),
)

# Which inputs a run has met, so that it knows a repeat without holding every id in memory. Emptied when it ends.
run_inputs = Table(
    "run_inputs",
    metadata,
    Column("run", Text, primary_key=True),
    Column("input", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)
