"""Scrapes one input: gets its bytes, analyses them, and tries each recovery step that applies."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from parcferme.analyse.parse.parsed import Leads
from parcferme.analyse.records import Analysis, Job, failure_record
from parcferme.engine.errors import NoBrowser
from parcferme.engine.pool import Pool
from parcferme.engine.recovery import Action, Recovery, Result
from parcferme.engine.tasks import shielded
from parcferme.fetch.redirected import FailedAfterRedirect
from parcferme.fetch.site_cache import Cached, SiteCache
from parcferme.formats.links import untracked
from parcferme.formats.times import utc_now
from parcferme.model.bugs import problem_of
from parcferme.model.capture import Capture, Step
from parcferme.model.evidence import amended
from parcferme.model.inputs import Input, input_id
from parcferme.model.outcome import Outcome
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import NO_ARTICLE_DELIVERED, Record
from parcferme.model.reservations import Reservation, inheriting, reservations_of
from parcferme.settings.schema import Settings
from parcferme.sources.base.links import unresolved_link
from parcferme.sources.files import read_file
from parcferme.store.errors import StoreError

if TYPE_CHECKING:
    from parcferme.engine.llm import Llm
    from parcferme.engine.network import Network
    from parcferme.fetch.pacing import Pacer
    from parcferme.store.store import Store

_WHOLE_PAGE = (200, 203)  # 203 is a 200 that a proxy may have changed (RFC 9110, 15.3.4).
_OTHER_COPIES = (Step.AMP, Step.BROWSER, Step.FEED)
_LINKED_PAGE_SECONDS = 300  # Long enough for the entries of one poll to share a fetch.
_SAYS_NOTHING_OF_LINK = frozenset(
    {
        Reason.UNREACHABLE,
        Reason.TIMEOUT,
        Reason.RATE_LIMITED,
        Reason.SERVER_ERROR,
        Reason.TLS_ERROR,
        Reason.PRIVATE_ADDRESS,
        Reason.INTERNAL_ERROR,
        Reason.WORKER_CRASHED,
    }
)
"""These do not show that an aggregator's link is unresolvable, so they keep their own reason and advice."""


@dataclass(frozen=True, slots=True)
class Fetched:
    """An address that turned out to hold a container."""

    input: Input
    capture: Capture
    kind: str
    problem: Problem | None = None
    """Why only a part of it arrived."""


@dataclass
class Scraper:
    settings: Settings
    pool: Pool
    exempt: tuple[str, int] | None = None
    """The canary's address."""
    store: "Store | None" = None
    llm: "Llm | None" = None
    pacer: "Pacer | None" = None
    """Paces the hosts where there is no store to do it."""
    _network: "Network | None" = None

    async def work_on(self, item: Input, earlier: Capture | None = None) -> Outcome | Fetched:
        recovery = Recovery(self.settings, item)
        action: Action | None = Action(Step.FETCH if needs_network(item) else Step.READ, item.url, earlier=earlier)
        while action:
            result = None
            try:
                result = await self._try(item, action, recovery)
            except NoBrowser as missing:
                recovery.no_browser(action, str(missing))
            else:
                if isinstance(result, Fetched):
                    return result
                recovery.add(action, result)
            if recovery.best.put_off and recovery.best is not result:
                recovery.settle(await self.pool.analyse(recovery.best.put_off))
            action = recovery.next_action()
        best = recovery.best
        if best.capture and best.container_kind:
            # What arrived of it is still worth reading.
            return Fetched(item, best.capture, best.container_kind, best.problem)
        outcome = recovery.outcome()
        if needs_network(item) and (problem := _unresolved(best, outcome.record)):
            job = Job(item, best.capture.step, (best.capture,)) if best.capture else Job(item, Step.FETCH, ())
            failure = failure_record(job, problem, self.settings)
            return Outcome(amended(failure, attempts=outcome.record.attempts), outcome.captures)
        return await self.llm.improve(item, outcome, self.pool, offline=False) if self.llm else outcome

    async def replay(
        self, item: Input, pages: tuple[Capture, ...], *, offline: bool = True, known: bytes | None = None
    ) -> Outcome | None:
        """None if the findings have the digest `known`, and no language model can change them."""
        job = Job(replace(item, capture=None), Step.REPLAY, pages)
        if (analysis := await self.pool.analyse_unless(job, None if self.llm else known)) is None:
            return None
        outcome = Outcome(analysis.record, pages, pages, analysis.signature, profile=analysis.profile)
        return await self.llm.improve(item, outcome, self.pool, offline=offline) if self.llm else outcome

    async def close(self) -> None:
        await self._linked_pages.close()
        if self._network:
            await self._network.close()
        if self.llm:
            await self.llm.close()

    async def _try(self, item: Input, action: Action, recovery: Recovery) -> Result | Fetched:
        started = time.perf_counter()
        received: Problem | None = None
        capture: Capture | None = None
        kind: str | None = None
        url = action.url
        try:
            try:
                capture = await self._get(item, action)
            except StageFailed as failure:
                capture, received = failure.capture, failure.problem
                url = failure.url if isinstance(failure, FailedAfterRedirect) else url
            if received is None or received.reason is Reason.TRUNCATED:
                kind = _container_kind(item, capture)
            if capture and (kind or not received):
                capture = await self._with_wishes(item, capture, is_container=bool(kind or item.expects))
            if capture and kind and not received:
                return Fetched(item, capture, kind)
            if capture and not received and action.step in _OTHER_COPIES:
                capture = inheriting(capture, recovery.best.record.reservations or ())
            elif capture and not received and capture.step is Step.FEED and item.url:
                capture = inheriting(capture, await self._linked_pages.get(untracked(item.url.partition("#")[0])))
        except (NoBrowser, StoreError):
            raise
        except Exception as error:  # noqa: BLE001 - the one place where a bug in ingest becomes a record
            received = problem_of(error, Stage.INGEST)
        job = Job(
            replace(item, capture=None), action.step, (capture,) if capture else (), time.perf_counter() - started
        )
        url = capture.url if capture else url
        if received:
            failed = Analysis(failure_record(job.whole(), received, self.settings), Leads())
            return Result(failed, capture, (), received, kind, url)
        job = replace(job, is_canary=self.exempt is not None)
        if action.step is Step.NEXT_PAGE and capture and capture.http_status in _WHOLE_PAGE:
            job = replace(job, captures=(*recovery.best.pages, capture))
            if ahead := await self._look_ahead(job, action, recovery):
                return Result(ahead, capture, pages=job.captures, url=url, put_off=job)
        return Result(await self.pool.analyse(job), capture, pages=job.captures, url=url)

    async def _look_ahead(self, job: Job, action: Action, recovery: Recovery) -> Analysis | None:
        """A stand-in for the job's analysis, if another page will follow. Analysing at each page would be quadratic."""
        best = recovery.best.analysis
        if not best.record.sheet:
            return None
        alone = await self.pool.analyse(replace(job, captures=job.captures[-1:], trail=best.leads.trail))
        leads = alone.leads
        if not leads.trail or leads.next_page == action.url or not recovery.would_follow(leads, len(job.captures)):
            return None
        attempt = amended(alone.record.attempts[-1], counts=job.counts(leads.trail.text_chars))
        return Analysis(amended(best.record, attempts=(attempt,)), leads)

    async def _with_wishes(self, item: Input, capture: Capture, *, is_container: bool) -> Capture:
        """robots.txt has been read already. A site that gave no page is not asked for its tdmrep.json."""
        url = item.url if capture.step is Step.FEED else capture.url
        is_page = (capture.http_status in _WHOLE_PAGE or capture.step is Step.FEED) and not is_container
        if self._network and url and needs_network(item) and not self.exempt:
            return await self._network.with_wishes(capture, url, asks_for_tdm=is_page)
        return capture

    @cached_property
    def _linked_pages(self) -> SiteCache[tuple[Reservation, ...]]:
        return SiteCache(self._reservations_at)

    async def _reservations_at(self, url: str) -> Cached[tuple[Reservation, ...]]:
        """A live blog's entries are read from the feed, but its page and its site's files bind them."""
        page = Input(input_id(url), url, url=url)
        result = await self._try(page, Action(Step.FETCH, url), Recovery(self.settings, page))
        found = result.record.reservations if isinstance(result, Result) else reservations_of([result.capture], {})
        if isinstance(result, Fetched) or not _is_the_page_itself(result):
            site = await self._with_wishes(page, Capture(b"", Step.FEED, utc_now(), url=url), is_container=False)
            found = (*(found or ()), *(reservations_of([site], {}) or ()), Reservation(signal="unknown", origin="meta"))
        return Cached(found or (), _LINKED_PAGE_SECONDS)

    async def _get(self, item: Input, action: Action) -> Capture:
        if item.problem:
            raise StageFailed(item.problem, item.capture)
        if item.capture:
            return item.capture
        if action.step is Step.FEED and item.listed and item.listed.full_text:
            return item.listed.full_text
        if item.path:
            return await asyncio.to_thread(read_file, item, self.settings)
        from parcferme.sources.remote import fetch_limit

        if self._network is None:
            from parcferme.engine.network import Network  # A run over saved pages never pays for the HTTP stack.

            self._network = Network(self.settings, self.exempt, self.store or self.pacer)
        return await self._network.get(action, fetch_limit(item, self.settings), item.expects)


def _unresolved(best: Result, record: Record) -> Problem | None:
    """Return a problem if the link ended at an aggregator and never reached the story."""
    problem = None if best.reason in _SAYS_NOTHING_OF_LINK else unresolved_link(best.url or "")
    if problem and record.fault:
        return replace(problem, observed=(*problem.observed, *record.fault.observed))
    return problem


def _container_kind(item: Input, capture: Capture | None) -> str | None:
    if not (capture and capture.step in (Step.FETCH, Step.REFETCH) and needs_network(item)):
        return None
    from parcferme.sources.remote import container_kind, is_missing_robots

    is_whole = capture.http_status in _WHOLE_PAGE or is_missing_robots(item, capture)
    return container_kind(item, capture) if is_whole else None


def needs_network(item: Input) -> bool:
    """Bytes that the user supplied are never fetched again."""
    return not (item.problem or item.capture or item.path)


@asynccontextmanager
async def open_scraper(
    settings: Settings, pool: Pool, store: "Store | None", exempt: tuple[str, int] | None = None
) -> AsyncIterator[Scraper]:
    """Without a store there is nowhere to keep replies or count spending, so no language model is asked."""
    scraper = Scraper(settings, pool, exempt, store)
    if settings.tier == "llm" and store:
        from parcferme.engine.llm import Llm

        scraper.llm = Llm(settings, store)
    try:
        yield scraper
    finally:
        await shielded(scraper.close())


def _is_the_page_itself(result: Result) -> bool:
    """Whether the page came, and not an error or a wall in its place. A paywall or a shell has the page's own head."""
    fault = result.record.fault
    in_its_place = fault is not None and fault.reason in NO_ARTICLE_DELIVERED - {Reason.PAYWALL, Reason.JS_SHELL}
    return bool(result.pages) and result.pages[0].http_status in _WHOLE_PAGE and not in_its_place
