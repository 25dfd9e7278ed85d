"""Chromium has its sandbox or is not used, unless a setting says otherwise."""

import asyncio
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from aiohttp import web

from parcferme.fetch.browser import Browser
from parcferme.fetch.http import Fetcher
from parcferme.fetch.missing import BrowserMissing, SandboxMissing
from parcferme.settings.schema import Settings
from tests.support.browser import installed_chromium, program_that_runs
from tests.support.command import LOOPBACK, parcferme
from tests.support.pages import article, shell

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc and uses Linux's flags")


async def processes_during_a_visit(site, **changes):
    settings = Settings(delay=0, allow_private=True, **changes)
    seen = []

    async def script(request):
        """The page's renderer is waiting for this, so it has started and not yet ended."""
        seen[:] = [facts for process in psutil.Process().children(recursive=True) if (facts := facts_of(process))]
        return web.Response(text="", content_type="text/javascript")

    page = site.serve("/story", article(after=f'<script src="{site.handle("/look.js", script)}"></script>'))
    async with Fetcher(settings) as fetcher, Browser(settings, fetcher) as browser:
        assert b"Okonde" in (await browser.render(page)).body
    return seen


def facts_of(process):
    """None unless it is one of Chromium's."""
    with suppress(psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
        if "--user-data-dir=" in (command := " ".join(process.cmdline())):
            lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            status = {name: value.split() for name, _, value in (line.partition(":") for line in lines)}
            return {**status, **process.as_dict(["environ"]), "command": command}
    return None


@pytest.mark.parametrize("private_temporary_folder", [False, True])
async def test_chromium_has_its_sandbox_wherever_the_system_allows_one(
    site, sandbox, private_temporary_folder, monkeypatch
):
    if not sandbox:
        with pytest.raises(SandboxMissing, match="browser_sandbox = false"):
            await processes_during_a_visit(site)
        return
    monkeypatch.setenv("PARCFERME_LLM_KEY", "k3y")
    with tempfile.TemporaryDirectory() as private:
        if private_temporary_folder:
            monkeypatch.setenv("TMPDIR", private)
            monkeypatch.setattr(tempfile, "tempdir", private)
        seen = await processes_during_a_visit(site)
    (main,) = (process for process in seen if "--type=" not in process["command"])
    renderers = [process for process in seen if "--type=renderer" in process["command"]]
    # A sandboxed renderer has a PID namespace of its own, and a system call filter.
    assert any(len(each["NSpid"]) > len(main["NSpid"]) and each["Seccomp"] == ["2"] for each in renderers)
    assert {int(uid) for process in seen for uid in process["Uid"]} == {os.geteuid() or 65534}
    assert os.geteuid() or "PARCFERME_LLM_KEY" not in (main["environ"] or {})
    profile = main["command"].partition("--user-data-dir=")[2].split()[0]
    assert not Path(profile).exists()


@pytest.fixture
def no_sandbox(monkeypatch):
    """A Chromium that finds no sandbox, as on a system that forbids user namespaces. Settings are the defaults."""
    flags = ("--disable-namespace-sandbox", "--disable-setuid-sandbox")
    monkeypatch.setenv("PARCFERME_BROWSER", program_that_runs(asyncio.run(installed_chromium()), *flags))
    monkeypatch.delenv("PARCFERME_BROWSER_SANDBOX")


def test_without_a_sandbox_only_the_setting_lets_the_browser_run(site, no_sandbox, monkeypatch):
    site.serve("/app.js", f"document.body.innerHTML = {article()!r}", content_type="text/javascript")
    urls = [site.serve(path, shell()) for path in ("/a", "/b")]
    ran = parcferme("run", *urls, "--workers", 1, *LOOPBACK)
    assert [record.fault.reason for record in ran.records] == ["js_shell", "js_shell"]
    assert all("browser_sandbox = false" in record.fault.advice for record in ran.records)
    assert (site.count("/app.js"), ran.err.count("browser_sandbox = false")) == (0, 1)
    monkeypatch.setenv("PARCFERME_BROWSER_SANDBOX", "false")
    assert parcferme("run", urls[0], "--store", "other", "--workers", 1, *LOOPBACK).records[0].status == "OK"


def test_the_demo_needs_no_sandbox(no_sandbox):
    ran = parcferme("demo")
    (built,) = (record for record in ran.records if "/rally/" in record.input)
    assert (ran.code, built.status) == (0, "OK")


async def test_a_failed_start_is_not_repeated_without_the_sandbox(site):
    only_without = 'case "$*" in *--no-sandbox*) exec "$0" "$@";; esac; exit 1'
    program = program_that_runs("/bin/sh", "-c", only_without, await installed_chromium())
    with pytest.raises(BrowserMissing, match="browser_sandbox"):
        await processes_during_a_visit(site, browser=program)
    assert site.count("/story") == 0
