"""The health of the pipeline, and of each source."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from fastapi import Response

from parcferme.model.reasons import Stage
from parcferme.model.record import Status
from parcferme.store.queries.listing import waiting_page
from parcferme.store.queries.provenance import failing_feeds
from parcferme.store.queries.reports import Coverage, SourceCoverage, coverage
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.trends import Activity, activity_over, decided_between, failures_over
from parcferme.store.store import Store
from parcferme.store.writes.alerts import open_alerts, undelivered_notices
from parcferme.store.writes.canaries import latest_canary
from parcferme.web.pages.paging import PageNumber, Paging
from parcferme.web.pages.periods import PeriodName, period_of
from parcferme.web.pages.rendering import page, page_router
from parcferme.web.services import InjectedServices

SOURCES_PER_PAGE = 25
_COUNT_OF = {
    Stage.INGEST: "Raw bytes",
    Stage.PARSE: "Text",
    Stage.DECONSTRUCT: "Filled fields",
    Stage.ASSESS: "Assessment",
}

router = page_router()


@dataclass(frozen=True, slots=True)
class FunnelStep:
    stage: Stage
    count: str
    entered: int
    lost: int


@router.get("/overview")
def overview(services: InjectedServices, period: PeriodName = "all") -> Response:
    chosen = period_of(services.store, period)
    report = coverage(services.store, chosen.selection)
    canary, alerts = latest_canary(services.store), open_alerts(services.store)
    if is_empty(services.store):
        return page("welcome", settings=services.settings, canary=canary)
    by_reason = failures_over(services.store, chosen.timeline)
    by_stage = {
        stage: [sum(column) for column in zip(*series, strict=True)]
        for stage in Stage
        if (series := [counts for (at, _), counts in by_reason.items() if at is stage])
    }
    totals = [sum(column) for column in zip(*by_stage.values(), strict=True)]
    failures = {"by_reason": by_reason, "by_stage": by_stage, "peak": max(totals, default=0)}
    line = {"canary": canary, "alerts": alerts, "undelivered": undelivered_notices(services.store)}
    return page("overview", report=report, period=chosen, funnel=list(_funnel(report)), **failures, **line)


def is_empty(store: Store) -> bool:
    return not (decided_between(store) or waiting_page(store, Selection(), limit=1).total or open_alerts(store))


def _funnel(report: Coverage) -> Iterator[FunnelStep]:
    """Count losses by the fault's stage: a paywall has raw bytes, but is lost at ingest."""
    entered = report.articles.decided
    # A fault at assess loses the assessment and leaves the sheet, so its record is only suspect.
    losses = [each for each in report.reasons if each.status == Status.FAILED or each.stage == Stage.ASSESS]
    for stage, count in _COUNT_OF.items():
        lost = sum(each.articles for each in losses if each.stage == stage)
        yield FunnelStep(stage, count, entered, lost)
        entered -= lost


@router.get("/sources")
def sources(services: InjectedServices, period: PeriodName = "all", name: str = "", number: PageNumber = 1) -> Response:
    chosen = period_of(services.store, period)
    failing = failing_feeds(services.store)
    alerted = {alert.source for alert in open_alerts(services.store)} - {""}
    ranked = _troubled_first(coverage(services.store, chosen.selection), {*failing, *alerted})
    found = [each for each in ranked if name.strip().lower() in each.source]
    paging = Paging(number, SOURCES_PER_PAGE, len(found))
    shown = found[paging.shown]
    activity = activity_over(services.store, chosen.timeline, [each.source for each in shown])
    return page(
        "sources",
        sources=shown,
        activity=activity,
        totals={source: sum(series, Activity()) for source, series in activity.items()},
        alerted=alerted,
        failing=failing,
        period=chosen,
        name=name,
        paging=paging,
    )


def _troubled_first(report: Coverage, troubled: set[str]) -> list[SourceCoverage]:
    """A site whose feed is dead sends no articles to fail, so it is listed even if it has none in the period."""
    silent = sorted(troubled - {each.source for each in report.sources})
    nothing = {"coverage": None, "duplicates": 0, "with_indeterminate": 0}
    listed = [*(SourceCoverage.of(Counter(), source=site, **nothing) for site in silent), *report.sources]
    return sorted(listed, key=lambda each: each.source not in troubled)
