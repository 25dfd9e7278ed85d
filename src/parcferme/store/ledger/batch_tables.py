"""The ledger's tables for batches sent to the server."""

from sqlalchemy import JSON, BigInteger, Column, ForeignKey, Integer, LargeBinary, Table, Text

from parcferme.store.ledger.tables import AnyText, Serial, UtcTime, metadata

batches = Table(
    "batches",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", AnyText, nullable=False, unique=True),
    Column("name", AnyText, nullable=False),
    Column("submitted", Integer, nullable=False),
    Column("submitted_at", UtcTime, nullable=False),
    Column("finished_at", UtcTime),  # null while there is work left, which a server takes up when it starts
    Column("passed_over", JSON, nullable=False),  # repeats and skips, which are not inputs of their own
)

# What was handed in, kept until the batch has finished so that it can be read again after a restart.
batch_parts = Table(
    "batch_parts",
    metadata,
    Column("batch", AnyText, ForeignKey("batches.id"), primary_key=True),
    Column("position", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("name", AnyText, nullable=False),
    Column("body", LargeBinary, nullable=False),
)

batch_inputs = Table(
    "batch_inputs",
    metadata,
    Column("batch", AnyText, ForeignKey("batches.id"), primary_key=True),
    Column("input", BigInteger, ForeignKey("inputs.seq"), primary_key=True, index=True),
    Column("retry_of", BigInteger),  # the input's newest outcome when the batch was asked to retry it
    sqlite_with_rowid=False,
)
