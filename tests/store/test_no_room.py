"""A store that cannot be written is our fault, and never an article's."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from parcferme.settings.schema import Settings
from parcferme.store.errors import StoreUnavailable
from parcferme.store.store import open_store
from parcferme.store.upkeep.verify import verify
from tests.support.command import COMMAND, Ran, parcferme
from tests.support.ledger import Ledger
from tests.support.pages import article, numbered

ROWS = 60
# Root ignores permissions unless it gives that up.
AS_A_USER = ("setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override") if os.geteuid() == 0 else ()
SMALL_FILES = (
    "import os, resource, sys; resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000));"
    " os.execv(sys.argv[1], sys.argv[1:])"
)


def limited(prefix, *arguments):
    done = subprocess.run([*prefix, *COMMAND, *arguments], capture_output=True, text=True, timeout=180, check=False)
    return Ran(done.returncode, done.stdout, done.stderr)


@contextmanager
def read_only(folder):
    modes = {path: path.stat().st_mode for path in (folder, *folder.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    yield
    for path, mode in modes.items():
        path.chmod(mode)


@pytest.fixture(autouse=True)
def _a_store_and_rows():
    Path("rows.jsonl").write_text("\n".join(json.dumps({"id": n, "html": numbered(n)}) for n in range(ROWS)))
    ledger = Ledger()
    with ledger.store:
        ledger.add("https://a.example/1", article())


def assert_stopped_and_resumes(stopped, words):
    assert (stopped.code, words in stopped.err, "Traceback" in stopped.err) == (1, True, False), stopped.err
    with open_store(Settings()) as store:
        before = verify(store)
        assert (before.faults, before.articles.failed, before.containers.failed) == ((), 0, 0)
        assert before.articles.ok <= ROWS
        resumed = parcferme("run", "rows.jsonl", "--workers", 1)
        after = verify(store)
    assert (resumed.code, len(resumed.records), after.faults, after.articles.ok) == (0, ROWS, (), ROWS + 1)


def test_a_full_disk_stops_the_run_and_it_resumes_whole():
    stopped = limited((sys.executable, "-c", SMALL_FILES), "run", "rows.jsonl", "--workers", "1")
    assert_stopped_and_resumes(stopped, "disk may be full")


@pytest.mark.parametrize(("part", "words"), [(".", "readonly"), ("blobs", "Raw bytes cannot be written")])
def test_a_read_only_store_stops_the_run_and_it_resumes_whole(part, words):
    with read_only(Path("parcferme-store", part)):
        stopped = limited(AS_A_USER, "run", "rows.jsonl", "--workers", "1")
    assert_stopped_and_resumes(stopped, words)


def test_a_read_only_store_can_be_read_and_copied():
    with read_only(Path("parcferme-store")):
        for command in (("show", "https://a.example/1"), ("status",), ("export",), ("copy", "--to", "backup")):
            ran = limited(AS_A_USER, *command)
            assert (ran.code, bool(ran.out)) == (0, True), ran.err


def test_a_reader_without_locks_notices_a_writer(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(os, "access", lambda *_: False)
        store = open_store(Settings())
    with store:
        with pytest.raises(StoreUnavailable, match="changed while"), store.database.reading():
            writer = Ledger()
            with writer.store:
                writer.add("https://a.example/2")
        assert verify(store).articles.admitted == 2
