import asyncio
import json
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from aiohttp import web
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import update

from parcferme.engine.loop import open_runner
from parcferme.engine.pool import Pool
from parcferme.engine.progress import Progress
from parcferme.model.evidence import amended
from parcferme.settings.schema import Settings
from parcferme.sources.base.names import id_of
from parcferme.sources.read import read_inputs
from parcferme.store.ledger.tables import outcomes
from parcferme.store.writes.admission import admit
from parcferme.store.writes.alerts import Kind, open_alerts, undelivered_notices
from parcferme.store.writes.canaries import note_canary
from parcferme.watch import watcher as watching
from parcferme.watch.incidents import Incidents
from parcferme.watch.metrics import metrics
from tests.support import pages
from tests.support.feeds import item, rss
from tests.support.site import Site


class Desk:
    def __init__(self, site):
        self.site, self.now = site, datetime(2026, 3, 2, tzinfo=UTC)
        self.posted, self.records, self.hook_status = [], [], 200

    async def hook(self, request):
        if self.hook_status == 200:
            self.posted.append(json.loads(await request.text())["text"])
        return web.Response(status=self.hook_status)

    async def emit(self, done):
        self.records.append(done.record)

    def lists(self, *urls, site=None):
        items = "".join(f"<item><link>{url}</link></item>" for url in urls)
        return (site or self.site).serve("/feed", f'<rss version="2.0"><channel>{items}</channel></rss>')

    def watcher(self):
        return watching.Watcher(self.runner, ["sources.txt"], self.emit)

    async def polls(self, count=1, minutes=10):
        """Each by a new watcher, as under cron."""
        for _ in range(count):
            self.now += timedelta(minutes=minutes)
            await self.watcher().once(Progress())

    def kinds(self):
        return [alert.kind for alert in open_alerts(self.store)]


@pytest.fixture
async def desk(site):
    desk = Desk(site)
    hook = site.handle("/hook/s3cret", desk.hook)
    settings = Settings(allow_private=True, delay=0, retries=0, render=False, workers=1, webhook=hook, every="0.1s")
    Path("sources.txt").write_text(desk.lists(site.serve("/first", pages.numbered(0))))
    async with Pool(settings) as pool, open_runner(settings, pool, clock=lambda: desk.now) as runner:
        desk.runner, desk.store = runner, runner.store
        yield desk


async def test_the_brief_is_posted_once_a_day_from_its_hour_on(desk, site):
    scraper = desk.runner.scraper
    scraper.settings = amended(scraper.settings, brief_at="7:00 Asia/Kolkata")
    desk.lists(site.serve("/story", pages.article()))
    await desk.polls(minutes=80)
    assert desk.posted == []
    desk.hook_status = 500
    await desk.polls()
    desk.hook_status = 200
    await desk.polls(minutes=1)
    assert desk.posted == []
    await desk.polls(3)
    (first,) = desk.posted
    assert pages.TITLE in first and "What is missing" in first
    await desk.polls(minutes=24 * 60)
    assert [pages.TITLE in text for text in desk.posted if "News brief" in text] == [True, False]


def events(caplog, event):
    facts = [getattr(record, "facts", {}) for record in caplog.records]
    return [each["input"] for each in facts if each.get("event") == event]


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


async def test_a_passing_failure_heals_and_a_lasting_one_is_given_up(desk, site):
    desk.lists(site.serve("/passing", status=503), site.serve("/lasting", status=503), site.url("/gone"))
    await desk.polls()
    site.serve("/passing", pages.article())
    await desk.polls(3, minutes=10)
    assert site.count("/lasting") == 2
    await desk.polls(8, minutes=480)
    assert [site.count(path) for path in ("/passing", "/lasting", "/gone")] == [2, 6, 1]
    assert [record.input for record in desk.records if record.status == "OK"] == [site.url("/passing")]


async def test_inputs_left_waiting_alert_and_are_taken_up_once(desk, site):
    left = [site.url("/first"), site.serve("/unlisted", pages.numbered(1))]
    admit(desk.store, "killed", list(read_inputs(left, desk.runner.scraper.settings)))
    desk.now += timedelta(hours=2)
    await desk.watcher().check()
    assert desk.kinds() == [Kind.WAITING]
    await desk.polls(2)
    assert [record.input for record in desk.records] == left
    assert [text.split()[0] for text in desk.posted] == ["ALERT", "RECOVERED"]


async def test_notices_outlast_a_failing_webhook_in_order_and_its_address_stays_secret(desk, site, caplog):
    desk.hook_status = 500
    site.serve("/feed", status=503)
    await desk.polls(3)
    desk.lists(site.url("/first"))
    await desk.polls(2)
    assert [notice.error for notice in undelivered_notices(desk.store)] == ["The webhook answered HTTP 500.", None]
    samples = {s.name: s.value for m in text_string_to_metric_families(metrics(desk.store).decode()) for s in m.samples}
    assert (samples["parcferme_undelivered_notices"], samples["parcferme_canary_passed"]) == (2, 1)
    desk.hook_status = 200
    await desk.polls(2)
    assert [text.split()[0] for text in desk.posted] == ["ALERT", "RECOVERED"]
    assert "HTTP 500" in caplog.text
    assert "s3cret" not in caplog.text
    assert not any(b"s3cret" in path.read_bytes() for path in Path("parcferme-store").glob("ledger*"))


async def test_many_sources_down_at_once_are_one_alert_and_one_that_stays_down_is_named(desk, site):
    with ExitStack() as stack:
        sites = [stack.enter_context(Site()) for _ in range(6)]
        Path("sources.txt").write_text("\n".join(each.serve("/feed", status=503) for each in sites))
        await desk.polls(5)
        assert desk.kinds() == [Kind.NETWORK]
        for each in sites[1:]:
            desk.lists(site.url("/first"), site=each)
        await desk.polls(2)
        assert [alert.examples for alert in open_alerts(desk.store)] == [(sites[0].url("/feed"),)]
    assert len(desk.posted) == 3


async def test_a_list_that_goes_missing_alerts_until_it_is_back(desk):
    await desk.polls()
    Path("sources.txt").rename("moved.txt")
    await desk.polls(3)
    assert [alert.examples for alert in open_alerts(desk.store)] == [("sources.txt",)]
    Path("moved.txt").rename("sources.txt")
    await desk.polls(2)
    assert desk.kinds() == []


async def test_a_failed_canary_and_a_bug_alert_once_and_recover(desk, site):
    await desk.polls()
    note_canary(desk.store, False, "parse", "The canary failed.")
    for _ in range(2):
        Incidents(desk.store, with_notices=True).check()
    assert desk.kinds() == [Kind.CANARY]
    await desk.polls()
    with desk.store.database.writing() as connection:
        connection.execute(
            update(outcomes).where(outcomes.c.is_article).values(stage="assess", reason="internal_error")
        )
    await desk.polls(2)
    [alert] = open_alerts(desk.store)
    assert (alert.kind, alert.stage, alert.examples) == (Kind.INTERNAL_ERROR, "assess", (site.url("/first"),))
    await desk.polls(minutes=25 * 60)
    assert [text.split()[0] for text in desk.posted] == ["ALERT", "RECOVERED"] * 2


async def test_a_long_poll_holds_up_no_alert(desk, site, monkeypatch):
    monkeypatch.setattr(watching, "CHECK_SECONDS", 0.05)
    desk.lists(site.handle("/slow", lambda request: asyncio.Event().wait()))
    task = asyncio.create_task(desk.watcher().forever())
    await until(lambda: site.count("/slow"))
    desk.now += timedelta(hours=2)
    await until(lambda: desk.posted)
    assert not desk.records
    task.cancel()
    await asyncio.wait([task])


async def test_a_stop_is_not_lost_when_it_comes_with_a_record():
    decided = asyncio.Event()
    task = asyncio.create_task(watching._until(decided))
    await asyncio.sleep(0.01)
    decided.set()
    await asyncio.sleep(0)
    was_running = task.cancel()
    await asyncio.wait([task])
    assert task.cancelled() is was_running


async def test_a_store_outage_is_told_and_outlived(desk, monkeypatch):
    monkeypatch.setattr(watching, "CHECK_SECONDS", 0.05)

    def rename(old, new):
        with desk.store.database.writing() as connection:
            connection.exec_driver_sql(f"ALTER TABLE {old} RENAME TO {new}")

    rename("runs", "away")
    task = asyncio.create_task(desk.watcher().forever())
    await until(lambda: desk.posted)
    rename("away", "runs")
    await until(lambda: len(desk.posted) > 1)
    task.cancel()
    await asyncio.wait([task])
    assert [text.split()[0] for text in desk.posted] == ["ALERT", "RECOVERED"]
    assert [record.status for record in desk.records] == ["OK"]


async def test_a_passing_failure_is_retried_however_late_and_the_last_try_is_told(desk, site, caplog):
    desk.lists(site.url("/first"), site.serve("/passing", status=503), site.serve("/lasting", status=503))
    await desk.polls()
    desk.lists(site.url("/first"))
    site.serve("/passing", pages.article())
    await desk.polls(4, minutes=4 * 24 * 60)
    assert ([site.count("/passing"), site.count("/lasting")], events(caplog, "gave_up")) == ([2, 5], [])
    await desk.polls(3, minutes=4 * 24 * 60)
    assert (site.count("/lasting"), events(caplog, "gave_up")) == (6, [site.url("/lasting")])


async def test_a_feed_that_rolled_over_is_one_alert_though_another_feed_had_the_stories(desk, site, caplog):
    def stories(*numbers):
        return [site.serve(f"/story-{number}", pages.numbered(number)) for number in numbers]

    other = site.serve("/other", rss(*map(item, stories(8, 9, 10))))
    Path("sources.txt").write_text(f"{other}\n{desk.lists(*stories(1, 2, 3))}")
    await desk.polls(2)
    desk.lists(*stories(3, 4))
    await desk.polls()
    site.serve("/feed", status=503)
    await desk.polls()
    desk.lists()
    await desk.polls()
    assert events(caplog, "gap") == []
    desk.lists(*stories(8, 9, 10))
    await desk.polls(2)
    assert (events(caplog, "gap"), desk.kinds()) == ([site.url("/feed")], [Kind.FEED_GAP])
    assert "between the polls of 2026-03-02 00:30 and 2026-03-02 01:00 UTC" in desk.posted[0]
    await desk.polls(minutes=25 * 60)
    assert [text.split()[0] for text in desk.posted] == ["ALERT", "RECOVERED"]


async def test_a_source_that_is_broken_from_its_first_day_is_one_alert_and_recovers(desk, site):
    barred = [site.serve(f"/barred-{number}", status=403) for number in range(40)]
    desk.lists(*barred)
    await desk.polls(2)
    [alert] = open_alerts(desk.store)
    assert (alert.kind, alert.summary[:35]) == (Kind.FAULTS, "40 of the last 40 articles ended in")
    desk.lists(barred[-1], *(site.serve(f"/story-{number}", pages.numbered(number)) for number in range(12)))
    await desk.polls(2)
    assert [text.split()[0] for text in desk.posted] == ["ALERT", "RECOVERED"]


async def test_feeds_that_differ_only_in_a_token_are_watched_apart(desk, site):
    good, bad = (f"{site.url('/feed')}?token=s3cr3t{number}" for number in (1, 2))
    site.serve("/feed?token=s3cr3t2", status=403)
    for order in ((bad, good), (good, bad)):
        Path("sources.txt").write_text("\n".join(order))
        await desk.polls(5)
        [alert] = open_alerts(desk.store)
        assert alert.examples == (f"{site.url('/feed')}?token=*** ({id_of(bad)})",)
    assert [text.split()[0] for text in desk.posted if "s3cr3t" not in text] == ["ALERT"]
