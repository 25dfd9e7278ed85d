import asyncio
import gzip
import socket
import ssl
import tracemalloc
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from itertools import count, pairwise

import pytest
import trustme
from aiohttp import web

from parcferme.fetch.http import Fetcher
from parcferme.model.capture import Capture, Step
from parcferme.model.headers import retry_after
from parcferme.model.problem import StageFailed
from parcferme.model.reasons import Reason
from parcferme.settings.schema import Settings
from tests.support.site import Site

PAGE = b"<p>" + b"The race was won on the last lap. " * 200


def fetcher(exempt=None, **changes):
    return Fetcher(Settings(**{"allow_private": True, "delay": 0, **changes}), exempt=exempt)


async def fetch(url, **changes):
    async with fetcher(**changes) as client:
        return await client.fetch(url, step=Step.FETCH)


async def failure(url, reason, **changes):
    with pytest.raises(StageFailed) as caught:
        await fetch(url, **changes)
    assert caught.value.problem.reason is reason
    return caught.value


def redirect(site, path, to, **headers):
    return site.serve(path, status=302, headers={"Location": to, **headers})


@asynccontextmanager
async def raw_server(reply):
    """Sends `reply` byte for byte to a request for /story, then hangs up."""

    async def answer(reader, writer):
        request = await reader.readuntil(b"\r\n\r\n")
        writer.write(reply if b"/story " in request else b"HTTP/1.0 404 No\r\n\r\n" + request.split()[1])
        writer.close()

    async with await asyncio.start_server(answer, "127.0.0.1", 0) as server:
        yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/story"


@pytest.mark.parametrize("status", [200, 302, 403, 404, 429, 503])
async def test_any_final_status_is_a_capture(site, status):
    url = site.serve("/a", PAGE, status, headers={"CF-Mitigated": "challenge", "Set-Cookie": "id=1"})
    capture = await fetch(url)
    assert (capture.body, capture.http_status, capture.url) == (PAGE, status, url)
    assert capture.headers["cf-mitigated"] == "challenge"
    assert "set-cookie" not in capture.headers
    assert site.hits[-1].headers["User-Agent"].startswith("parcferme/")


@pytest.mark.parametrize("url", ["", "not a url", "file:///story", "http://", "http://me:secret@[", "http://a\udc80/"])
async def test_unusable_address_is_invalid_input(url):
    assert "secret" not in str(await failure(url, Reason.INVALID_INPUT))


async def test_redirect_keeps_both_addresses_and_its_cookies_for_that_chain_only(site):
    end = site.serve("/end", PAGE)
    start = redirect(site, "/start", "/end", **{"Set-Cookie": "seen=a/b=="})
    async with fetcher() as client:
        capture = await client.fetch(start, step=Step.FETCH)
        await client.fetch(end, step=Step.FETCH)
    assert (capture.requested_url, capture.url) == (start, end)
    assert [hit.headers.get("Cookie") for hit in site.hits if hit.path == "/end"] == ["seen=a/b==", None]


async def test_credentials_stay_with_their_origin_and_out_of_the_capture(site):
    with Site() as other:
        url = redirect(site, "/a", other.serve("/b", PAGE))
        capture = await fetch(url.replace("//", "//me:secret@"))
    assert site.hits[-1].headers["Authorization"] == "Basic bWU6c2VjcmV0"
    assert "Authorization" not in other.hits[-1].headers
    assert capture.requested_url == url
    assert "secret" not in repr(capture)


async def test_redirects_that_circle_or_never_end(site):
    await failure(redirect(site, "/a", "/a"), Reason.REDIRECT_LOOP)
    numbers = count()

    async def onward(request):
        return web.Response(status=302, headers={"Location": f"/on?{next(numbers)}"})

    await failure(site.handle("/on", onward), Reason.REDIRECT_LOOP)
    assert (site.count("/a"), site.count("/on")) == (2, 21)


async def test_redirect_to_another_scheme_is_refused_by_name(site):
    assert "newsapp:" in str(await failure(redirect(site, "/a", "newsapp://story/1"), Reason.INVALID_INPUT))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"])
async def test_guard_refuses_our_own_server_in_any_spelling(site, host):
    await failure(f"http://{host}:{site.port}/", Reason.PRIVATE_ADDRESS, allow_private=False)
    assert not site.hits


async def test_exemption_does_not_follow_a_redirect(site):
    with Site() as other:
        url = redirect(site, "/a", other.url())
        await failure(url, Reason.PRIVATE_ADDRESS, allow_private=False, exempt=(site.host, site.port))
    assert (site.count("/a"), other.hits) == (1, [])


async def test_closed_port_is_unreachable():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    await failure(f"http://127.0.0.1:{port}/", Reason.UNREACHABLE)


async def test_certificate_must_be_trusted(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with Site(ssl_context=context) as secure:
        url = secure.serve("/a", PAGE)
        await failure(url, Reason.TLS_ERROR)
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        assert (await fetch(url)).body == PAGE


async def test_tls_to_a_plain_server(site):
    await failure(site.url().replace("http:", "https:"), Reason.TLS_ERROR)


async def test_dripping_body_meets_the_deadline_and_keeps_what_came(site):
    async def drip(request):
        response = web.StreamResponse()
        await response.prepare(request)
        while True:
            await response.write(b"x")
            await asyncio.sleep(0.02)

    assert (await failure(site.handle("/a", drip), Reason.TIMEOUT, timeout=0.5)).capture.body.startswith(b"x")


async def test_deadline_covers_all_hops_together(site):
    async def slow(request):
        await asyncio.sleep(0.2)
        hop = int(request.query_string)
        return web.Response(status=302, headers={"Location": f"/a?{hop + 1}"}) if hop < 4 else web.Response()

    await failure(site.handle("/a", slow) + "?0", Reason.TIMEOUT, timeout=0.5)


async def test_each_hop_is_paced_off_the_clock(site):
    site.serve("/b", PAGE)
    assert (await fetch(redirect(site, "/a", "/b"), delay=0.5, timeout=0.45)).body == PAGE
    assert all(later.at - earlier.at > 0.3 for earlier, later in pairwise(site.hits))


@pytest.mark.parametrize(
    "rest",
    [
        b"Content-Length: 900\r\n\r\n<p>The race",
        b"Transfer-Encoding: chunked\r\n\r\nb\r\n<p>The race\r\n",
        b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(PAGE)[:-6],
    ],
)
async def test_cut_body_is_truncated_and_keeps_what_came(rest):
    async with raw_server(b"HTTP/1.1 200 OK\r\n" + rest) as url:
        assert (await failure(url, Reason.TRUNCATED)).capture.body.startswith(b"<p>The race")


@pytest.mark.parametrize(
    "reply",
    [b"", b"hello\r\n\r\n", b"HTTP/1.0 200 OK\r\nContent-Encoding: gzip\r\n\r\n<p>plain", b"HTTP/1.1 200 OK\r\nCont"],
)
async def test_broken_reply_is_a_server_error(reply):
    async with raw_server(reply) as url:
        await failure(url, Reason.SERVER_ERROR)


async def test_long_and_undecodable_headers():
    reply = b"HTTP/1.0 200 OK\r\nServer: caf\xe9\r\nContent-Type: text/\xff\r\nX: " + b"a" * 20_000 + b"\r\n\r\nhi"
    async with raw_server(reply) as url:
        capture = await fetch(url)
    assert (capture.headers["server"], capture.content_type, capture.body) == ("caf?", "text/?", b"hi")


async def test_undecodable_location_is_followed_byte_for_byte():
    async with raw_server(b"HTTP/1.0 302 Go\r\nSet-Cookie: a=\xe9\r\nLocation: /caf\xe9/\xc3\xa9\r\n\r\n") as url:
        assert (await fetch(url)).body == b"/caf%E9/%C3%A9"


async def test_size_limit_is_exact(site):
    url = site.serve("/a", PAGE)
    assert (await fetch(url, max_bytes=len(PAGE))).body == PAGE
    await failure(url, Reason.TOO_LARGE, max_bytes=len(PAGE) - 1)


async def test_bomb_stays_small(site):
    url = site.serve("/a", gzip.compress(bytes(10**7)) * 100, headers={"Content-Encoding": "gzip"})
    tracemalloc.start()
    try:
        failed = await failure(url, Reason.TOO_LARGE)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2 * Settings().max_bytes
    assert len(failed.capture.body) == 65_536
    assert "first 65,536 bytes" in str(failed)


async def test_long_hold_fails_without_a_request(site):
    async with fetcher(max_wait=1) as client:
        client.hold(site.url(), 3600)
        with pytest.raises(StageFailed, match="rate_limited"):
            await client.fetch(site.url("/a"), step=Step.FETCH)
    assert not site.hits


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": " 120 "}, 120),
        ({"retry-after": "Thu, 01 Jan 2026 00:01:00 GMT"}, 60),
        ({"retry-after": "Thu Jan  1 00:01:00 2026"}, 60),
        ({"retry-after": "Thu, 01 Jan 2026 05:00:30 GMT", "date": "Thu, 01 Jan 2026 05:00:00 GMT"}, 30),
        ({"retry-after": "Wed, 01 Jan 2025 00:00:00 GMT"}, 0),
        *[({"retry-after": junk}, None) for junk in ("soon", "-5", "nan", "inf", "")],
        ({}, None),
    ],
)
def test_retry_after(headers, seconds):
    assert retry_after(Capture(b"", Step.FETCH, datetime(2026, 1, 1, tzinfo=UTC), headers=headers)) == seconds


@pytest.mark.parametrize(
    ("refresh", "path"),
    [(b"0; url=/a?b&c", "/a?b&c"), ("0;url=/ख".encode(), "/%E0%A4%96"), (b"0;url=/\xe9", "/%E9"), (b"60", "/story")],
)
async def test_a_prompt_refresh_header_is_a_redirect(refresh, path):
    async with raw_server(b"HTTP/1.0 200 OK\r\nRefresh: " + refresh + b"\r\n\r\n") as url:
        assert (await fetch(url)).url == url.removesuffix("/story") + path


async def test_a_list_sent_on_several_lines_is_kept_whole():
    async with raw_server(b"HTTP/1.0 200 OK\r\nX-Robots-Tag: noai\r\nX-Robots-Tag: noarchive\r\n\r\n") as url:
        assert (await fetch(url)).headers["x-robots-tag"] == "noai, noarchive"
