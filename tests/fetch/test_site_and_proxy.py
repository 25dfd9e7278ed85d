"""A user's cookies and headers, their proxy, and conditional requests."""

import asyncio
from pathlib import Path

import pytest
from aiohttp import web

import parcferme
from parcferme.fetch.browser import Browser
from parcferme.fetch.http import Fetcher
from parcferme.model.capture import Step
from parcferme.model.problem import StageFailed
from parcferme.settings.schema import Settings
from tests.support.browser import installed_chromium, program_that_runs
from tests.support.pages import article
from tests.support.site import Site

SECRETS = {"cookies": "session=s3cret; seen=1", "headers": {"x-api-key": "k3y"}}


async def fetch(url, earlier=None, **changes):
    async with Fetcher(Settings(**{"delay": 0, "allow_private": True} | changes)) as fetcher:
        return await fetcher.fetch(url, step=Step.FETCH, earlier=earlier)


async def render(url, **changes):
    trusting = program_that_runs(await installed_chromium(), "--ignore-certificate-errors")
    settings = Settings(delay=0, allow_private=True, browser=trusting, browser_sandbox=False, **changes)
    async with Fetcher(settings) as fetcher, Browser(settings, fetcher) as browser:
        return await browser.render(url)


def sent(site, path):
    (hit,) = (hit for hit in site.hits if hit.path == path)
    headers = {name.lower(): value for name, value in hit.headers.items()}
    return headers.get("cookie"), headers.get("x-api-key")


@pytest.mark.parametrize("get", [fetch, render])
async def test_secrets_go_only_to_their_site_and_only_over_https(site, secure_site, get):
    with Site("localhost", secure_site.ssl_context) as other:
        last = site.serve("/last", status=302, headers={"Location": other.serve("/other", article())})
        renewal = {"Location": last, "Set-Cookie": "session=renewed"}
        secure_site.serve("/b", status=302, headers=renewal)
        secure_site.serve("/a", status=302, headers={"Location": "/b"})
        first = site.serve("/first", status=302, headers={"Location": secure_site.url("/a")})
        await get(first, sites={"127.0.0.1": SECRETS})
    assert sent(secure_site, "/a") == sent(secure_site, "/b") == ("session=s3cret; seen=1", "k3y")
    assert sent(site, "/robots.txt") == sent(site, "/first") == sent(site, "/last") == (None, None)
    assert sent(other, "/other") == (None, None)


async def test_what_a_page_loads_over_http_gets_no_secrets(site, secure_site):
    secure_site.serve("/hop", status=302, headers={"Location": site.url("/redirected")})
    page = f"""{article()}<script src="{site.url("/script")}"></script><iframe src="{site.url("/frame")}"></iframe>
        <script>for (const url of ["/data", "/hop", "{site.url("/data")}"])
        fetch(url, {{credentials: "include", mode: "no-cors"}})</script>"""
    await render(secure_site.serve("/a", page), sites={"127.0.0.1": SECRETS})
    assert sent(secure_site, "/data")[0] == "session=s3cret; seen=1"
    assert {sent(site, path) for path in ("/script", "/frame", "/data", "/redirected")} == {(None, None)}


def test_a_failure_over_http_says_that_the_secrets_stayed_behind(site):
    Path("parcferme.toml").write_text('[sites."127.0.0.1"]\ncookies = { session = "s3cret" }')
    (record,) = parcferme.run(site.serve("/story", status=403), allow_private=True, delay=0, render=False)
    assert "The site's cookies and headers were not sent, because the address is not https." in record.fault.observed


@pytest.mark.parametrize(
    "cookie", ['a="x y"', 'a=""', r'a="x\054y"', "a=x y", "a=_x/y==", 'a={"k":"v"}', "a[0]=", 'a="x']
)
async def test_a_cookie_goes_back_as_it_came(site, cookie):
    site.serve("/b", status=302, headers={"Location": site.serve("/c"), "Set-Cookie": "b=2"})
    await fetch(site.serve("/a", status=302, headers={"Location": "/b", "Set-Cookie": f"{cookie}; Path=/"}))
    assert (sent(site, "/b")[0], set(sent(site, "/c")[0].split("; "))) == (cookie, {cookie, "b=2"})


def test_secrets_reach_neither_the_store_nor_the_log(secure_site, caplog):
    site = secure_site
    caplog.set_level("DEBUG")
    Path("parcferme.toml").write_text('[sites."127.0.0.1"]\ncookies = { session = "s3cret" }')
    list(parcferme.run(site.serve("/story", status=403), allow_private=True, delay=0, render=False))
    assert sent(site, "/story")[0] == "session=s3cret"
    assert "s3cret" not in caplog.text
    assert not any(b"s3cret" in file.read_bytes() for file in Path("parcferme-store").glob("ledger*"))


def test_a_bad_secret_is_refused_without_being_shown():
    Path("parcferme.toml").write_text('[sites."a.example"]\ncookies = "s3cret=1\\r\\nHost: evil"')
    with pytest.raises(parcferme.SettingsError, match="one line") as caught:
        parcferme.extract("")
    assert "s3cret" not in str(caught.value)


async def test_not_modified_gives_the_earlier_capture(site):
    async def feed(request):
        unchanged = request.headers.get("If-None-Match") == '"v1"'
        return web.Response(status=304) if unchanged else web.Response(text="entries", headers={"ETag": '"v1"'})

    url = site.serve("/old", status=301, headers={"Location": site.handle("/feed", feed)})
    first = await fetch(url)
    again = await fetch(url, earlier=first)
    assert (again.body, again.http_status, site.hits[-1].headers["If-None-Match"]) == (b"entries", 200, '"v1"')


async def test_not_modified_renews_the_validators_that_it_names(site):
    noon = "Sat, 14 Mar 2026 12:00:00 GMT"
    url = site.serve("/feed", "entries", headers={"ETag": '"v1"', "Last-Modified": noon})
    first = await fetch(url)
    site.serve("/feed", status=304, headers={"ETag": 'W/"v1"'})
    await fetch(url, earlier=await fetch(url, earlier=first))
    assert [site.hits[-1].headers[name] for name in ("If-None-Match", "If-Modified-Since")] == ['W/"v1"', noon]


@pytest.mark.parametrize(("seconds", "path"), [(0, "/story"), (300, "/short")])
async def test_only_a_prompt_meta_refresh_is_a_redirect(site, seconds, path):
    site.serve("/story", article())
    capture = await fetch(site.serve("/short", f'<meta http-equiv="Refresh" content="{seconds}; URL=/story">'))
    assert capture.url == site.url(path)


async def test_the_proxy_is_used_unless_no_proxy_says_otherwise(site, monkeypatch):
    with Site() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url().replace("//", "//desk:pw@"))
        proxy.serve("/story", "by proxy")
        assert (await fetch(site.serve("/story", "direct"))).body == b"by proxy"
        assert proxy.hits[-1].headers["Proxy-Authorization"] == "Basic ZGVzazpwdw=="
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert (await fetch(site.url("/story"))).body == b"direct"


async def test_the_guard_holds_behind_a_proxy(site, monkeypatch):
    with Site() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url())
        with pytest.raises(StageFailed, match="private_address"):
            await fetch(site.url("/story"), allow_private=False)
        assert proxy.hits == []


async def test_a_dead_proxy_is_named_and_its_password_is_not(site, monkeypatch):
    with Site() as gone:
        monkeypatch.setenv("http_proxy", gone.url().replace("//", "//desk:s3cret@"))
    with pytest.raises(StageFailed, match="The proxy for") as caught:
        await fetch(site.url("/story"))
    assert "s3cret" not in str(caught.value)


async def test_the_browser_tunnels_through_the_proxy(site, monkeypatch):
    asked = []

    async def connect(reader, writer):
        asked.append((await reader.readuntil(b"\r\n\r\n")).split())
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        if await reader.read(4096):
            writer.write(b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + article().encode())
        writer.close()

    async with await asyncio.start_server(connect, "127.0.0.1") as proxy:
        monkeypatch.setenv("https_proxy", f"token@127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        assert b"Okonde" in (await render(site.url("/story"))).body
    place = f"127.0.0.1:{site.port}"
    assert f"CONNECT {place} HTTP/1.1 Host: {place} Proxy-Authorization: Basic dG9rZW46".encode().split() in asked
