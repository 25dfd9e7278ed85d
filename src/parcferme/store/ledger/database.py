"""The connection to the ledger, in SQLite or PostgreSQL: transactions, and bringing its schema up to date."""

import json
import os
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlalchemy import (
    ARRAY,
    URL,
    ColumnElement,
    Connection,
    Engine,
    Executable,
    Insert,
    NullPool,
    Row,
    Table,
    any_,
    create_engine,
    event,
    func,
    inspect,
    literal,
    make_url,
    select,
    text,
)
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, OperationalError, ProgrammingError

from parcferme.settings.extras import needs_extra
from parcferme.settings.loading import SettingsError
from parcferme.store.errors import NoStore, StoreError, StoreUnavailable
from parcferme.store.ledger.schema import create_schema, migrate

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

REVISIONS = ("0001", "0002", "0003")
"""Every schema revision that this version knows, oldest first."""
_OLDEST_SQLITE = (3, 35)  # The first with RETURNING.
_LOCK_WAIT_SECONDS = 60
_MIGRATION_LOCK = 0x70617263  # Any number that all our processes agree on.
# Lost connections, deadlocks, too many connections, a server going down or coming up, a primary turned standby.
_PASSING_SQLSTATES = ("08", "40", "53300", "57P0", "25006")
_NO_PRIVILEGE = "42501"
# A refused connection comes with no SQLSTATE. Waiting fixes none of these.
_REFUSED = re.compile(
    "authentication failed|no password supplied|does not exist|pg_hba|permission denied for|not permitted|invalid "
)
_WRITERS = text(
    "SELECT virtualtransaction FROM pg_locks WHERE relation = to_regclass(:name) AND mode = 'RowExclusiveLock'"
    " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)
_AS_JSON = partial(json.dumps, separators=(",", ":"))


class Database:
    def __init__(self, place: Path | str, name: str, *, create: bool) -> None:
        """`place` is SQLite's file or PostgreSQL's address; messages show `name`, which has no password."""
        self.name = name
        self.is_sqlite = isinstance(place, Path)
        self._engine = _sqlite_engine(place) if isinstance(place, Path) else _postgresql_engine(place, name)
        try:
            self._upgrade(create)
        except StoreError:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view of the ledger."""
        with self._transaction("BEGIN", "REPEATABLE READ") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        # Take the lock first: SQLite fails at once if a read transaction tries to write while locked.
        with self._transaction("BEGIN IMMEDIATE", None) as connection:
            yield connection

    def rows(self, query: Executable) -> Sequence[Row[*tuple[Any, ...]]]:
        """Like the next four, it runs one statement in a transaction of its own."""
        with self.reading() as connection:
            return connection.execute(query).all()

    def scalars(self, query: Executable) -> list[Any]:
        return [row[0] for row in self.rows(query)]

    def scalar(self, query: Executable) -> Any | None:
        return next(iter(self.scalars(query)), None)

    def count(self, query: Executable) -> int:
        return self.scalar(query) or 0

    def write(self, statement: Executable, values: dict[str, Any] | list[dict[str, Any]] | None = None) -> int:
        """Return how many rows were changed."""
        with self.writing() as connection:
            return connection.execute(statement, values).rowcount

    def insert_new(self, table: Table) -> Insert:
        """An insert that leaves alone the rows whose key is already there."""
        return _insert_new(table, self.is_sqlite)

    def upsert(self, table: Table) -> Insert:
        """An insert that replaces the rows whose key is already there."""
        return _upsert(table, self.is_sqlite)

    def execute_plainly(self, connection: Connection, statement: Insert, rows: list[dict[str, Any]]) -> None:
        """For many whole rows of numbers and bytes. SQLAlchemy's work on such a row costs more than SQLite's."""
        compiled = statement.compile(connection)
        in_order = itemgetter(*compiled.positiontup) if compiled.positiontup else None
        connection.exec_driver_sql(str(compiled), list(map(in_order, rows)) if in_order else rows)

    def among(self, column: ColumnElement[Any], values: Iterable[int] | Iterable[str]) -> ColumnElement[bool]:
        """`IN`, with one parameter for all the values: thousands of separate ones cost more to bind than to look up."""
        listed = sorted(values)
        if self.is_sqlite:
            return column.in_(select(func.json_each(_AS_JSON(listed)).table_valued("value")))
        return column == any_(literal(listed, ARRAY(column.type)))

    def settled_seq(self, table: Table) -> int:
        """The newest row's number, once no row before it can still appear: PostgreSQL commits them in any order."""
        with self.reading() as connection:
            newest: int = connection.scalar(select(func.max(table.c.seq))) or 0
            if self.is_sqlite:
                return newest
            writers = set(connection.scalars(_WRITERS, {"name": table.name}))
            give_up_at = time.monotonic() + _LOCK_WAIT_SECONDS
            while writers:
                if time.monotonic() > give_up_at:
                    raise StoreUnavailable(f"The ledger {self.name} has had a write open for {_LOCK_WAIT_SECONDS} s.")
                time.sleep(0.02)
                writers.intersection_update(connection.scalars(_WRITERS, {"name": table.name}))
        return newest

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, sqlite_begin: str, postgresql_isolation: str | None) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                if postgresql_isolation and not self.is_sqlite:
                    connection.execution_options(isolation_level=postgresql_isolation)
                with connection.begin():
                    if self.is_sqlite:
                        connection.exec_driver_sql(sqlite_begin)
                    yield connection
                if (unlocked := connection.info.get("unlocked")) and unlocked[1] != unlocked[0].stat().st_mtime_ns:
                    raise StoreUnavailable(f"The read-only ledger {self.name} changed while it was read. Try again.")
        except DBAPIError as error:
            state = getattr(error.orig, "sqlstate", None)
            if isinstance(error, IntegrityError | ProgrammingError) and state != _NO_PRIVILEGE:
                raise  # Our bug, not the store's state.
            cause = str(error.orig).strip().partition("\n")[0].rstrip(".")
            if self.is_sqlite:
                passing = "locked" in cause
                if cause == "disk I/O error":
                    cause += ". The disk may be full, or a quota reached"
            elif state:
                passing = state.startswith(_PASSING_SQLSTATES)
            else:
                passing = isinstance(error, OperationalError) and not _REFUSED.search(cause)
            kind = StoreUnavailable if passing else StoreError
            raise kind(f"The ledger {self.name} cannot be used: {cause}.") from error

    def _upgrade(self, create: bool) -> None:
        with self.reading() as connection:
            revision = _revision(connection)
        if revision == REVISIONS[-1]:
            return
        if revision is None and not create:
            raise NoStore(f"There is no store in {self.name}. Make one with `parcferme run`.")
        if revision is not None and revision not in REVISIONS:
            raise StoreError(
                f"The ledger {self.name} has schema {revision}, written by a newer parcferme or by another program;"
                f" this version knows up to {REVISIONS[-1]}. Upgrade parcferme."
            )
        with self.writing() as connection:
            if not self.is_sqlite:
                connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
            if _revision(connection) is None:  # Asked again: another process may have got here first.
                create_schema(connection, REVISIONS[-1])
            else:
                migrate(connection)


@cache  # Building a statement costs more than running it for one row.
def _insert_new(table: Table, is_sqlite: bool) -> Insert:
    return _insert(table, is_sqlite).on_conflict_do_nothing()


@cache
def _upsert(table: Table, is_sqlite: bool) -> Insert:
    statement = _insert(table, is_sqlite)
    others = {column.name: statement.excluded[column.name] for column in table.c if not column.primary_key}
    return statement.on_conflict_do_update(index_elements=list(table.primary_key), set_=others)


def _insert(table: Table, is_sqlite: bool) -> "sqlite.Insert | postgresql.Insert":
    if is_sqlite:
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def _revision(connection: Connection) -> Any | None:
    has_version = inspect(connection).has_table("alembic_version")
    return connection.scalar(text("SELECT version_num FROM alembic_version")) if has_version else None


def _sqlite_engine(path: Path) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise StoreError(
            f"A local store needs SQLite {'.'.join(map(str, _OLDEST_SQLITE))} or later, and this Python has"
            f" {sqlite3.sqlite_version}. Use a Python from uv or conda-forge, which bring their own, or PostgreSQL."
        )
    try:
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)  # It keeps whole addresses. SQLite gives its -wal and -shm the same mode.
    except OSError as error:
        raise StoreError(f"The ledger {path} cannot be made: {error.strerror}.") from error
    address = URL.create("sqlite", database=str(path))
    if path.exists() and not (os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)):
        engine = create_engine(address, poolclass=NullPool)
        event.listen(engine, "do_connect", partial(_connect_read_only, path))
        return engine
    engine = create_engine(
        address, connect_args={"timeout": _LOCK_WAIT_SECONDS}, json_serializer=_AS_JSON, max_overflow=-1
    )
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _connect_read_only(path: Path, dialect: Any, record: Any, *_: object) -> Any:
    """SQLite cannot lock a read-only ledger that has no WAL file, so we check its mtime after each read."""
    options = "mode=ro"
    if not path.with_name(f"{path.name}-wal").exists():
        options += "&immutable=1"
        record.info["unlocked"] = (path, path.stat().st_mtime_ns)
    return dialect.connect(f"{path.as_uri()}?{options}", uri=True, isolation_level=None, check_same_thread=False)


def _prepare_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None  # We say BEGIN ourselves.
    connection.execute("PRAGMA journal_mode=WAL")
    # A power cut can lose the last commits but never part of one; those inputs are simply waiting again.
    connection.execute("PRAGMA synchronous=NORMAL")
    connection.execute("PRAGMA foreign_keys=ON")
    # Indexes of hashes are written all over, so one batch can touch more pages than the defaults allow for.
    connection.execute("PRAGMA cache_size=-16384")  # In KiB.
    connection.execute("PRAGMA wal_autocheckpoint=16384")  # In pages of 4 KiB.


def _postgresql_engine(address: str, name: str) -> Engine:
    try:
        url = make_url(address).set(drivername="postgresql+psycopg")
    except (ArgumentError, ValueError):
        raise StoreError(f"{name} is not a PostgreSQL address like postgresql://user@host/database.") from None
    if "@" in f"{url.host}{url.database}":  # The driver would quote the rest of the password as a host.
        raise StoreError(f"The password in the address of {name} must be percent-encoded: %40 for @.")
    # Without keep-alives, a connection to a machine that has vanished would wait for hours.
    defaults = {"connect_timeout": 10, "keepalives_idle": 20, "keepalives_interval": 5, "client_encoding": "utf8"}
    options: dict[str, object] = {key: value for key, value in defaults.items() if key not in url.query}
    # A prepared statement belongs to one server connection, and PgBouncer may give each transaction another.
    options["prepare_threshold"] = None
    try:
        return create_engine(url, connect_args=options, json_serializer=_AS_JSON, pool_pre_ping=True, max_overflow=40)
    except ImportError as error:
        raise SettingsError(needs_extra("A PostgreSQL store", "cluster")) from error
