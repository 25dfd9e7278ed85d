"""`parcferme status`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from parcferme.cli import options
from parcferme.cli.reporting import print_report
from parcferme.cli.selecting import Filters, selection_of
from parcferme.cli.setting_flags import StoreSettings
from parcferme.formats.times import minute
from parcferme.model.record import Status

if TYPE_CHECKING:
    from parcferme.store.queries.reports import DayCoverage, SourceCoverage
    from parcferme.watch.status import StatusReport

_MOST_ROWS = 30
_HEADINGS = f"{'coverage':>10}{'admitted':>9}{'OK':>9}{'suspect':>9}{'failed':>9}{'waiting':>9}"


def status(filters: Filters, settings: StoreSettings, readable: options.Readable = None) -> None:
    """Print the accounts, the canary, open alerts, and coverage by source, day and reason."""
    from parcferme.store.store import open_store
    from parcferme.watch.status import status_report

    with open_store(settings) as opened:
        report = status_report(opened, selection_of(opened, filters))
    print_report(report, _lines(report), readable)


def _lines(report: "StatusReport") -> Iterator[str]:
    articles, canary = report.articles, report.canary
    yield f"Articles: {articles}"
    if articles.ok:
        yield f"  Of the OK: {articles.duplicates} copies, {articles.with_indeterminate} with indeterminate fields"
    yield f"Containers: {report.containers}"
    if canary:
        yield f"Canary, {minute(canary.sent_at)}: {canary.summary}"
    else:
        yield "Canary: not yet sent from this store."
    yield from _alert_lines(report)
    yield from _table("source, worst first", [(each.source or "(no address)", each) for each in report.sources])
    yield from _table("day (UTC)", [(str(each.day), each) for each in report.days])
    if report.reasons:
        yield from ("", f"{'articles':>10}{'containers':>12}  reason")
    for each in report.reasons:
        word = "suspect" if each.status is Status.SUSPECT else "failed "
        yield f"{each.articles:>10}{each.containers:>12}  {word} {each.stage}/{each.reason}"


def _alert_lines(report: "StatusReport") -> Iterator[str]:
    yield f"Open alerts: {len(report.alerts)}"
    for alert in report.alerts:
        yield f"  {alert.source or 'the line'}, at {alert.stage}, since {minute(alert.since)}: {alert.summary}"
        yield from (f"    {example}" for example in alert.examples)
    if report.undelivered:
        yield f"Notices not delivered: {len(report.undelivered)}"
    for notice in report.undelivered[:_MOST_ROWS]:
        tried = f"tries: {notice.tries}, next at {minute(notice.next_try_at)}"
        yield f"  written {minute(notice.written_at)}; {tried}. {notice.error or ''}".rstrip()


def _table(heading: str, rows: "list[tuple[str, SourceCoverage | DayCoverage]]") -> Iterator[str]:
    if rows:
        yield from ("", f"{_HEADINGS}  {heading}")
    for name, row in rows[:_MOST_ROWS]:
        counts = "".join(f"{count:>9}" for count in (row.admitted, row.ok, row.suspect, row.failed, row.waiting))
        yield f"{row.ok * 100 // row.admitted:>9}%{counts}  {name}"  # Rounded down: 100% means all.
    if len(rows) > _MOST_ROWS:
        yield f"  and {len(rows) - _MOST_ROWS} more, which --json lists"
