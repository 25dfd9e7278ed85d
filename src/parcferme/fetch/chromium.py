"""Finding, starting and stopping one Chromium."""

import asyncio
import re
import shutil
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, nullcontext, suppress
from typing import Self

import psutil
from playwright.async_api import Browser, BrowserContext, BrowserType, Error, HttpCredentials, async_playwright

from parcferme.fetch import unprivileged
from parcferme.fetch.missing import BrowserMissing, NoUnprivilegedUser, SandboxMissing
from parcferme.fetch.proxy import Proxy, refuse_all
from parcferme.fetch.target import Target
from parcferme.settings.schema import Settings

_NAMES_ON_PATH = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_LAUNCH_SECONDS = 60
"""A start takes about a second; this leaves room for a cold disk on a busy machine."""
_CLOSE_SECONDS = 5
"""Closing takes well under a second, even for a page in an endless loop. Past this, Chromium itself is stuck."""
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-pings",
    "--block-new-web-contents",
    "--blink-settings=imagesEnabled=false",
    "--js-flags=--max-old-space-size=512",
    # Chromium otherwise sends a secure cookie to any port of its host, and to loopback without TLS.
    "--enable-features=EnableSchemeBoundCookies,EnablePortBoundCookies",
    # UDP and Chromium's own look-ups would go round the proxy.
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
_BYPASS_NOTHING = "<-loopback>"
"""Chromium otherwise reaches loopback and link-local addresses directly."""
_NO_SANDBOX = re.compile(
    r"sandboxing failed|usable sandbox|SUID sandbox|new namespace|FATAL:.*(?:sandbox|zygote|credentials\.cc)"
)
"""What Playwright and Chromium log when the system refuses a part of the sandbox."""


class Chromium:
    """A running Chromium. It is controlled over a pipe, so it exits even if our process is killed."""

    def __init__(self, browser: Browser, process: psutil.Process | None, parts: AsyncExitStack, agent: str) -> None:
        self._browser, self._process, self._parts, self._user_agent = browser, process, parts, agent
        self._killed = False

    @classmethod
    async def launch(cls, settings: Settings) -> Self:
        try:
            async with AsyncExitStack() as parts:
                # Each page gets its own proxy. This one blocks Chromium's background traffic.
                dead_end = await parts.enter_async_context(Proxy(refuse_all))
                folders = parts.enter_context(ExitStack())
                driver = await parts.enter_async_context(async_playwright())
                browser = await _start(driver.chromium, settings, dead_end, folders)
                return cls(browser, await _main_process(browser), parts.pop_all(), settings.user_agent)
        except (Error, OSError) as error:
            raise _not_started(error, settings) from error

    @property
    def alive(self) -> bool:
        # If Playwright's driver is killed, calls can hang with no event. Chromium then exits, so check the process.
        try:
            exited = self._process is not None and self._process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            exited = True
        return not (exited or self._killed) and self._browser.is_connected()

    @asynccontextmanager
    async def fresh_context(self, proxy: Proxy, target: Target) -> AsyncIterator[BrowserContext]:
        """No cookies, storage or cache from any other visit."""
        try:
            async with asyncio.timeout(_LAUNCH_SECONDS):
                context = await self._browser.new_context(
                    proxy={"server": proxy.url, "bypass": _BYPASS_NOTHING},
                    user_agent=self._user_agent,
                    http_credentials=_credentials(target),
                    accept_downloads=False,
                    service_workers="block",
                )
        except (Error, TimeoutError):
            self._kill()
            raise
        try:
            yield context
        finally:
            try:
                async with asyncio.timeout(_CLOSE_SECONDS):
                    await context.close()
            except (Error, TimeoutError):
                self._kill()

    async def close(self) -> None:
        try:
            async with asyncio.timeout(_CLOSE_SECONDS):
                await self._browser.close()
        except (Error, TimeoutError):
            self._kill()
        finally:
            await self._parts.aclose()

    def _kill(self) -> None:
        self._killed = True
        if self._process:
            with suppress(psutil.NoSuchProcess):
                self._process.kill()


def first_line(error: Exception) -> str:
    """Playwright appends its whole call log to a message."""
    return str(error).partition("\n")[0].rstrip(". ") or type(error).__name__


def _credentials(target: Target) -> HttpCredentials | None:
    if not target.login:
        return None
    name, _, password = target.login.decode(errors="replace").partition(":")
    return {"username": name, "password": password, "origin": target.origin}


def find_executable(chromium: BrowserType, named: str | None) -> str:
    for candidate in [named] if named else [chromium.executable_path, *_NAMES_ON_PATH]:
        if found := shutil.which(candidate):
            return found
    raise BrowserMissing(
        f"The browser setting names {named}, which is not a program." if named else "No Chromium was found."
    )


async def _start(chromium: BrowserType, settings: Settings, proxy: Proxy, folders: ExitStack) -> Browser:
    executable = find_executable(chromium, settings.browser)
    changes_user = settings.browser_sandbox and unprivileged.is_root()
    with unprivileged.launcher(executable, folders) if changes_user else nullcontext(executable) as program:
        return await chromium.launch(
            executable_path=program,
            args=[*_FLAGS, f"--user-agent={settings.user_agent}"],
            ignore_default_args=["--disable-popup-blocking"],
            proxy={"server": proxy.url, "bypass": _BYPASS_NOTHING},
            chromium_sandbox=settings.browser_sandbox,
            # Ctrl-C reaches the whole process group; when to stop is our caller's decision.
            handle_sigint=False,
            timeout=_LAUNCH_SECONDS * 1000,
        )


def _not_started(error: Exception, settings: Settings) -> BrowserMissing:
    if settings.browser_sandbox:
        if said := re.search(f"{unprivileged.FAILED}.*", str(error)):
            return NoUnprivilegedUser(f"{said[0]}.")
        if _NO_SANDBOX.search(str(error)):
            return SandboxMissing("This system allows Chromium no sandbox.")
    how = " with its sandbox (browser_sandbox)" if settings.browser_sandbox else ""
    return BrowserMissing(f"Chromium could not be started{how}: {first_line(error)}.")


async def _main_process(browser: Browser) -> psutil.Process | None:
    """Chromium's main process, or None if we cannot see it, as under Flatpak."""
    session = await browser.new_browser_cdp_session()
    processes = (await session.send("SystemInfo.getProcessInfo"))["processInfo"]
    ids = {process["id"] for process in processes if process["type"] == "browser"}
    return next((child for child in psutil.Process().children(recursive=True) if child.pid in ids), None)
