"""The connection to the ledger, in SQLite or PostgreSQL: transactions, and bringing its schema up to date."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, Insert, Table, create_engine, event, inspect, make_url, text
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, OperationalError, ProgrammingError

from parcferme.store.errors import NoStore, StoreError, StoreUnavailable

REVISIONS = ("0001",)
"""Every schema revision that this version knows, oldest first."""
_LOCK_WAIT_SECONDS = 60
_MIGRATION_LOCK = 0x70617263  # Any number that all our processes agree on.
# Lost connections, deadlocks, too many connections, a server going down or coming up, a primary turned standby.
_PASSING_SQLSTATES = ("08", "40", "53300", "57P0", "25006")
_NO_PRIVILEGE = "42501"
_AS_JSON = partial(json.dumps, separators=(",", ":"))


class Database:
    def __init__(self, place: Path | str, name: str, *, create: bool) -> None:
        """`place` is SQLite's file or PostgreSQL's address; messages show `name`, which has no password."""
        self._name = name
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
        # Taking the lock first: SQLite refuses, without waiting, a reader that turns into a writer.
        with self._transaction("BEGIN IMMEDIATE", None) as connection:
            yield connection

    def insert_new(self, table: Table) -> Insert:
        """An insert that leaves alone the rows whose key is already there."""
        if self.is_sqlite:
            return sqlite.insert(table).on_conflict_do_nothing()
        from sqlalchemy.dialects import postgresql

        return postgresql.insert(table).on_conflict_do_nothing()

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
        except DBAPIError as error:
            state = getattr(error.orig, "sqlstate", None)
            if isinstance(error, IntegrityError | ProgrammingError) and state != _NO_PRIVILEGE:
                raise  # Our bug, not the store's state.
            cause = str(error.orig).strip().partition("\n")[0].rstrip(".")
            if self.is_sqlite:
                passing = "locked" in cause
            else:
                passing = state.startswith(_PASSING_SQLSTATES) if state else isinstance(error, OperationalError)
            kind = StoreUnavailable if passing else StoreError
            raise kind(f"The ledger {self._name} cannot be used: {cause}.") from error

    def _upgrade(self, create: bool) -> None:
        with self.reading() as connection:
            revision = _revision(connection)
        if revision == REVISIONS[-1]:
            return
        if revision is None and not create:
            raise NoStore(f"There is no store in {self._name}. Make one with `parcferme run`.")
        if revision is not None and revision not in REVISIONS:
            raise StoreError(
                f"The ledger {self._name} has schema {revision}, written by a newer parcferme or by another program;"
                f" this version knows up to {REVISIONS[-1]}. Upgrade parcferme."
            )
        from alembic import command, config

        setup = config.Config()
        setup.set_main_option("script_location", "parcferme.store:migrations")
        with self.writing() as connection:
            if not self.is_sqlite:
                connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
            setup.attributes["connection"] = connection
            command.upgrade(setup, "head")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def _sqlite_engine(path: Path) -> Engine:
    address = URL.create("sqlite", database=str(path))
    engine = create_engine(
        address, connect_args={"timeout": _LOCK_WAIT_SECONDS}, json_serializer=_AS_JSON, max_overflow=-1
    )
    event.listen(engine, "connect", _prepare_sqlite)
    return engine


def _prepare_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None  # We say BEGIN ourselves.
    connection.execute("PRAGMA journal_mode=WAL")
    # A power cut can lose the last commits but never part of one; those inputs are simply waiting again.
    connection.execute("PRAGMA synchronous=NORMAL")
    connection.execute("PRAGMA foreign_keys=ON")


def _postgresql_engine(address: str, name: str) -> Engine:
    try:
        url = make_url(address).set(drivername="postgresql+psycopg")
    except (ArgumentError, ValueError):
        raise StoreError(f"{name} is not a PostgreSQL address like postgresql://user@host/database.") from None
    # Without keep-alives, a connection to a machine that has vanished would wait for hours.
    defaults = {"connect_timeout": 10, "keepalives_idle": 20, "keepalives_interval": 5, "client_encoding": "utf8"}
    options = {key: value for key, value in defaults.items() if key not in url.query}
    try:
        return create_engine(url, connect_args=options, json_serializer=_AS_JSON, pool_pre_ping=True, max_overflow=40)
    except ImportError as error:
        raise StoreError('A PostgreSQL store needs the cluster extra: pip install ".[cluster]"') from error
