"""Finds feeds that fail, or are silent, for longer than their own past explains."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import takewhile
from math import log

from parcferme.model.reasons import Stage
from parcferme.store.queries.history import Feed, arrivals, recent_polls
from parcferme.store.store import Store
from parcferme.store.writes.alerts import Kind, Symptom

_HISTORY_POLLS = 200
_FEWEST_FAILED_POLLS, _MOST_FAILED_POLLS = 3, 12  # The second holds however flaky the feed has been.
_SHORTEST_FAILURE = timedelta(minutes=20)  # Three polls at the default pace; a server's restart is shorter.
_GOOD_POLLS_TO_RECOVER = 2
_EVIDENCE = 12.0  # Minus the log of the chance. Chosen on the healthy rhythms of tests/watch/test_feeds.py.
_SHORTEST_SILENCE = timedelta(hours=6)
_HISTORY_ARRIVALS = 4000  # Four weeks of polls at the default pace.
_HISTORY_WEEKS = 4
_ARRIVALS_PER_HOUR = 2  # More are a burst, which says no more about that hour of other days.
_DAY, _WEEK = 24, 7 * 24  # hours


def feed_symptoms(store: Store, feeds: Sequence[Feed], alerted: Collection[str]) -> Iterator[Symptom]:
    """`alerted` names the feeds already known to fail."""
    together: dict[str, list[Feed]] = defaultdict(list)
    for feed in feeds:
        if symptom := _failing(store, feed, feed.name in alerted):
            yield symptom
        elif feed.source:
            # An index's sitemaps fill up and fall silent one by one, so they are judged together.
            together[feed.source if "sitemap" in feed.kind else feed.name].append(feed)
    for name, group in together.items():
        latest = max(group, key=lambda feed: feed.polled_at)
        last = [at for at, _ in arrivals(store, group, 1)]
        if not last or latest.polled_at - last[0] < _SHORTEST_SILENCE:
            continue
        if is_silent(arrivals(store, group, _HISTORY_ARRIVALS), latest.polled_at):
            hours = (latest.polled_at - last[0]) / timedelta(hours=1)
            summary = f"The feed has listed nothing new for {hours:.0f} hours, in which it usually does."
            yield Symptom(Kind.FEED_SILENT, latest.source, Stage.INGEST, last[0], summary, (latest.name,), name)


def _failing(store: Store, feed: Feed, alerted: bool) -> Symptom | None:
    latest = recent_polls(store, feed, _GOOD_POLLS_TO_RECOVER if alerted else 1)
    if not any(poll.reason for poll in latest):
        return None
    polls = recent_polls(store, feed, _HISTORY_POLLS)
    failed = list(takewhile(lambda poll: poll.reason, polls if polls[0].reason else polls[1:]))
    earlier = polls[len(failed) :]
    flakiness = (sum(poll.reason is not None for poll in earlier) + 0.5) / (len(earlier) + 1) if earlier else 1e-3
    needed = min(_MOST_FAILED_POLLS, max(_FEWEST_FAILED_POLLS, _EVIDENCE / -log(flakiness)))
    if not failed or not (alerted or (len(failed) >= needed and failed[0].at - failed[-1].at >= _SHORTEST_FAILURE)):
        return None
    summary = f"{len(failed)} polls in a row failed, the last with {failed[0].reason}."
    return Symptom(
        Kind.FEED_FAILING, feed.source, str(failed[0].stage), failed[-1].at, summary, (feed.name,), feed.name
    )


def is_silent(arrived: Sequence[tuple[datetime, int]], until: datetime) -> bool:
    """Compare each hour since the last arrival with the same hour of the weeks before that arrival."""
    counts: Counter[int] = Counter()
    for moment, new in arrived:
        counts[_hour(moment)] += new
    first, last = min(counts), max(counts)
    del counts[first]  # The first poll brings the whole backlog.
    start = max(first + 1, last - _HISTORY_WEEKS * _WEEK)
    evidence = 0.0
    for hour in range(last + 1, _hour(until)):
        alike = list(range(start + (hour - start) % _WEEK, last + 1, _WEEK))
        if not alike and _is_midweek(hour):  # In the first week, compare with other working days.
            alike = [past for past in range(start + (hour - start) % _DAY, last + 1, _DAY) if _is_midweek(past)]
        if alike:
            # Were the rate the same, each earlier arrival had one chance in len + 1 of falling in this hour instead.
            evidence += sum(min(counts[past], _ARRIVALS_PER_HOUR) for past in alike) * log(1 + 1 / len(alike))
        if evidence >= _EVIDENCE:
            return True
    return False


def _hour(moment: datetime) -> int:
    return int(moment.timestamp() // 3600)


def _is_midweek(hour: int) -> bool:
    """From Monday noon to Friday noon, UTC, it is Saturday or Sunday almost nowhere."""
    moment = datetime.fromtimestamp(hour * 3600, UTC)
    return (0, 12) <= (moment.weekday(), moment.hour) < (4, 12)
