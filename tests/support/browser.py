"""The machine's own Chromium, as the tests start it."""

import shlex
from pathlib import Path

from playwright.async_api import async_playwright

from parcferme.fetch.chromium import Chromium, find_executable
from parcferme.fetch.missing import SandboxMissing
from parcferme.settings.schema import Settings


async def sandbox_is_allowed():
    try:
        await (await Chromium.launch(Settings())).close()
    except SandboxMissing:
        return False
    return True


async def installed_chromium():
    async with async_playwright() as driver:
        return find_executable(driver.chromium, None)


def program_that_runs(*command):
    """A value for the `browser` setting: `command`, with Playwright's arguments after it."""
    script = Path("own-chromium").absolute()
    script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    script.chmod(0o755)
    return str(script)
