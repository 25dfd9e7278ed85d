"""The pages as a desk deploys them: behind a TLS proxy and a token, on either store, reading HTTPS sites by name."""

import json
import os
import shutil
import ssl
from contextlib import contextmanager
from pathlib import Path

import aiohttp
import pytest
import trustme
from aiohttp import web
from playwright.sync_api import expect

from tests.support.command import LOOPBACK, wait_until
from tests.support.pages import TITLE, numbered
from tests.support.served import served
from tests.support.site import Site

TOKEN = "a-secret-of-enough-length"
DESK = "https://desk.example"
HOSTS = ("www.gridline.co.in", "sport.gridline.co.in", "news.pitwall.co.uk", "pitwall.co.uk", "apex.co.uk")
UNTRUSTED = "forged.example"  # The certificate does not name it.
_EVERY_NAME_IS_OUR_SITE = """
import socket
real, ports = socket.getaddrinfo, {{443: {port}}}
socket.getaddrinfo = lambda host, port, *more, **named: real("127.0.0.1", ports.get(port, port), *more, **named)
"""


@pytest.fixture(scope="module")
def browser(driver):
    """The desk's name leads to the proxy, whose port each test gives in the address."""
    rules = "--host-resolver-rules=MAP desk.example 127.0.0.1"
    with driver.chromium.launch(executable_path=shutil.which("chromium"), args=[rules]) as launched:
        yield launched


@pytest.fixture
def tls(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("desk.example", *HOSTS).configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return context


@pytest.fixture
def publishers(tls, tmp_path, monkeypatch):
    """One server that answers for every host."""
    with Site(ssl_context=tls) as site:
        (tmp_path / "sitecustomize.py").write_text(_EVERY_NAME_IS_OUR_SITE.format(port=site.port))
        monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
        yield site


class TlsProxy(Site):
    """Ends TLS and passes each request on with its Host, as nginx or Caddy would."""

    def __init__(self, context, server):
        super().__init__(ssl_context=context)
        self._server = server

    async def _dispatch(self, request):
        sent = {"headers": request.headers, "data": await request.read() or None, "allow_redirects": False}
        async with aiohttp.request(request.method, self._server.url(request.raw_path), **sent) as reply:
            headers = {name: value for name, value in reply.headers.items() if name.lower() != "transfer-encoding"}
            return web.Response(status=reply.status, headers=headers, body=await reply.read())


@pytest.fixture
def desk(either_store, publishers, tls, monkeypatch):
    monkeypatch.setenv("PARCFERME_TOKEN", TOKEN)
    monkeypatch.setenv("PARCFERME_ALLOWED_HOSTS", "desk.example")
    with served("--workers", "1", "--no-render", *LOOPBACK) as server, TlsProxy(tls, server) as proxy:
        yield f"{DESK}:{proxy.port}"


@contextmanager
def signed_in(browser, desk, password):
    credentials = {"username": "editor", "password": password}
    with browser.new_context(base_url=desk, http_credentials=credentials, ignore_https_errors=True) as context:
        context.set_default_timeout(90_000)
        yield context.new_page()


def test_a_desk_signs_in_adds_links_from_several_sites_and_reads_them(desk, publishers, browser):
    with signed_in(browser, desk, "not-the-token") as page:
        assert page.goto("/").status == 401
    links = [f"https://{host}/{number}" for number, host in enumerate((*HOSTS, UNTRUSTED))]
    for number in range(len(links)):
        publishers.serve(f"/{number}", numbered(number))
    with signed_in(browser, desk, TOKEN) as page:
        refused = []
        page.on("response", lambda reply: reply.status >= 400 and refused.append(reply.url))
        page.goto("/")
        page.locator("textarea").fill("\n".join(links))
        page.get_by_role("button", name="Send").click()
        expect(page.locator("h1")).to_have_text("Finished: 5 sheets from 6 articles", timeout=90_000)
        assert page.url.startswith(f"{desk}/batches/")
        assert {hit.headers["Host"] for hit in publishers.hits} == set(HOSTS)

        page.get_by_role("link", name="Sources").click()
        sites = ["forged.example", "gridline.co.in", "pitwall.co.uk", "apex.co.uk"]
        expect(page.locator(".sources tbody th > a:first-child")).to_have_text(sites)
        page.get_by_role("link", name="pitwall.co.uk").click()
        expect(page.locator("h1")).to_have_text("2 records")
        page.get_by_label("Source", exact=True).fill("sport.gridline.co.in")
        page.get_by_role("button", name="Apply").click()
        expect(page.locator("h1")).to_have_text("2 records")
        with page.expect_download() as saving:
            page.get_by_role("link", name="JSON Lines").click()
        exported = Path(saving.value.path()).read_text(encoding="utf-8").splitlines()
        assert sorted(json.loads(line)["url"] for line in exported) == sorted(links[:2])

        wait_until(lambda: page.goto("/records?q=okonde") and page.locator(".results li").count() == len(HOSTS))
        page.get_by_role("link", name=f"{TITLE} in round 1").click()
        page.locator(".points .quote a").first.click()
        expect(page.locator("#text .lit").first).to_be_visible()

        page.goto("/records?status=failed")
        page.get_by_role("link", name=links[-1]).click()
        page.get_by_role("button", name="Retry").click()
        expect(page.get_by_role("status").first).to_contain_text("failed again", timeout=90_000)
        expect(page.locator(".meta")).to_contain_text("TLS")
        assert refused == []
