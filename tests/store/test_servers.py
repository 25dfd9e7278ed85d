"""What only PostgreSQL and S3 can do wrong."""

import asyncio
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor, wait

import pytest
from aiohttp import web
from sqlalchemy import insert, text

from parcferme.engine.outages import retrying
from parcferme.settings.loading import SettingsError
from parcferme.settings.schema import Settings
from parcferme.store.blobs.base import BlobMissing, key_of
from parcferme.store.blobs.bucket import BucketBlobs
from parcferme.store.errors import StoreError, StoreUnavailable
from parcferme.store.ledger.tables import canaries
from parcferme.store.store import open_store
from parcferme.store.writes.canaries import note_canary
from tests.support.ledger import START, capture_of
from tests.support.servers import HOST, free_ports

PAGE = capture_of("page")
on_postgresql = pytest.mark.parametrize("either_store", ["postgresql"], indirect=True)


def fault_of(call, words):
    with pytest.raises((StoreError, SettingsError), match=words) as caught:
        call()
    assert "s3cret" not in "".join(traceback.format_exception(caught.value.with_traceback(None)))
    return caught.type


def uses_of(blobs):
    return lambda: blobs.get(PAGE.sha256), lambda: blobs.digests("00"), lambda: blobs.put([PAGE])


def test_a_missing_bucket_is_not_a_missing_blob(s3):
    assert fault_of(uses_of(BucketBlobs(s3.new_prefix()))[0], "are missing") is BlobMissing
    get, listing, _ = uses_of(BucketBlobs("s3://no-such-bucket/raw"))  # SeaweedFS makes a bucket at the first put.
    assert {fault_of(use, "no-such-bucket.*NoSuchBucket") for use in (get, listing)} == {StoreError}


@pytest.mark.parametrize("variable", ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"])
def test_wrong_keys_are_no_outage(s3, monkeypatch, variable):
    monkeypatch.setenv(variable, "wrong-s3cret")
    assert {fault_of(use, "403.*Check the keys") for use in uses_of(BucketBlobs(s3.new_prefix()))} == {StoreError}


def test_a_bucket_that_does_not_answer_is_an_outage(s3, monkeypatch):
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://{HOST}:{free_ports(1)[0]}")
    assert {fault_of(use, "s3://raw") for use in uses_of(BucketBlobs(s3.new_prefix()))} == {StoreUnavailable}


@pytest.mark.parametrize(
    ("given", "lacking"),
    [
        ("AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_ROLE_ARN"),
        ("AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE"),
    ],
)
def test_half_of_a_pair_of_credentials_is_refused_by_name(site, monkeypatch, given, lacking):
    monkeypatch.setenv(given, site.url("/token"))
    assert fault_of(lambda: BucketBlobs("s3://raw"), f"needs credentials.*{lacking}") is StoreError


@pytest.mark.parametrize("variable", ["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT"])
def test_a_plain_http_endpoint_is_reached_by_any_of_its_names(site, monkeypatch, variable):
    for name, value in {variable: site.url(""), "AWS_ACCESS_KEY_ID": "desk", "AWS_SECRET_ACCESS_KEY": "s3cret"}.items():
        monkeypatch.setenv(name, value)
    assert fault_of(uses_of(BucketBlobs("s3://raw"))[0], "are missing") is BlobMissing
    assert len(site.hits) == 1


async def in_another_region(request):
    return web.Response(status=301, text="<Error><Code>PermanentRedirect</Code></Error>")


async def cut_short(request):
    reply = web.StreamResponse(headers={"Content-Length": "1000"})
    await reply.prepare(request)
    await reply.write(b"part")
    request.transport.close()
    return reply


@pytest.mark.parametrize(
    ("reply", "words", "kind"), [(in_another_region, "AWS_REGION", StoreError), (cut_short, "body", StoreUnavailable)]
)
def test_a_cut_reply_is_an_outage_and_a_wrong_region_is_not(site, monkeypatch, reply, words, kind):
    variables = {"AWS_ENDPOINT_URL": site.url(""), "AWS_ACCESS_KEY_ID": "desk", "AWS_SECRET_ACCESS_KEY": "s3cret"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    site.handle(f"/raw/{key_of(PAGE.sha256)}", reply)
    assert fault_of(uses_of(BucketBlobs("s3://raw"))[0], words) is kind


def test_keys_in_a_buckets_address_are_refused_unshown(s3):
    settings = Settings(blobs="s3://desk:s3cret@raw/pages")
    assert fault_of(lambda: open_store(settings, create=True), "holds no keys") is SettingsError


def test_only_a_database_that_does_not_answer_is_an_outage(postgres):
    address = postgres.new_database()
    for wrong, words, kind in (
        (f"{address}_typo", "does not exist", StoreError),
        (address.replace("desk:", "nobody:"), "does not exist", StoreError),
        (address.replace("desk:", "desk:p@"), "percent-encoded", StoreError),
        (address.replace(f":{postgres.port}", f":{free_ports(1)[0]}"), "refused", StoreUnavailable),
    ):
        assert fault_of(lambda wrong=wrong: open_store(Settings(store=wrong)), words) is kind


@on_postgresql
def test_nothing_prints_a_secret(store):
    assert "s3cret" not in repr([store, vars(store.database), vars(store.blobs)])


@on_postgresql
def test_the_loser_of_a_deadlock_goes_again(store):
    for summary in ("", ""):
        note_canary(store, True, None, summary)
    both_hold_one, tries = threading.Barrier(2), []

    def write(first, second):
        tries.append(first)
        with store.database.writing() as connection:
            connection.execute(text(f"UPDATE canaries SET summary = summary || 'x' WHERE seq = {first}"))
            if tries.count(first) == 1:
                both_hold_one.wait(30)
            connection.execute(text(f"UPDATE canaries SET summary = summary || 'x' WHERE seq = {second}"))

    async def both():
        await asyncio.gather(retrying(lambda: write(1, 2), 30), retrying(lambda: write(2, 1), 30))

    asyncio.run(both())
    with store.database.reading() as connection:
        assert (len(tries), connection.scalars(text("SELECT summary FROM canaries")).all()) == (3, ["xx", "xx"])


@on_postgresql
def test_a_cursor_never_passes_a_row_that_is_still_to_be_committed(store):
    with ThreadPoolExecutor(1) as pool:
        with store.database.writing() as slow:
            slow.execute(insert(canaries).values(sent_at=START, passed=True, summary="first"))
            note_canary(store, True, None, "second")
            settled = pool.submit(store.database.settled_seq, canaries)
            assert not wait([settled], timeout=0.5).done
        assert settled.result() == 2
