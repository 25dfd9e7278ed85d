import asyncio
import os
import signal
import subprocess
import sys
import time
from contextlib import asynccontextmanager

import psutil
import pytest
from aiohttp import web

from parcferme.fetch.browser import Browser
from parcferme.fetch.http import Fetcher
from parcferme.fetch.missing import BrowserMissing
from parcferme.model.capture import Step
from parcferme.model.problem import StageFailed
from parcferme.model.reasons import Reason
from parcferme.settings.loading import load_settings
from parcferme.settings.schema import Settings
from tests.support.site import Site

STORY = "<p>" + "The race was won on the last lap. " * 30


@pytest.fixture(autouse=True)
def _sandbox_where_allowed(sandbox, monkeypatch):
    monkeypatch.setenv("PARCFERME_BROWSER_SANDBOX", str(sandbox))


@asynccontextmanager
async def browser_for(site, **changes):
    """The guard is on, and only `site` is exempt."""
    settings = load_settings({"delay": 0, **changes})
    async with Fetcher(settings, exempt=(site.host, site.port)) as fetcher, Browser(settings, fetcher) as browser:
        yield browser


async def reason_for(browser, url):
    with pytest.raises(StageFailed) as caught:
        await browser.render(url)
    return caught.value.problem.reason


def drivers():
    return [child for child in psutil.Process().children() if is_running(child) and "run-driver" in child.cmdline()]


def chromiums():
    return [child for driver in drivers() for child in driver.children()]


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def test_late_text_is_waited_for_and_visits_share_only_the_browser(site):
    async def late(request):
        await asyncio.sleep(1)
        return web.Response(text=STORY + "नमस्ते")

    site.handle("/api", late)
    url = site.serve(
        "/a",
        """<img src=/picture><video src=/film autoplay></video><button onclick="fetch('/consent')">Accept</button>
        <style>@font-face{font-family:f;src:url(/font)}body{font-family:f}</style><main></main><script>
        document.cookie = "seen=1"; alert("Hello"); open("/popup");
        fetch("/api").then(r => r.text()).then(t => document.querySelector("main").innerHTML = t)</script>""",
    )
    async with browser_for(site) as browser:
        assert not drivers()
        capture = await browser.render(url)
        first = chromiums()
        await browser.render(site.serve("/b", STORY))
        assert chromiums() == first != []
    assert not drivers()
    assert "नमस्ते" in capture.body.decode()
    assert (capture.step, capture.http_status, capture.url) == (Step.BROWSER, 200, url)
    assert {hit.path for hit in site.hits} - {"/favicon.ico"} == {"/robots.txt", "/a", "/api", "/b"}
    assert "Cookie" not in next(hit for hit in site.hits if hit.path == "/b").headers
    assert {hit.headers["User-Agent"] for hit in site.hits} == {Settings().user_agent}


async def test_status_and_address_are_those_of_the_last_navigation(site):
    end = site.serve("/end", STORY, 403, headers={"CF-Mitigated": "challenge"})
    async with browser_for(site) as browser:
        capture = await browser.render(site.serve("/a", "<script>location = '/end'</script>"))
        assert (capture.http_status, capture.url, capture.headers["cf-mitigated"]) == (403, end, "challenge")
        for status in (204, 403):
            bare = await browser.render(site.serve("/bare", "", status))
            assert (bare.http_status, bare.body) == (status, b"")
        site.serve("/nothing", status=204)
        stays = site.serve("/stays", STORY + "<script>onload = () => location = '/nothing'</script>")
        assert (await browser.render(stays)).http_status == 200
        to_an_app = site.serve("/app", status=302, headers={"Location": "newsapp://story"})
        assert await reason_for(browser, to_an_app) is Reason.INVALID_INPUT
        archive = site.serve("/zip", b"PK\x03\x04", content_type="application/zip")
        assert await reason_for(browser, archive) is Reason.UNSUPPORTED_TYPE
        assert await reason_for(browser, site.serve("/r", "<script>location.reload()</script>")) is Reason.REDIRECT_LOOP


async def test_credentials_are_used_but_not_recorded(site):
    async def members(request):
        if request.headers.get("Authorization") == "Basic bWU6c2VjcmV0":
            return web.Response(text=STORY, content_type="text/html")
        return web.Response(status=401, headers={"WWW-Authenticate": 'Basic realm="news"'})

    url = site.handle("/a", members)
    async with browser_for(site) as browser:
        capture = await browser.render(url.replace("//", "//me:secret@"))
        assert (capture.http_status, capture.url) == (200, url)
        assert (await browser.render(url)).http_status == 401


async def test_robots_and_pacing_hold_wherever_the_page_goes(site):
    site.serve("/robots.txt", "User-agent: *\nDisallow: /closed")
    async with browser_for(site) as browser:
        for url in (
            site.url("/closed"),
            site.serve("/script", "<script>location = '/closed'</script>"),
            site.serve("/redirect", status=302, headers={"Location": "/closed"}),
        ):
            assert await reason_for(browser, url) is Reason.ROBOTS_DISALLOWED
    assert site.count("/closed") == 0
    site.serve("/end", STORY)
    async with browser_for(site, delay=2) as browser:
        await browser.render(site.serve("/a", "<script>location = '/end'</script>"))
    times = {hit.path: hit.at for hit in site.hits}
    assert times["/end"] - times["/a"] > 1.5


@pytest.mark.parametrize("allowed", [False, True])
async def test_guard_holds_for_every_kind_of_request(site, allowed):
    with Site() as inner:
        site.serve("/hop", status=302, headers={"Location": inner.url("/redirected")})
        site.serve("/worker.js", f"fetch('{inner.url('/worker')}')", content_type="text/javascript")
        page = f"""<script src="{inner.url("/script")}"></script><iframe src="{inner.url("/frame")}"></iframe><script>
            fetch("/hop"); fetch("http://localhost:{inner.port}/named"); new Worker("/worker.js");
            new WebSocket("ws://127.0.0.1:{inner.port}/socket")</script>"""
        async with browser_for(site, allow_private=allowed) as browser:
            await browser.render(site.serve("/a", page))
            if not allowed:
                leaving = site.serve("/b", f"<script>location = '{inner.url()}'</script>")
                assert await reason_for(browser, leaving) is Reason.PRIVATE_ADDRESS
    everything = {"/script", "/frame", "/redirected", "/named", "/worker", "/socket"}
    assert {hit.path for hit in inner.hits} == (everything if allowed else set())


async def test_files_are_out_of_reach(site, tmp_path):
    (tmp_path / "own.html").write_text("<p>kept at home")
    address = (tmp_path / "own.html").as_uri()
    async with browser_for(site) as browser:
        assert await reason_for(browser, address) is Reason.INVALID_INPUT
        capture = await browser.render(site.serve("/a", f"{STORY}<script>location = '{address}'</script>"))
    assert capture.url == site.url("/a")
    assert b"kept at home" not in capture.body


async def test_bad_pages_fail_alone(site):
    async def cut(request):
        response = web.StreamResponse(headers={"Content-Type": "text/html", "Content-Length": "9000"})
        await response.prepare(request)
        await response.write(STORY.encode())
        await asyncio.sleep(0.2)
        request.transport.close()
        return response

    grows = site.serve("/grows", f"{STORY}<script>document.body.title = 'x'.repeat(1e6)</script>")
    async with browser_for(site, timeout=4, max_bytes=100_000) as browser:
        assert await reason_for(browser, site.serve("/spin", "<script>for (;;);</script>")) is Reason.TIMEOUT
        assert await reason_for(browser, grows) is Reason.TOO_LARGE
        assert await reason_for(browser, site.serve("/big", STORY * 200)) is Reason.TOO_LARGE
        assert await reason_for(browser, site.handle("/cut", cut)) is Reason.TRUNCATED
        assert b"last lap" in (await browser.render(site.serve("/a", STORY))).body


@pytest.mark.parametrize("victims", [chromiums, drivers])
async def test_browser_that_dies_during_a_visit_is_replaced(site, victims):
    async with browser_for(site) as browser:
        visit = asyncio.create_task(browser.render(site.serve("/a", STORY)))
        while not site.count("/a") and not visit.done():
            await asyncio.sleep(0.01)
        (victim,) = victims()
        victim.kill()
        assert b"last lap" in (await visit).body
    assert site.count("/a") == 2


async def test_frozen_browser_is_replaced(site):
    async with browser_for(site, timeout=4) as browser:
        visit = asyncio.create_task(reason_for(browser, site.serve("/a", STORY)))
        while not site.count("/a") and not visit.done():
            await asyncio.sleep(0.01)
        (frozen,) = chromiums()
        frozen.suspend()
        assert await visit is Reason.TIMEOUT
        assert b"last lap" in (await browser.render(site.url("/a"))).body
        assert not is_running(frozen)


@pytest.mark.parametrize("program", ["no-such-browser", sys.executable])
async def test_missing_or_broken_browser_says_how_to_get_one(site, program):
    async with browser_for(site, browser=program) as browser:
        for _ in range(2):
            with pytest.raises(BrowserMissing, match="playwright install"):
                await browser.render(site.url())
    assert not drivers()


ON_A_THREAD = """
import asyncio, signal, sys, threading
from parcferme.fetch.browser import Browser
from parcferme.fetch.http import Fetcher
from parcferme.settings.loading import load_settings

async def main():
    settings = load_settings({"allow_private": True, "delay": 0})
    async with Fetcher(settings) as fetcher, Browser(settings, fetcher) as browser:
        assert "playwright" not in sys.modules
        visit = asyncio.create_task(browser.render(sys.argv[1]))
        await asyncio.to_thread(interrupted.wait)
        visit.cancel()
        await asyncio.wait([visit])

interrupted = threading.Event()
signal.signal(signal.SIGINT, lambda *_: interrupted.set())
thread = threading.Thread(target=lambda: asyncio.run(main()))
thread.start()
thread.join()
"""


@pytest.mark.parametrize("ending", ["ctrl-c", "kill"])
def test_nothing_outlives_the_program_or_spoils_its_terminal(site, ending):
    command = [sys.executable, "-c", ON_A_THREAD, site.serve("/a", "<script>for (;;);</script>")]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as program:
        while not site.count("/a") and program.poll() is None:
            time.sleep(0.02)
        family = psutil.Process(program.pid).children(recursive=True)
        if ending == "kill":
            program.kill()
        else:
            os.killpg(program.pid, signal.SIGINT)
        assert program.communicate(timeout=40)[1] == b""
    patience = time.monotonic() + 10
    while any(map(is_running, family)) and time.monotonic() < patience:
        time.sleep(0.05)
    assert len(family) > 2
    assert not any(map(is_running, family))
