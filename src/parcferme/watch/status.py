"""The status report: coverage, the canary and alerts."""

from parcferme.store.queries.reports import DailyCoverage, daily_coverage
from parcferme.store.queries.selection import Selection
from parcferme.store.store import Store
from parcferme.store.writes.alerts import Alert, Notice, open_alerts, undelivered_notices
from parcferme.store.writes.canaries import CanaryResult, latest_canary


class StatusReport(DailyCoverage):
    canary: CanaryResult | None
    """None if it has never been sent."""
    alerts: tuple[Alert, ...]
    """The open ones, oldest first."""
    undelivered: tuple[Notice, ...]


def status_report(store: Store, selection: Selection) -> StatusReport:
    """The selection narrows the counts only."""
    return StatusReport(
        **vars(daily_coverage(store, selection)),
        canary=latest_canary(store),
        alerts=tuple(open_alerts(store)),
        undelivered=tuple(undelivered_notices(store)),
    )
