"""Saves docs/stories.png: the front page, over the demo's pages. It needs Chromium, and a font for Hindi."""

import re
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import parcferme
from parcferme.fetch.chromium import find_executable

PICTURE = Path(__file__).parent.parent / "docs" / "stories.png"
# The demo serves all its pages from one loopback address, so here each is given its own site.
PAGES = {
    "report-en.html": "https://scrutineer.example/motogp/sarrin-sprint-report",
    "second-report.html": "https://paddockpost.example/motogp/duarte-denies-morrow",
    "walled-report.html": "https://apexweekly.example/motogp/how-duarte-won",
    "report-hi.html": "https://khelpath.example/f1/neelgarh-grand-prix",
    "embedded-json.html": "https://scrutineer.example/business/brask-buys-battery-maker",
}


def main() -> None:
    folder = files("parcferme.cli") / "demo_pages"
    rows = [{"url": url, "html": (folder / name).read_text("utf-8")} for name, url in PAGES.items()]
    with TemporaryDirectory() as store:
        list(parcferme.run(rows, store=store))
        command = (sys.executable, "-m", "parcferme", "serve", "--port", "0", "--store", store)
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                save_picture(re.search(r"http://\S+", server.stderr.readline())[0])
            finally:
                server.terminate()


def save_picture(address: str) -> None:
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=find_executable(driver.chromium, None))
        page = browser.new_page(viewport={"width": 1000, "height": 900})
        page.goto(address)
        stories = page.locator(".stories").bounding_box()
        page.screenshot(path=PICTURE, clip={"x": 0, "y": 0, "width": 1000, "height": stories["y"] + stories["height"]})


if __name__ == "__main__":
    main()
