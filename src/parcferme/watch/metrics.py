"""Prometheus metrics. They are read from the ledger, so they cover every run and survive restarts."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from prometheus_client import CollectorRegistry, generate_latest, start_http_server, write_to_textfile
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from parcferme.model.record import Status
from parcferme.store.ledger.tables import WAITING
from parcferme.store.queries.totals import Totals, totals
from parcferme.store.store import Store
from parcferme.store.writes.alerts import Kind, open_alerts, undelivered_notices
from parcferme.store.writes.canaries import latest_canary

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"


def metrics(store: Store) -> bytes:
    """Every label's values come from a closed list; sources are not labels."""
    return generate_latest(_registry(store))


def write_metrics(store: Store, path: Path) -> None:
    """Whole or not at all, as a textfile collector needs."""
    write_to_textfile(str(path), _registry(store))


@contextmanager
def serving_metrics(store: Store, port: int) -> Iterator[None]:
    try:
        server, _ = start_http_server(port, "127.0.0.1", _registry(store))
    except OSError as error:
        raise OSError(f"Metrics cannot be served on port {port}: {error.strerror}.") from error
    with server:
        try:
            yield
        finally:
            server.shutdown()


def _registry(store: Store) -> CollectorRegistry:
    registry = CollectorRegistry()
    registry.register(_Ledger(store))
    return registry


@dataclass(frozen=True)
class _Ledger(Collector):
    store: Store

    def collect(self) -> Iterator[Metric]:
        found = totals(self.store)
        yield from _accounts(found)
        yield from _work_done(found)
        kinds = Counter(alert.kind for alert in open_alerts(self.store))
        yield _gauge("open_alerts", "Open alerts.", ["kind"], {(kind,): kinds[kind] for kind in Kind})
        yield _gauge("undelivered_notices", "Owed to the webhook.", [], {(): len(undelivered_notices(self.store))})
        if canary := latest_canary(self.store):
            yield _gauge("canary_passed", "Whether the latest canary passed.", [], {(): canary.passed})
            yield from _moment("canary", "When the latest canary was sent.", canary.sent_at)
        yield from _moment("last_poll", "When a feed or other container was last read.", found.polled_at)
        yield from _moment("oldest_waiting", "When the oldest waiting input was admitted.", found.waiting_since)


def _accounts(found: Totals) -> Iterator[Metric]:
    states: dict[tuple[str, ...], int] = {(kind, state): 0 for kind in ("article", "container") for state in Status}
    states |= {("article", WAITING): found.waiting_articles, ("container", WAITING): found.waiting_containers}
    for total in found.decided:
        states["article" if total.is_article else "container", total.status] += total.current
    yield _gauge("inputs", "Admitted inputs, by their present state.", ["kind", "state"], states)


def _work_done(found: Totals) -> Iterator[Metric]:
    labels = ["kind", "status", "stage", "reason"]
    decided = CounterMetricFamily("parcferme_outcomes", "Outcomes, retries included and replays not.", labels=labels)
    for total in found.decided:
        kind = "article" if total.is_article else "container"
        decided.add_metric([kind, total.status, total.stage or "", total.reason or ""], total.outcomes)
    yield decided
    for name in ("raw_bytes", "text_chars", "filled_fields"):
        value = sum(getattr(total, name) for total in found.decided if total.is_article)
        yield CounterMetricFamily(f"parcferme_{name}", f"The sum of {name} over articles' outcomes.", value)


def _gauge(name: str, meaning: str, labels: list[str], values: dict[tuple[str, ...], int]) -> Metric:
    gauge = GaugeMetricFamily(f"parcferme_{name}", meaning, labels=labels)
    for label_values, value in values.items():
        gauge.add_metric([str(label) for label in label_values], value)
    return gauge


def _moment(name: str, meaning: str, moment: datetime | None) -> Iterator[Metric]:
    """What never happened has no sample, rather than one from 1970."""
    if moment:
        yield GaugeMetricFamily(f"parcferme_{name}_timestamp_seconds", meaning, moment.timestamp())
