import random
from datetime import UTC, datetime, timedelta

import pytest

from parcferme.watch.feeds import is_silent

MONDAY = datetime(2026, 3, 2, tzinfo=UTC)


def rhythm(seed, days):
    """When ten-minute polls find something new on a healthy feed, somewhere in the world."""
    chance = random.Random(seed)
    zone, per_hour = timedelta(hours=chance.randint(-8, 10)), chance.choice((0.05, 0.3, 1, 4))
    weekend, night = chance.choice((0, 0.3, 1)), chance.choice((0, 0, 0.3))
    start = MONDAY + timedelta(hours=chance.randrange(168))
    arrived = [(start, 20)]
    for poll in range(1, days * 144):
        local = (at := start + timedelta(minutes=10 * poll)) + zone
        rate = per_hour * (weekend if local.weekday() > 4 else 1) * (1 if 8 <= local.hour < 19 else night)
        if chance.random() < rate / 6:
            arrived.append((at, chance.choice((1, 1, 1, 2, 5))))
    return arrived


def false_alarms(seeds, days):
    return sum(
        any(
            feed[at][0] - feed[at - 1][0] >= timedelta(hours=6) and is_silent(feed[:at], feed[at][0])
            for at in range(1, len(feed))
        )
        for feed in (rhythm(seed, days) for seed in seeds)
    )


def test_nights_weekends_and_slow_feeds_are_not_silence():
    assert false_alarms(range(80), 21) == 0


@pytest.mark.parametrize(("days", "quiet_hours", "silent_hours"), [(3, 18, 96), (19, 62, 96), (16, 14, 48)])
def test_an_office_feed_that_stops_is_silent_only_once_it_misses_working_hours(days, quiet_hours, silent_hours):
    moments = (MONDAY + timedelta(minutes=30 * step) for step in range(48 * days))
    arrived = [(at, 1) for at in moments if at.weekday() < 5 and 8 <= at.hour < 18]
    assert not is_silent(arrived, arrived[-1][0] + timedelta(hours=quiet_hours))
    assert is_silent(arrived, arrived[-1][0] + timedelta(hours=silent_hours))
