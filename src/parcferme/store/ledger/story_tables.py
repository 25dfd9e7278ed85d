"""The tables of stories. All are derived from the current records."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Index, Integer, LargeBinary, Table, Text

from parcferme.store.ledger.tables import AnyText, Serial, UtcTime, metadata

# Inputs whose current outcome has changed since they were grouped. A row is added in the change's own transaction.
story_queue = Table(
    "story_queue",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("input", BigInteger, nullable=False, index=True),
    Column("outcome", BigInteger),  # that `profile` describes; 0 in the rows that the migration added
    Column("profile", LargeBinary),  # null if it has to be made from the stored record
)

# A story that was merged away, or has lost its last article, keeps its row, so that its id is never given to another.
stories = Table(
    "stories",
    metadata,
    Column("id", AnyText, primary_key=True),
    Column("merged_into", AnyText, index=True),  # always a story that was not itself merged away
    Column("title", AnyText),
    Column("first", UtcTime),
    Column("last", UtcTime),
    Column("independent_sources", Integer, nullable=False),
    Column("articles", Integer, nullable=False),
    Column("sample", JSON, nullable=False),  # the inputs that new articles are compared with
    Column("counted", JSON, nullable=False),  # what `independent_sources` was counted from
    Index("stories_by_sources", "independent_sources", "articles", "last", "id"),
    Index("stories_by_time", "last", "id", "articles"),
    sqlite_with_rowid=False,
)

# Every grouped article, and every failed input that has a title.
story_members = Table(
    "story_members",
    metadata,
    Column("input", Serial, primary_key=True, autoincrement=False),
    Column("story", AnyText),  # null for a failed input that fits none
    Column("is_lost", Boolean, nullable=False),
    Column("at", UtcTime, nullable=False),
    Column("lost_title", AnyText),
    Column("profile", LargeBinary, nullable=False),
    Index("story_members_by_story", "story", "is_lost", "at", "input"),
)

# The index of candidates: the last few inputs that had each key in each period.
story_keys = Table(
    "story_keys",
    metadata,
    Column("key", Serial, primary_key=True, autoincrement=False),
    Column("inputs", LargeBinary, nullable=False),
)

# One row: how many recent stories began with each term.
story_terms = Table(
    "story_terms",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("counts", LargeBinary, nullable=False),
    Column("stories", JSON, nullable=False),
)

story_changes = Table(
    "story_changes",
    metadata,
    Column("seq", Serial, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("story", Text, nullable=False, index=True),
    Column("other", Text, nullable=False, index=True),
    Column("at", UtcTime, nullable=False),
)
