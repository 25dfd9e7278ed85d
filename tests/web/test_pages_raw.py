"""A record's page offers the bytes of each attempt, for as long as they are kept."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.command import LOOPBACK, parcferme
from tests.support.pages import article, shell
from tests.support.served import served

SECOND_PAGE = article(
    paragraphs=[
        *(f"The gearbox failed for the {word} time in testing at Dunmarrow, the team said." for word in "ab"),
        "Corvane has since ordered forty new casings from a boat yard.",
    ]
)
PAGER = '<div class="pager">Page 1 of 2 <a rel="next" href="/story/2">Next page</a></div>'
FIRST_PAGE = article(head='<link rel="next" href="/story/2">', after=PAGER)


def saved_bytes(page):
    links, bodies = page.locator(".attempts").get_by_role("link", name="Save").all(), []
    for link in links:
        with page.expect_download() as saving:
            link.click()
        bodies.append(Path(saving.value.path()).read_text(encoding="utf-8"))
    return bodies


@pytest.mark.parametrize("replayed", [False, True])
def test_each_page_of_a_story_can_be_seen_and_saved(site, page, replayed):
    site.serve("/story/2", SECOND_PAGE)
    (record,) = parcferme("run", site.serve("/story", FIRST_PAGE), *LOOPBACK).records
    if replayed:
        assert parcferme("replay").code == 0
    with served("--workers", "1") as server:
        page.goto(server.url(f"/records/{record.id}"))
        assert sorted(saved_bytes(page)) == sorted([FIRST_PAGE, SECOND_PAGE])
        page.goto(server.url(f"/records/{record.id}/raw?sha256={record.attempts[1].sha256}"))
        expect(page.locator("pre")).to_have_text(SECOND_PAGE)
        assert server.get(f"/api/v1/records/{record.id}/raw?sha256={'0' * 64}").status == 404


def test_a_story_that_the_browser_recovered_offers_its_shell_too(site, page):
    site.serve("/app.js", f"document.body.innerHTML = {json.dumps(article())}", content_type="text/javascript")
    (record,) = parcferme("run", site.serve("/story", shell()), *LOOPBACK).records
    with served("--workers", "1") as server:
        page.goto(server.url(f"/records/{record.id}"))
        first, *_, last = saved_bytes(page)
    assert (first, "Amara Okonde won" in last) == (shell(), True)


def test_pruned_bytes_have_no_buttons(page, monkeypatch):
    for name in ("PARCFERME_KEEP_RAW", "PARCFERME_KEEP_FAILED_RAW"):
        monkeypatch.setenv(name, "0s")
    rows = "\n".join(json.dumps({"html": html}) for html in (article(), shell()))
    sound, failed = sorted(parcferme("run", "-", stdin=rows).records, key=lambda record: record.sheet is None)
    with served("--workers", "1") as server:
        for record in (sound, failed):
            page.goto(server.url(f"/records/{record.id}"))
            expect(page.locator("main")).to_contain_text("Raw bytes were pruned on")
            expect(page.locator("a[href*='/raw'], main form")).to_have_count(0)
            assert server.get(f"/records/{record.id}/raw").status == 410


def test_a_command_in_advice_is_set_as_code(site, page):
    with served("--workers", "1") as server:
        record = server.post("/api/v1/deconstruct", {"url": site.url("/private")}).json
        page.goto(server.url(f"/records/{record['id']}"))
        expect(page.locator(".advice code")).to_have_text("parcferme retry --allow-private")
        expect(page.locator("main")).not_to_contain_text("`")
