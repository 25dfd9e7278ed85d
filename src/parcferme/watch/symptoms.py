"""Reads the ledger for all that is wrong now."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from parcferme.model.reasons import Stage
from parcferme.store.queries import history
from parcferme.store.store import Store
from parcferme.store.writes.alerts import Alert, Kind, Symptom
from parcferme.store.writes.canaries import latest_canary
from parcferme.watch.drift import EXAMPLES, HISTORY_ARTICLES, drifts, has_recovered
from parcferme.watch.feeds import feed_symptoms
from parcferme.watch.gaps import gap_symptoms

LONGEST_WAIT = timedelta(hours=1)  # Six polls at the default pace.
BUG_MEMORY = timedelta(days=1)  # Or a bug that only some pages trigger would alert all day.
_FIRST_LOOK_BACK = timedelta(days=7)
_DROPPED_AFTER = timedelta(days=1)  # A feed that is left unread this long while others are read is off the list.
_FEWEST_SOURCES_DOWN = 5  # And at least half of all sources. Fewer get an alert each.
_OF_FEEDS = (Kind.FEED_FAILING, Kind.FEED_SILENT, Kind.NETWORK)


class SymptomFinder:
    """Remembers how far it has read, only to save work: a new one finds the same."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._read_to = 0

    def symptoms(self, alerts: Sequence[Alert]) -> list[Symptom]:
        """`alerts` are the open ones and those lately closed."""
        store, now = self._store, self._store.clock()
        known = [symptom for alert in alerts if not alert.closed_at for symptom in alert.symptoms]
        newest, sources = history.sources_after(store, self._read_to, now - _FIRST_LOOK_BACK)
        found = [*self._of_line(known, now), *gap_symptoms(store, now)]
        is_broken = any(symptom.kind is Kind.CANARY for symptom in found)
        if newest == self._read_to or is_broken:  # While the pipeline is broken, no source is judged.
            return found + [symptom for symptom in known if symptom.baseline or symptom.kind in _OF_FEEDS]
        found += self._of_feeds(known)
        found += [symptom for symptom in known if symptom.baseline and symptom.source not in sources]
        for source in sorted(sources):
            found += self._of_articles(source, alerts, known, now)
        self._read_to = newest
        return found

    def start_again(self) -> None:
        """Read everything again next time, because the last findings could not be acted on."""
        self._read_to = 0

    def _of_line(self, known: Sequence[Symptom], now: datetime) -> Iterator[Symptom]:
        store = self._store
        if (canary := latest_canary(store)) and not canary.passed:
            yield Symptom(Kind.CANARY, "", str(canary.stage), canary.sent_at, canary.summary, ("canary",))
        after = 0 if any(symptom.kind is Kind.INTERNAL_ERROR for symptom in known) else self._read_to
        if bugs := history.internal_errors(store, after, now - BUG_MEMORY, EXAMPLES):
            summary = f"A bug in parcferme gave internal_error{_on(bugs)}; the records hold the traceback."
            yield Symptom(Kind.INTERNAL_ERROR, "", str(bugs[0].stage), bugs[0].at, summary, _names(bugs))
        count, late = history.waiting_from_before(store, now - LONGEST_WAIT, EXAMPLES)
        if count:
            summary = f"Inputs have waited for over an hour: {count:,}, the first{_on(late)}."
            yield Symptom(Kind.WAITING, "", Stage.INGEST, late[0].at, summary, _names(late))

    def _of_feeds(self, known: Sequence[Symptom]) -> list[Symptom]:
        feeds = history.followed_feeds(self._store, _DROPPED_AFTER)
        alerted = {symptom.feed for symptom in known if symptom.kind is Kind.FEED_FAILING}
        found = list(feed_symptoms(self._store, feeds, alerted))
        fresh = [symptom for symptom in found if symptom.feed not in alerted and symptom.source]
        failing = [symptom for symptom in fresh if symptom.kind is Kind.FEED_FAILING]
        if not failing:
            return found
        remote = [feed for feed in feeds if feed.source and feed.name not in alerted]
        down = {feed.source for feed in remote if history.recent_polls(self._store, feed, 1)[0].reason}
        sources = {feed.source for feed in remote}
        if len(down) < max(_FEWEST_SOURCES_DOWN, len(sources) / 2):
            return found
        summary = f"Feeds of {len(down)} of {len(sources)} sources fail at once, so our network may be at fault."
        examples = tuple(symptom.feed for symptom in failing[:EXAMPLES])
        network = Symptom(Kind.NETWORK, "", Stage.INGEST, min(each.since for each in failing), summary, examples)
        keys = {symptom.key for symptom in known}
        return [network, *(symptom for symptom in found if symptom.key in keys or not symptom.source)]

    def _of_articles(
        self, source: str, alerts: Sequence[Alert], known: Sequence[Symptom], now: datetime
    ) -> list[Symptom]:
        # Articles from a past incident are no evidence of a new one, nor of what is usual.
        past = [
            (alert.since, alert.closed_at or now)
            for alert in alerts
            if alert.kind in (Kind.CANARY, Kind.NETWORK)
            or (alert.source == source and alert.closed_at and any(each.baseline for each in alert.symptoms))
        ]
        articles = history.recent_articles(self._store, source, HISTORY_ARTICLES, past)
        own = [symptom for symptom in known if symptom.baseline and symptom.source == source]
        if own and all(has_recovered(symptom, articles) for symptom in own):
            return []
        return own + [symptom for symptom in drifts(articles) if symptom.kind not in {each.kind for each in own}]


def _on(seen: Sequence[history.Observation]) -> str:
    sources = sorted({each.source for each in seen} - {""})
    return f" on {', '.join(sources)}" if sources else " on local input"


def _names(seen: Sequence[history.Observation]) -> tuple[str, ...]:
    return tuple(each.name for each in seen)
