"""Asks a language model about an article that has passed the gate: from the cache, else within the day's cap."""

import asyncio
import json
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

import aiohttp

from parcferme.analyse.deconstruct.domain.taxonomy import taxonomy_for
from parcferme.analyse.deconstruct.llm.portable import portable
from parcferme.analyse.deconstruct.llm.request import Reply, overrun_reply, question, read_reply
from parcferme.analyse.records import Job, failure_record
from parcferme.engine.outages import retrying
from parcferme.engine.pool import Pool
from parcferme.engine.recovery import FIRST_BACK_OFF_SECONDS
from parcferme.fetch.chat import LIMIT_NAMES, ChatFailed, Completion, LimitNameRefused, NoCredit, complete
from parcferme.formats.text import parts_of
from parcferme.model.capture import Step
from parcferme.model.evidence import amended
from parcferme.model.inputs import Input
from parcferme.model.outcome import Outcome
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.model.record import Status
from parcferme.settings.rights import why_withheld
from parcferme.settings.schema import Settings
from parcferme.store.store import Store
from parcferme.store.writes.llm import cached_reply, keep_reply, spend

T = TypeVar("T")

NO_CREDIT_PAUSE_SECONDS = 600
"""How long an account without credit is left alone. A `watch` must notice when it is topped up."""
_NO_CREDIT_ADVICE = "Add credit or raise the quota at the model's provider, then run `parcferme retry`."


class _Pause(NamedTuple):
    until: float
    cause: str
    advice: str


class Llm:
    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings, self._store = settings, store
        self._domains = list(taxonomy_for(settings).paths)
        self._turns = asyncio.Semaphore(settings.llm_concurrency)
        self._session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(), trust_env=True)
        self._limit_name = LIMIT_NAMES[0]
        self._pause: _Pause | None = None

    async def close(self) -> None:
        await self._session.close()

    async def improve(self, item: Input, outcome: Outcome, pool: Pool, *, offline: bool) -> Outcome:
        """If the model fails, the default tier's sheet is kept, and the record is SUSPECT."""
        record, started = outcome.record, time.perf_counter()
        if not (record.sheet and record.article):
            return outcome
        if why := why_withheld(record, self._settings):
            notes = (*record.sheet.notes, f"No language model was asked, so this is the default tier's sheet. {why}")
            return replace(outcome, record=amended(record, sheet=amended(record.sheet, notes=notes)))
        job = Job(replace(item, capture=None), Step.LLM, outcome.pages)
        try:
            replies = await self._replies(record.sheet.title.value, record.article.text, offline)
        except StageFailed as failure:
            job = replace(job, seconds=time.perf_counter() - started)
            second = failure_record(job, failure.problem, self._settings, record.counts)
        else:
            second = (await pool.analyse(replace(job, replies=replies, seconds=time.perf_counter() - started))).record
        attempts = (*record.attempts, *second.attempts)
        if second.sheet:
            return replace(outcome, record=amended(second, attempts=attempts))
        assert second.fault
        fault = amended(second.fault, observed=(*second.fault.observed, "The sheet is the default tier's."))
        if record.fault:
            fault = amended(record.fault, observed=(*record.fault.observed, f"Also {fault.reason}:", *fault.observed))
        return replace(outcome, record=amended(record, status=Status.SUSPECT, fault=fault, attempts=attempts))

    async def _replies(self, title: str | None, text: str, offline: bool) -> tuple[Reply, ...]:
        """One for each part of the text. Raises `StageFailed` unless all parts were answered."""
        settings = self._settings
        fixed = {"model": settings.llm_model, "max_completion_tokens": settings.llm_reply_tokens}
        parts = parts_of(text, settings.llm_part_chars)
        requests = (settings.llm_options | fixed | question(title, part, self._domains) for part in parts)
        return tuple([await self._reply(request, offline) for request in requests])

    async def _reply(self, request: dict[str, Any], offline: bool) -> Reply:
        key = sha256(_spelt(request)).hexdigest()
        async with self._turns:
            if cached := await self._in_store(cached_reply, key):
                return read_reply(cached)
            if offline:
                raise _model_error("The store holds no reply to this question, and a replay uses no network.")
            completion = await self._with_retries(portable(request))
            reply = self._reply_in(completion)
            await self._in_store(keep_reply, key, reply.model_dump_json())
        return reply

    async def _with_retries(self, request: dict[str, Any]) -> Completion:
        settings, tries = self._settings, 0
        while True:
            if self._pause and time.monotonic() < self._pause.until:
                observed = f"The model was not asked, after this reply to an earlier request. {self._pause.cause}"
                raise _model_error(observed, self._pause.advice)
            try:
                return await self._with_limit(request)
            except NoCredit as failure:
                self._pause = _Pause(time.monotonic() + NO_CREDIT_PAUSE_SECONDS, str(failure), _NO_CREDIT_ADVICE)
                raise _model_error(
                    f"The account has no credit or quota left. {failure}", _NO_CREDIT_ADVICE
                ) from failure
            except ChatFailed as failure:
                wait = failure.wait_seconds or min(FIRST_BACK_OFF_SECONDS * 2**tries, settings.max_wait)
                tries += 1
                if failure.passing and wait > settings.max_wait:
                    advice = f"The provider asks for a wait of {wait:.0f} s. Retry after it, or raise max_wait."
                    self._pause = _Pause(time.monotonic() + wait, str(failure), advice)
                if not failure.passing or tries > settings.retries or wait > settings.max_wait:
                    raise _model_error(f"The model was asked {tries} times. {failure}") from failure
                await asyncio.sleep(wait)

    async def _with_limit(self, request: dict[str, Any]) -> Completion:
        """Sends the reply's limit under the name that the server last took, and under the other if it refuses."""
        limit = min(given for name in LIMIT_NAMES if isinstance(given := request.get(name), int) and given > 0)
        rest = {key: value for key, value in request.items() if key not in LIMIT_NAMES}
        first, second = sorted(LIMIT_NAMES, key=lambda name: name != self._limit_name)
        try:
            return await self._within_budget(rest | {first: limit})
        except LimitNameRefused:
            self._limit_name = second
            return await self._within_budget(rest | {second: limit})

    async def _within_budget(self, request: dict[str, Any]) -> Completion:
        # No tokenizer makes more tokens than there are bytes, so the cap holds whatever the model.
        most_tokens = len(_spelt(request)) + self._settings.llm_reply_tokens
        day, cap = datetime.now(UTC).date(), self._settings.llm_daily_tokens
        if not await self._in_store(spend, day, most_tokens, cap):
            raise _model_error(
                f"The model was not asked: up to {most_tokens:,} more tokens would pass today's cap of {cap:,}.",
                advice="Raise llm_daily_tokens, or retry tomorrow.",
            )
        try:
            completion = await complete(self._session, self._settings, request)
        except ChatFailed as failure:
            if not failure.charged:
                await self._in_store(spend, day, -most_tokens)
            raise
        if completion.tokens is not None:
            await self._in_store(spend, day, completion.tokens - most_tokens)
        return completion

    async def _in_store(self, call: Callable[..., T], *arguments: object) -> T:
        return await retrying(partial(call, self._store, *arguments), self._settings.patience)

    def _reply_in(self, completion: Completion) -> Reply:
        if completion.finish_reason in ("length", "model_length"):
            if reply := overrun_reply(completion.content or ""):
                return reply
            observed = f"The model's reply was cut off at the limit of {self._settings.llm_reply_tokens} tokens."
            raise StageFailed(Problem(Reason.SCHEMA_MISMATCH, [observed], advice="Raise llm_reply_tokens, and retry."))
        if completion.refusal:
            raise _model_error(f"The model refused: {completion.refusal!r:.300}")
        if completion.finish_reason in ("content_filter", "error") or not completion.content:
            raise _model_error(f"The model gave no answer (finish_reason {completion.finish_reason!r:.40}).")
        return read_reply(completion.content)


def _spelt(request: dict[str, Any]) -> bytes:
    return json.dumps(request, sort_keys=True, ensure_ascii=False).encode()


def _model_error(observed: str, advice: str | None = None) -> StageFailed:
    return StageFailed(Problem(Reason.MODEL_ERROR, [observed], advice=advice))
