"""The connection to the ledger: transactions, and bringing its schema up to date."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Insert, Table, create_engine, event, inspect, text
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import DBAPIError, IntegrityError, ProgrammingError

from parcferme.store.errors import StoreError

REVISIONS = ("0001",)
"""Every schema revision that this version knows, oldest first."""
_LOCK_WAIT_SECONDS = 60


class Database:
    def __init__(self, path: Path) -> None:
        self._name = str(path)
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)),
            connect_args={"timeout": _LOCK_WAIT_SECONDS},
            json_serializer=partial(json.dumps, separators=(",", ":")),
        )
        event.listen(self._engine, "connect", _prepare_sqlite)
        self._upgrade()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent view of the ledger."""
        with self._transaction("BEGIN") as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        # Taking the lock first: SQLite refuses, without waiting, a reader that turns into a writer.
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield connection

    def insert_new(self, table: Table) -> Insert:
        """An insert that leaves alone the rows whose key is already there."""
        return sqlite.insert(table).on_conflict_do_nothing()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except (IntegrityError, ProgrammingError):
            raise  # Our bug, not the store's state.
        except DBAPIError as error:
            raise StoreError(f"The ledger {self._name} cannot be used: {error.orig}.") from error

    def _upgrade(self) -> None:
        with self.reading() as connection:
            revision = _revision(connection)
        if revision == REVISIONS[-1]:
            return
        if revision is not None and revision not in REVISIONS:
            raise StoreError(
                f"The ledger {self._name} has schema {revision}, written by a newer parcferme; this one knows"
                f" up to {REVISIONS[-1]}. Upgrade parcferme."
            )
        from alembic import command, config

        setup = config.Config()
        setup.set_main_option("script_location", "parcferme.store:migrations")
        with self.writing() as connection:
            setup.attributes["connection"] = connection
            command.upgrade(setup, "head")


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision


def _prepare_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None  # We say BEGIN ourselves.
    connection.execute("PRAGMA journal_mode=WAL")
    # A power cut can lose the last commits but never part of one; those inputs are simply waiting again.
    connection.execute("PRAGMA synchronous=NORMAL")
    connection.execute("PRAGMA foreign_keys=ON")
