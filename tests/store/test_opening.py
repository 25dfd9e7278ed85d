"""What a store needs of its machine, and who may read it."""

import os
import sqlite3
import stat
from pathlib import Path

import pytest

from parcferme.settings.schema import Settings
from parcferme.store.errors import StoreError
from parcferme.store.store import open_store
from parcferme.store.upkeep.copy import copy_store
from tests.support.command import LOOPBACK, start
from tests.support.ledger import capture_of
from tests.support.pages import numbered
from tests.support.servers import PgBouncer


@pytest.fixture
def _no_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def modes(*folders):
    paths = [path for folder in folders for path in (Path(folder), *Path(folder).rglob("*"))]
    return {stat.S_IMODE(path.stat().st_mode) & 0o777 for path in paths}


def filled(page="page", **places):
    store = open_store(Settings(**places), create=True)
    store.blobs.put([capture_of(page)])
    return store


@pytest.mark.usefixtures("_no_umask")
def test_a_new_store_and_its_copy_are_their_owners_alone():
    with filled(store="a") as source, open_store(Settings(store="b", blobs="raw"), create=True) as target:
        assert copy_store(source, target).blobs == 1
        assert {"ledger.sqlite-wal", "ledger.sqlite-shm"} < {path.name for path in Path("a").iterdir()}
        assert modes("a") == modes("b") == modes("raw") == {0o700, 0o600}


@pytest.mark.usefixtures("_no_umask")
def test_a_new_store_in_an_open_folder_keeps_its_files_private():
    for name in ("a", "raw"):
        Path(name).mkdir(0o755)
    with filled(store="a", blobs="raw"):
        assert modes(*Path("a").iterdir(), *Path("raw").iterdir()) == {0o700, 0o600}


@pytest.mark.usefixtures("_no_umask")
def test_an_existing_store_stays_as_readable_as_it_was():
    with filled(store="a"):
        pass
    for path in (Path("a"), *Path("a").rglob("*")):
        path.chmod(0o755 if path.is_dir() else 0o644)
    with filled("another page", store="a"):
        assert modes("a") == {0o755, 0o644}


@pytest.mark.usefixtures("_no_umask")
def test_a_blobs_folder_that_was_made_for_a_group_is_shared_with_it():
    Path("raw").mkdir()
    Path("raw").chmod(0o2770)
    with filled(store="a", blobs="raw"):
        assert modes("raw") == {0o770, 0o660}


def test_an_old_sqlite_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.34.1")
    with pytest.raises(StoreError, match=r"needs SQLite 3\.35 .* has 3\.34\.1"):
        open_store(Settings(store="a"), create=True)


def test_two_runs_finish_through_pgbouncer(postgres, site):
    links = [site.serve(f"/{number}", numbered(number)) for number in range(120)]
    with PgBouncer(postgres) as pooler:
        flags = ("--store", pooler.new_database(), "--blobs", "raw", "--workers", 1, *LOOPBACK)
        runs = [start("run", *links[half::2], "-o", f"{half}.jsonl", *flags) for half in (0, 1)]
        for run in runs:
            _, said = run.communicate(timeout=180)
            assert (run.returncode, "60 admitted = 60 OK" in said) == (0, True), said
