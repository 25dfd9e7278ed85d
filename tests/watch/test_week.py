"""A week at a desk: fifty sites on loopback, of which five break, under a clock that the test moves."""

import json
import random
from collections import Counter
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from pathlib import Path

from aiohttp import web

from parcferme.engine.loop import open_runner
from parcferme.engine.pool import Pool
from parcferme.engine.progress import Progress
from parcferme.settings.schema import Settings
from parcferme.store.queries.records import selected_records
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.totals import totals
from parcferme.store.writes.alerts import Kind, alerts_since, undelivered_notices
from parcferme.watch.watcher import Watcher
from tests.support import pages
from tests.support.command import LOOPBACK, parcferme
from tests.support.site import Site

MONDAY = datetime(2026, 3, 2, tzinfo=UTC)
POLL_HOURS = 4
BREAKS_AT, OUTAGE_ENDS = 72, 108  # hours
WALL = '<div class="paywall"><p>Subscribe to continue reading. Already a subscriber? Sign in.</p></div>'
DRIVERS = ("Amara Okonde", "Nils Lindqvar", "Tomas Reval", "Ines Carvalho", "Ravi Menon", "Greta Holm")
DEEDS = ("gained {} places after the restart", "lost {} seconds in the pit lane", "led {} laps on worn tyres")


class Paper:
    def __init__(self, site, habit, seed, clock):
        self.site, self.habit, self.clock, self.random = site, habit, clock, random.Random(seed)
        self.source, self.stories = f"{site.host}:{site.port}", []
        self.feed = site.handle("/feed", self._feed)
        self.paragraphs = self.random.choice((7, 9, 12))

    def publish(self):
        hour, now = self.clock.hour, self.clock()
        usual = {
            "office": 2 * (now.weekday() < 5 and 8 <= now.hour <= 16),
            "daytime": now.hour >= 8 and self.random.random() < 0.6,
            "rare": self.random.random() < 0.1,
            "stalled": 2 * (hour < BREAKS_AT),
        }
        for _ in range(usual.get(self.habit, 1)):
            path = f"/2026/03/story-{len(self.stories)}"
            self.stories.append((hour, self.site.handle(path, self._story(len(self.stories)))))

    def _is_down(self, since):
        return self.habit == "outage" and since <= self.clock.hour < OUTAGE_ENDS

    async def _feed(self, request):
        if self.habit == "dead" and self.clock.hour >= BREAKS_AT:
            return web.Response(status=404, text="Not found")
        if self._is_down(BREAKS_AT + 16) or (self.habit == "flaky" and self.random.random() < 0.1):
            return web.Response(status=503, text="Unavailable")
        items = "".join(f"<item><link>{url}</link></item>" for _, url in self.stories[-15:])
        feed = f'<?xml version="1.0"?><rss version="2.0"><channel><title>Gridline</title>{items}</channel></rss>'
        return web.Response(text=feed, content_type="application/rss+xml")

    def _story(self, number):
        chance, broken = self.random, self.clock.hour >= BREAKS_AT
        count = 2 if self.habit == "briefs" and chance.random() < 0.25 else self.paragraphs + chance.randint(-2, 3)
        body = [
            f"{chance.choice(DRIVERS)} {chance.choice(DEEDS).format(chance.randint(2, 40))} on Sunday, and the team"
            f" said that car {chance.randint(2, 99)} would be checked before the next race."
            for _ in range(count)
        ]
        title = f"{chance.choice(DRIVERS)} wins round {number} at Lake Sarrin"
        page = pages.article(title, body)
        if (self.habit == "paywall" and broken) or (self.habit == "metered" and chance.random() < 0.3):
            page = pages.article(title, body[:1], after=WALL)
        elif self.habit == "scripts" and broken:
            page = pages.shell()
        elif self.habit == "redesign" and broken:
            rest = "".join(f"<p>{paragraph}</p>" for paragraph in body[3:])
            page = pages.article(title, body[:3], after=f'<aside class="related comments">{rest}</aside>')

        async def reply(request):
            if self._is_down(BREAKS_AT):
                return web.Response(status=503, text="Unavailable")
            return web.Response(text=page, content_type="text/html")

        return reply


class Clock:
    hour = 0

    def __call__(self):
        return MONDAY + timedelta(hours=self.hour)


async def test_each_incident_of_a_week_raises_one_alert_and_what_can_be_recovered_is(site):
    posted, emitted, clock = [], [], Clock()

    async def hook(request):
        posted.append(json.loads(await request.text())["text"])
        return web.Response(text="ok")

    async def emit(done):
        emitted.append(done.record)

    broken = ["redesign", "paywall", "scripts", "dead", "stalled", "outage"]
    healthy = ["metered"] * 2 + ["briefs"] * 2 + ["flaky"] * 2 + ["office"] * 4 + ["daytime"] * 10 + ["rare"] * 24
    settings = Settings(
        allow_private=True, delay=0, retries=0, render=False, workers=1, webhook=site.handle("/hook", hook)
    )
    with ExitStack() as sites:
        papers = [Paper(sites.enter_context(Site()), habit, seed, clock) for seed, habit in enumerate(broken + healthy)]
        by_habit = {paper.habit: paper for paper in papers}
        Path("sources.txt").write_text("\n".join(paper.feed for paper in papers))
        async with Pool(settings) as pool:
            for day in range(7):  # It is restarted each night.
                async with open_runner(settings, pool, clock=clock) as runner:
                    watcher = Watcher(runner, ["sources.txt"], emit)
                    for clock.hour in range(24 * day, 24 * day + 24, POLL_HOURS):
                        for paper in papers:
                            paper.publish()
                        await watcher.once(Progress())
        store = runner.store

        alerts = alerts_since(store, MONDAY)
        habits = {paper.source: paper.habit for paper in papers}
        assert Counter(habits.get(alert.source) for alert in alerts) == Counter(broken), posted
        raised = {habits[alert.source]: alert for alert in alerts}
        assert {habit: (alert.kind, alert.stage) for habit, alert in raised.items() if habit != "outage"} == {
            "redesign": (Kind.TEXT_LENGTH, "parse"),
            "paywall": (Kind.FAULTS, "ingest"),
            "scripts": (Kind.FAULTS, "ingest"),
            "dead": (Kind.FEED_FAILING, "ingest"),
            "stalled": (Kind.FEED_SILENT, "ingest"),
        }
        for habit, alert in raised.items():
            opened = (alert.opened_at - MONDAY) / timedelta(hours=1)
            assert sum(BREAKS_AT <= hour <= opened for hour, _ in by_habit[habit].stories) <= 20
            assert abs(alert.since - MONDAY - timedelta(hours=BREAKS_AT)) <= timedelta(hours=16)
            [text] = [text for text in posted if text.startswith(f"ALERT {alert.source},")]
            assert alert.examples[0] in text
        assert [habit for habit, alert in raised.items() if alert.closed_at] == ["outage"]
        assert len(posted) == len(broken) + 1
        assert not undelivered_notices(store)

        def records(habit):
            return list(selected_records(store, Selection(sources=(by_habit[habit].source,))))

        # The watch's own retries have mended most of the outage; `retry` takes the rest, and no wall gives way.
        assert any(
            record.fault for record in emitted if record.input in dict(map(reversed, by_habit["outage"].stories))
        )
        walled = sum(record.fault.reason == "paywall" for record in records("paywall") if record.fault)
        assert parcferme("retry", "--no-render", "--workers", 1, *LOOPBACK).code == 3
        assert [record.status for record in records("outage")] == ["OK"] * len(by_habit["outage"].stories)
        assert sum(record.fault.reason == "paywall" for record in records("paywall") if record.fault) == walled > 0

    assert sum(record.article.text.count("\n\n") == 2 for record in records("redesign")) >= 20
    Path("parcferme.toml").write_text('[sites."127.0.0.1"]\nbody = "article p"\n')
    assert parcferme("replay", "--workers", 1, "--source", by_habit["redesign"].source).code == 0
    assert all(record.article.text.count("\n\n") >= 4 for record in records("redesign"))

    accounts = totals(store)
    listed = sum(hour < BREAKS_AT or paper.habit != "dead" for paper in papers for hour, _ in paper.stories)
    unlisted = sum(
        not paper.site.count(url.removeprefix(paper.site.url("")))
        for paper in papers
        if paper.habit == "flaky"
        for _, url in paper.stories
    )
    assert (accounts.waiting_articles, accounts.waiting_containers) == (0, 0)
    assert sum(total.current for total in accounts.decided if total.is_article) == listed - unlisted
    store.database.close()
