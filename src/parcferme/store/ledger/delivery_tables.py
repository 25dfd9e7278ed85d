"""The ledger's tables for a watch: what each output has been given, and where each feed has left a gap."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Float, Index, Integer, Table, Text, text

from parcferme.store.ledger.tables import UtcTime, metadata

outputs = Table(
    "outputs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("sources", Text, nullable=False),  # a hash of those that it was last opened with
    Column("opened_at", UtcTime, nullable=False),
    Column("starts_after", BigInteger, nullable=False),  # outcomes up to this one are older than the output
    Column("read_to", BigInteger, nullable=False),  # outcomes up to this one have set `deliveries.changed`
    Column("unconfirmed", JSON(none_as_null=True)),  # a write that was begun, and may have reached the file
    # Whose turn it is to write.
    Column("writer", Text),
    Column("machine", Text),
    Column("pid", Integer),
    Column("process_started", Float),
    Column("seen_at", UtcTime),
)

# The inputs that each output follows.
deliveries = Table(
    "deliveries",
    metadata,
    Column("input", BigInteger, primary_key=True),
    Column("output", Text, primary_key=True),
    Column("written", BigInteger, nullable=False),  # only a later outcome than this one is owed
    Column("changed", Boolean, nullable=False),  # there may be such an outcome
    Index("deliveries_changed", "output", "input", sqlite_where=text("changed = 1"), postgresql_where=text("changed")),
    sqlite_with_rowid=False,
)

feed_gaps = Table(
    "feed_gaps",
    metadata,
    Column("input", BigInteger, primary_key=True, autoincrement=False),
    Column("compared_to", BigInteger, nullable=False),  # the outcome of the last poll that was looked at
    Column("listing", JSON, nullable=False),  # the entries of the last reply that had any
    # The two polls around the latest gap.
    Column("missed_from", UtcTime),
    Column("missed_until", UtcTime),
)
