"""Fills a real store by hand, at a clock that the test moves."""

import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path

import parcferme
from parcferme.model.capture import Capture, Step
from parcferme.model.evidence import amended
from parcferme.model.inputs import ContainerOpened
from parcferme.model.outcome import ContainerOutcome, Outcome
from parcferme.settings.loading import load_settings
from parcferme.sources.base.names import url_input
from parcferme.store.blobs.base import key_of
from parcferme.store.store import open_store
from parcferme.store.upkeep import retention
from parcferme.store.writes import runs
from parcferme.store.writes.admission import RedoPolicy, admit
from parcferme.store.writes.claims import claim
from parcferme.store.writes.commits import commit, commit_container

START = datetime(2026, 5, 17, 12, tzinfo=UTC)
_record_of = cache(parcferme.deconstruct)


def capture_of(page, url=None):
    return Capture(page.encode(), Step.FETCH, START, url=url, content_type="text/html")


def overwrite_blob(store, digest, change):
    """`change` turns the packed bytes into others, or into None to lose them."""
    if store.blobs.location.startswith("s3://"):
        from obstore.store import S3Store

        bucket, key = S3Store.from_url(store.blobs.location, client_options={"allow_http": True}), key_of(digest)
        changed = change(bytes(bucket.get(key).bytes()))
        return bucket.delete(key) if changed is None else bucket.put(key, changed)
    path = Path(store.blobs.location, key_of(digest))
    changed = change(path.read_bytes())
    return path.unlink() if changed is None else path.write_bytes(changed)


def prune(store, settings):
    if not store.database.is_sqlite and settings.keep_raw is not None:
        time.sleep(1.02 - time.time() % 1)  # A bucket dates to the second, and this second's blobs stay.
    return retention.prune(store, settings)


class Ledger:
    def __init__(self):
        self.now = START
        self.store = open_store(load_settings({}), create=True, clock=lambda: self.now)

    def wait(self, days):
        self.now += timedelta(days=days)

    def add(self, url, page=None, *, final=None, replayed=False, duplicate_of=None, **facts):
        """Without a page, the input is left waiting."""
        item, run = replace(url_input(url, url), **facts), runs.start_run(self.store)
        (admission,) = admit(self.store, run, [item], RedoPolicy(refresh=timedelta(0)))
        if page is not None:
            claim(self.store, run, [admission.ticket])
            captures = (capture_of(page, final or url),)
            record = amended(_record_of(page.encode()), id=item.id, url=final or url, duplicate_of=duplicate_of)
            commit(self.store, run, [(admission.ticket.seq, Outcome(record, captures, captures, replayed=replayed))])
        runs.end_run(self.store, run)
        return item.id

    def poll(self, name, reply, *, fails=False, skipped=None, container=None):
        run = runs.start_run(self.store)
        (admission,) = admit(self.store, run, [ContainerOpened(name, name, "feed", container)])
        failure = amended(_record_of(reply.encode()), id=name) if fails else None
        outcome = ContainerOutcome("feed", 0, 0, 0, skipped or {}, failure, capture_of(reply))
        commit_container(self.store, run, admission.ticket.seq, outcome)
        runs.end_run(self.store, run)
        return name

    def sql(self, statement):
        with self.store.database.writing() as connection:
            connection.exec_driver_sql(statement)
