"""Every store that a released version wrote opens whole, and work in it goes on. Never edit the archives."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from parcferme import Record
from parcferme.store.ledger.database import REVISIONS
from tests.released.sample import COPY, ROWS, as_lines, succeed
from tests.support.command import parcferme, wait_until
from tests.support.programs import program
from tests.support.served import served

ARCHIVES = sorted(Path(__file__).parent.glob("schema-*.zip"))


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    return request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None


@pytest.fixture(params=ARCHIVES, ids=lambda archive: archive.stem)
def exported(request, database, monkeypatch):
    """Points the settings at the old store, and gives the records that its own version exported."""
    shutil.unpack_archive(request.param)
    monkeypatch.setenv("PARCFERME_STORE", database or "store")
    if database:
        restore = [program("psql"), "--quiet", "--set", "ON_ERROR_STOP=1", "--file", "postgresql.sql", database]
        subprocess.run(restore, check=True, stdout=subprocess.DEVNULL)
        monkeypatch.setenv("PARCFERME_BLOBS", "store/blobs")
    return [json.loads(line) for line in Path("records.jsonl").read_bytes().splitlines()]


def as_far_as(old, new):
    """`new` without the keys that `old` lacks: a later version may add some."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {key: as_far_as(old[key], new[key]) for key in old.keys() & new.keys()}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def test_each_schema_has_its_sample():
    assert [archive.stem for archive in ARCHIVES] == [f"schema-{revision}" for revision in REVISIONS]


def test_all_that_it_held_is_read_back(exported):
    assert {row["status"] for row in exported} == {"OK", "SUSPECT", "DECONSTRUCTION_FAILED"}
    assert as_far_as(exported, [Record.from_dict(row).to_dict() for row in exported]) == exported
    succeed("export", "-o", "again.jsonl")
    again = [json.loads(line) for line in Path("again.jsonl").read_bytes().splitlines()]
    assert as_far_as(exported, again) == exported

    before, now = json.loads(Path("status.json").read_bytes()), json.loads(succeed("status"))
    for part in ("articles", "containers", "alerts"):
        assert as_far_as(before[part], now[part]) == before[part] != []
    assert json.loads(succeed("verify"))["records"] > len(exported)  # A revision is there too.
    with served() as server:
        wait_until(lambda: not server.get("/api/v1/records?search=lindqvar").json["not_indexed"])
        assert [row["input"] for row in server.get("/api/v1/records?search=lindqvar").json["items"]] == ["copy", "wire"]


def test_work_goes_on_where_it_stopped(exported):
    ran = parcferme("run", "-", "--tolerate", "1", stdin=as_lines(*ROWS, COPY | {"id": "later copy"}))
    assert f"({len(ROWS)} already in the store)" in ran.err
    records = {record.input: record for record in ran.records}
    assert records["later copy"].duplicate_of == records["wire"].id

    replayed = parcferme("replay", "--dry-run")
    assert (replayed.code, "no_raw_bytes" in replayed.err) == (0, False), replayed.err
