"""A page that came without an address counts under the site that it declares."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.command import parcferme
from tests.support.pages import PARAGRAPHS, article, numbered
from tests.support.served import served


def test_saved_pages_have_a_source(page):
    saved = {
        "canonical.html": article(head='<link rel="canonical" href="https://www.gridline.example/f1/sarrin">'),
        "shared.html": article("Rain at Sarrin", head='<meta property="og:url" content="https://gridline.example/2">'),
        "named.html": numbered(1).replace("Gridline", "The Paddock Post"),
        "bare.txt": "\n\n".join(["Okonde wins at Lake Sarrin", *PARAGRAPHS]),
    }
    for name, content in saved.items():
        Path(name).write_text(content, encoding="utf-8")
    parcferme("run", *saved)
    with served("--workers", "1") as server:
        for site, records in (("gridline.example", 2), ("the paddock post", 1), ("Without an address", 1)):
            page.goto(server.url("/sources"))
            page.get_by_role("link", name=site).click()
            expect(page.locator(".results li")).to_have_count(records)
