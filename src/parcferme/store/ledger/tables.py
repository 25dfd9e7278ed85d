"""The ledger's tables. Claims, captures, outcomes and records are only ever added to."""

from datetime import UTC, datetime
from hashlib import sha256
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Date,
    DateTime,
    Dialect,
    Double,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    text,
)

from parcferme.formats.text import storable
from parcferme.store.ledger.compressed import CompressedJson

ARTICLE = "article"
WAITING = "waiting"
SUPERSEDED = "superseded"
"""The state of a row that its mended table has replaced. It has no current outcome, and is in no account."""
_KEY_CHARS = 500  # Of up to 4 bytes each; a row of a PostgreSQL index holds 2,704.


class UtcTime(TypeDecorator[datetime]):
    """Stored as naive UTC, because SQLite keeps no zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


class AnyText(TypeDecorator[str]):
    """For text from outside, in a row or in a query: PostgreSQL takes no NUL, and no database a lone surrogate."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and storable(value)


class Key(AnyText):
    """Indexed text from outside. A long value is known by its start and its hash."""

    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        value = value and storable(value)
        if value and len(value) > _KEY_CHARS:
            return value[: _KEY_CHARS - 64] + sha256(value.encode()).hexdigest()
        return value


Serial = BigInteger().with_variant(Integer, "sqlite")  # Only INTEGER counts up by itself in SQLite.
metadata = MetaData()


def _partial_index(name: str, *columns: str, where: str, in_postgresql: str | None = None) -> Index:
    """`create_schema` applies `info`. Naming PostgreSQL's option here would import its dialect for every SQLite run."""
    return Index(name, *columns, sqlite_where=text(where), info={"postgresql_where": text(in_postgresql or where)})


def place_of(url: str) -> str:
    """A short key for an address without its query, so that its spellings are found together."""
    return sha256(url.partition("#")[0].partition("?")[0].encode("utf-8", "surrogatepass")).hexdigest()[:16]


def _place_of_capture(context: Any) -> str | None:
    url = context.get_current_parameters()["details"].get("url")
    return place_of(url) if url else None


inputs = Table(
    "inputs",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("id", AnyText, nullable=False, unique=True),
    Column("kind", Text, nullable=False),  # ARTICLE, or the kind of container
    Column("name", AnyText, nullable=False),
    Column("url", AnyText),
    Column("source", Key, nullable=False),
    Column("container", Text),  # the id of the first that listed it
    Column("fingerprint", Text, nullable=False),
    Column("details", JSON, nullable=False),  # the input's other fields
    Column("admitted_at", UtcTime, nullable=False),
    Column("state", Text, nullable=False),  # WAITING, SUPERSEDED, or the current outcome's status
    Column("outcome", BigInteger),  # the current one
    Column("latest", BigInteger, nullable=False),  # the newest one, or 0
    Column("checked_at", UtcTime),  # when its bytes were last asked for
    Column("claimed_by", Text),
    Column("open_claims", Integer, nullable=False),  # made since the last outcome, and not handed back
    Column("due_at", UtcTime),  # when its feed said that it had changed; null once it has been read again
    Column("tier", Text),  # that made the current outcome; null stands for the default one
    Index("inputs_by_source", "source", "kind", "container"),
    _partial_index("inputs_claimed", "claimed_by", where="claimed_by IS NOT NULL"),
    _partial_index("inputs_waiting", "seq", where="state = 'waiting'"),
    _partial_index("inputs_containers", "checked_at", where="kind != 'article'"),
    _partial_index("inputs_due", "seq", where="due_at IS NOT NULL"),
)

# Which input each row of a table, and each entry of a feed, became.
entries = Table(
    "entries",
    metadata,
    Column("subject", AnyText, primary_key=True),  # the id that its reader gave it
    Column("origin", Text, primary_key=True, index=True),  # the id of the table or feed
    Column("mark", Text, primary_key=True),  # a hash of an entry's guid; for a row, `input` again
    Column("input", Text, nullable=False),  # the input's id
    Column("updated", UtcTime),  # the latest update time that the entry has given
    sqlite_with_rowid=False,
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
    Column("current", Boolean, nullable=False),  # whether its input points at it; it can only turn false
    Column("replayed", Boolean, nullable=False),
    Column("is_article", Boolean, nullable=False),
    # Copied from the record, so that reports never have to read one.
    Column("source", Key, nullable=False),
    Column("raw_bytes", BigInteger, nullable=False),
    Column("text_chars", BigInteger, nullable=False),
    Column("filled_fields", Integer, nullable=False),
    Column("indeterminate_share", Float),  # of the fields of a record that has a sheet
    Column("title", AnyText),
    Column("domain", AnyText),  # its path, or the hint's, as /sport/motorsport/f1/
    Column("language", AnyText),
    Column("published", Date),
    Column("duplicate_of", Text),
    Column("children", JSON(none_as_null=True)),  # a container's counts: admitted, new, repeats, skipped
    Column("indexed_at", UtcTime),  # for search; set once, some time after the commit
    Column("published_at", UtcTime),  # a bare date is its midnight, and a time without a zone is UTC
    Column("reserved", Text),  # the signals, as /noai/search=no/; "/" for none, and null if they were not looked for
    Index("outcomes_by_publication", "published_at"),
    Index("outcomes_by_language", "language", "published_at"),
    _partial_index("outcomes_not_indexed", "seq", where="indexed_at IS NULL"),
    Index("outcomes_by_source", "source", "seq"),
    # Holds every column that coverage and the metrics are counted from.
    Index(
        "outcomes_coverage",
        *("current", "is_article", "source", "status", "stage", "reason"),
        *("decided_at", "duplicate_of", "indeterminate_share", "domain", "text_chars"),
        *("replayed", "raw_bytes", "filled_fields"),
    ),
)

# A container that was read whole has an outcome, but no record.
records = Table(
    "records",
    metadata,
    Column("outcome", Serial, ForeignKey("outcomes.seq"), primary_key=True, autoincrement=False),
    Column("record", CompressedJson, nullable=False),
)

# What search reads. Beside it stands `search_words`, which each database defines in its own way: see the migration.
entities = Table(
    "entities",
    metadata,
    Column("name", AnyText, primary_key=True),  # folded
    Column("outcome", BigInteger, primary_key=True),
    Column("kind", Text, nullable=False),
    Index("entities_by_outcome", "outcome", "kind"),
    sqlite_with_rowid=False,
)
quotations = Table(
    "quotations",
    metadata,
    Column("name", AnyText, primary_key=True),  # the speaker's, folded
    Column("outcome", BigInteger, primary_key=True),
    Column("start", BigInteger, primary_key=True),
    Column("kind", Text, nullable=False),  # the speaker's
    sqlite_with_rowid=False,
)
names = Table(
    "names",
    metadata,
    Column("name", AnyText, primary_key=True),  # folded
    Column("kind", Text, primary_key=True),
    Column("written", AnyText, nullable=False),
    Column("articles", BigInteger, nullable=False),  # replaced outcomes too, so only for ranking
    sqlite_with_rowid=False,
)
# The surnames, acronyms and the like that may stand for each name.
name_forms = Table(
    "name_forms",
    metadata,
    Column("form", AnyText, primary_key=True),
    Column("name", AnyText, primary_key=True, index=True),
    Column("kind", Text, primary_key=True),
    Column("is_guess", Boolean, primary_key=True),  # its initials, whether or not an article uses them
    sqlite_with_rowid=False,
)
# The addresses, paths and ids by which a search finds each outcome.
handles = Table(
    "handles",
    metadata,
    Column("handle", BigInteger, primary_key=True),  # a hash
    Column("outcome", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)
SEARCH_TABLES = (entities, quotations, names, name_forms, handles)
"""Filled from the records, together with `search_words`."""

# The MinHash of each article that is no copy, and the index by which its copies find it.
signatures = Table(
    "signatures",
    metadata,
    Column("input", Serial, ForeignKey("inputs.seq"), primary_key=True, autoincrement=False),
    Column("minhash", LargeBinary, nullable=False),
)
anchors = Table(
    "anchors",
    metadata,
    Column("anchor", Serial, primary_key=True, autoincrement=False),
    Column("input", BigInteger, nullable=False),  # the first original that has this anchor
)

canaries = Table(
    "canaries",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("sent_at", UtcTime, nullable=False),
    Column("passed", Boolean, nullable=False),
    Column("stage", Text),
    Column("summary", AnyText, nullable=False),
)

captures = Table(
    "captures",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("outcome", BigInteger, ForeignKey("outcomes.seq"), nullable=False, index=True),
    Column("page", Integer),  # its place among the captures that the record was made from
    Column("sha256", Text, nullable=False, index=True),
    Column("size", BigInteger, nullable=False),
    Column("details", JSON, nullable=False),
    Column("place", Text, index=True, default=_place_of_capture),  # of its final address
)

# Blobs that retention has removed. A capture after `through` needs its bytes again.
pruned = Table(
    "pruned",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("pruned_at", UtcTime, nullable=False),
    Column("through", BigInteger, nullable=False),
)
# Retention's own notes: blobs to look at, the blobs that inputs' details refer to, and how far it has read.
prune_queue = Table("prune_queue", metadata, Column("sha256", Text, primary_key=True))
input_blobs = Table(
    "input_blobs",
    metadata,
    Column("sha256", Text, primary_key=True),
    Column("input", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)
prune_cursors = Table(
    "prune_cursors",
    metadata,
    Column("name", AnyText, primary_key=True),
    Column("position", BigInteger, nullable=False),
)

hosts = Table(
    "hosts",
    metadata,
    Column("host", Key, primary_key=True),
    Column("last_turn", Double, nullable=False),  # seconds since 1970, by the database's clock
    Column("held_until", Double, nullable=False),
)

facts = Table(
    "facts",
    metadata,
    Column("name", AnyText, primary_key=True),
    Column("value", Text, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", AnyText, primary_key=True),
    Column("machine", Text, nullable=False),
    Column("pid", Integer, nullable=False),
    Column("process_started", Float, nullable=False),
    Column("started_at", UtcTime, nullable=False),
    Column("seen_at", UtcTime, nullable=False),
    Column("ended_at", UtcTime),
)

alerts = Table(
    "alerts",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("open_key", Key, unique=True),  # null once closed; keeps two watches from raising one alert twice
    Column("source", Key, nullable=False),
    Column("since", UtcTime, nullable=False),
    Column("opened_at", UtcTime, nullable=False),
    Column("closed_at", UtcTime),
    Column("symptoms", JSON, nullable=False),
)

notices = Table(
    "notices",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("alert", BigInteger, ForeignKey("alerts.seq"), nullable=False),
    Column("text", AnyText, nullable=False),
    Column("written_at", UtcTime, nullable=False),
    Column("tries", Integer, nullable=False),
    Column("next_try_at", UtcTime, nullable=False),
    Column("error", AnyText),
    Column("delivered_at", UtcTime),
)

llm_replies = Table(
    "llm_replies",
    metadata,
    Column("question", Text, primary_key=True),  # the SHA-256 of the whole request
    Column("reply", AnyText, nullable=False),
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
    Column("batch", BigInteger, nullable=False),  # lets a batch whose reply was lost be sent again
    sqlite_with_rowid=False,
)

# What each output of a watch has been given.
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
    _partial_index("deliveries_changed", "output", "input", where="changed = 1", in_postgresql="changed"),
    sqlite_with_rowid=False,
)

# Where each feed has left a gap.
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

# Batches sent to the server.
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
