from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from aiohttp import web

from parcferme.watch.gaps import FeedEntry, rolled_over
from tests.support import pages
from tests.support.command import LOOPBACK, parcferme
from tests.support.feeds import item, rss

START = datetime(2026, 3, 2, tzinfo=UTC)


def dated(*hours, name="story"):
    return [FeedEntry(frozenset({f"{name}-{hour}"}), START + timedelta(hours=hour)) for hour in hours]


@pytest.mark.parametrize(
    ("before", "after", "is_gap"),
    [
        pytest.param(dated(1, 2, 3), dated(8, 9, 10), True, id="rolled over"),
        pytest.param(dated(1, 2, 3), dated(3, 9, 10), False, id="one in common"),
        pytest.param(dated(0, 2, 3), dated(0, 9, 10), True, id="only a pinned story in common"),
        pytest.param(dated(1, 2, 3), dated(1, 2, 4), False, id="the newest was taken down"),
        pytest.param(dated(1, 2, 3), dated(2, 3, 4, name="moved"), False, id="new addresses"),
        pytest.param(dated(8, 9, 10), dated(1, 2, 3), False, id="a stale copy"),
    ],
)
def test_a_gap_is_a_reply_that_does_not_reach_back_to_the_last(before, after, is_gap):
    assert rolled_over(before, after) is is_gap


def test_a_gap_among_stories_that_are_not_wanted_is_none():
    assert not rolled_over(dated(1, 2, 3), dated(8, 9, 10), since=START + timedelta(hours=9))


def test_once_reports_a_gap_and_takes_neither_since_nor_not_modified_for_one(site):
    def poll(*hours):
        async def feed(request):
            tag = f'"{hours[0]}"'
            if request.headers.get("If-None-Match") == tag:
                return web.Response(status=304)
            dates = {hour: format_datetime(START + timedelta(hours=hour)) for hour in hours}
            items = [item(site.serve(f"/{n}", pages.numbered(n)), f"<pubDate>{dates[n]}</pubDate>") for n in hours]
            return web.Response(text=rss(*items), headers={"ETag": tag})

        flags = ("--once", "--since", "2026-03-02T03:00", "--workers", 1, *LOOPBACK)
        ran = parcferme("watch", site.handle("/feed", feed), *flags)
        assert ran.code == 0
        return [line for line in ran.err.splitlines() if "rolled over" in line]

    assert poll(1, 2) == poll(2, 4) == poll(2, 4) == []
    assert ["ALERT" in line for line in poll(8, 9)] == [False, True]
