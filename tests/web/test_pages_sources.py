"""The figures on the sources page and the overview, as Chromium shows them."""

import pytest
from playwright.sync_api import expect

from parcferme.analyse import pipeline
from tests.support.command import LOOPBACK, parcferme
from tests.support.feeds import item, rss
from tests.support.ledger import Ledger
from tests.support.pages import article, shell
from tests.support.served import served
from tests.support.site import Site


def row(page, site):
    return page.locator(".sources tbody tr").filter(has=page.get_by_role("link", name=site, exact=True))


@pytest.fixture
def ledger():
    made = Ledger()
    with made.store:
        yield made


def test_waiting_inputs_are_not_losses_and_each_share_has_its_label_on_a_phone(ledger, page):
    ledger.add("https://busy.example/1", article())
    ledger.add("https://broken.example/1", article())
    ledger.add("https://broken.example/2", shell())
    for site, number in [("new", 0), *(("busy", number) for number in range(2, 9))]:
        ledger.add(f"https://{site}.example/{number}")
    with served("--workers", "1") as server:
        page.set_viewport_size({"width": 360, "height": 700})
        page.goto(server.url("/sources"))
        expect(page.locator(".sources tbody th").first).to_contain_text("broken.example")
        expect(row(page, "busy.example").locator(".coverage")).to_have_text("100% of 1 read")
        expect(row(page, "new.example").locator(".coverage")).to_have_text("None read yet")
        labels = row(page, "broken.example").locator("td")
        shown = labels.evaluate_all("all => all.map(cell => getComputedStyle(cell, '::before').content)")
        assert shown == ['"Sound sheets"', '"Volume"', '"Text length"', '"Failures"']
        page.goto(server.url("/overview"))
        expect(page.locator("h1")).to_have_text("67% of articles read so far gave a sound sheet")


@pytest.mark.parametrize("days", [3, 30, 31, 400])
def test_a_rows_counts_and_trends_cover_the_same_period(ledger, page, days):
    ledger.add("https://old.example/1", shell())
    ledger.add("https://old.example/2", shell())
    ledger.wait(1)
    ledger.add("https://old.example/3", shell())
    ledger.wait(days - 1)
    ledger.add("https://old.example/4", article())
    with served("--workers", "1") as server:
        page.goto(server.url("/sources"))
        expect(row(page, "old.example").locator("td")).to_contain_text(
            ["25%", "4 articles", "characters", "75% failed"]
        )


def test_a_dead_feed_marks_its_own_site_and_the_one_that_it_lists(either_store, site, page):
    with Site() as elsewhere, Site() as poor:
        listing = rss(item(site.serve("/story", article())))
        feed = elsewhere.serve("/feed", listing, content_type="application/rss+xml")
        assert parcferme("run", feed, poor.url("/missing"), "--no-render", *LOOPBACK).code == 3
        elsewhere.serve("/feed", "Gone", status=410)
        assert parcferme("run", feed, "--no-render", *LOOPBACK).code == 3
        with served("--workers", "1", *LOOPBACK) as server:
            page.goto(server.url("/sources"))
            for each in (site, elsewhere):
                expect(row(page, f"{each.host}:{each.port}")).to_contain_text("Feed failing since")
            expect(page.locator(".sources tbody th").last).to_contain_text(f"{poor.host}:{poor.port}")
            elsewhere.serve("/feed", listing, content_type="application/rss+xml")
            page.get_by_role("link", name="Feed failing").first.click()
            page.get_by_role("button", name="Retry").click()
            expect(page.locator("main")).not_to_contain_text("Working", timeout=90_000)
            page.goto(server.url("/sources"))
            expect(page.locator("main")).not_to_contain_text("failing")


def test_the_funnel_counts_sheets_that_lost_their_assessment(ledger, page, monkeypatch):
    ledger.add("https://sound.example/1", article())
    monkeypatch.setattr(pipeline, "assess", lambda *_, **__: 1 / 0)
    ledger.add("https://sound.example/2", article("A report that nothing could assess"))
    with served("--workers", "1") as server:
        page.goto(server.url("/overview"))
        expect(page.locator(".funnel li").last).to_contain_text("50% left after assess")
        page.get_by_role("link", name="1 lost at assess").click()
        expect(page.locator(".results h2")).to_have_text(["A report that nothing could assess"])
