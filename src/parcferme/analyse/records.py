"""Puts records together. Light to import: the coordinating process needs it for inputs that never reach analysis."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from parcferme.analyse.deconstruct.domain.declared import domain_hint
from parcferme.analyse.deconstruct.domain.taxonomy import Taxonomy, taxonomy_for
from parcferme.analyse.deconstruct.llm.request import Reply
from parcferme.analyse.listed import with_categories
from parcferme.analyse.parse.parsed import Declared, Leads, Trail
from parcferme.formats.text import storable
from parcferme.model.capture import Capture, Step
from parcferme.model.evidence import Domain, Indeterminate
from parcferme.model.inputs import Input
from parcferme.model.outcome import Signature
from parcferme.model.problem import Problem
from parcferme.model.reasons import REASONS
from parcferme.model.record import (
    ArticleFields,
    Assessment,
    Attempt,
    Counts,
    Fault,
    Raw,
    Record,
    Sheet,
    Status,
    Versions,
)
from parcferme.model.reservations import reservations_of
from parcferme.model.version import VERSION
from parcferme.settings.schema import Settings


@dataclass(frozen=True, slots=True)
class Job:
    """One attempt at an input, with what it received."""

    input: Input
    step: Step
    captures: tuple[Capture, ...] = ()
    """The page, then its next pages."""
    seconds: float = 0
    """Spent on getting the last capture, or the replies."""
    replies: tuple[Reply, ...] = ()
    """What a language model said of the article, part by part."""
    is_canary: bool = False
    """If set, the user's selectors for loopback sites are not applied."""
    trail: Trail | None = None
    """If set, the capture is the page after these, and only its leads are wanted."""

    def whole(self) -> "Job":
        """With the body of each capture. Raises `DamagedCapture`."""
        return replace(self, captures=tuple(capture.whole() for capture in self.captures))

    def counts(self, text_chars: int = 0, filled_fields: int = 0) -> Counts:
        raw_bytes = sum(capture.size for capture in self.captures)
        return Counts(raw_bytes=raw_bytes, text_chars=text_chars, filled_fields=filled_fields)

    def attempt(self, problem: Problem | None, counts: Counts, seconds: float, step: Step | None = None) -> Attempt:
        return Attempt(
            step=step or self.step,
            outcome=problem.reason if problem else "ok",
            counts=counts,
            seconds=round(seconds + (0 if step else self.seconds), 4),
            sha256=self.captures[-1].sha256 if self.captures else None,
        )


@dataclass(slots=True)
class Findings:
    """What the stages have made of a job so far."""

    declared: Declared | None = None
    article: ArticleFields | None = None
    filled_fields: int = 0
    sheet: Sheet | None = None
    assessment: Assessment | None = None


@dataclass(frozen=True, slots=True)
class Analysis:
    record: Record
    leads: Leads
    signature: Signature | None = None
    profile: bytes | None = None


def build_record(
    job: Job,
    findings: Findings,
    problem: Problem | None,
    attempts: Sequence[Attempt],
    counts: Counts,
    settings: Settings,
    models: Mapping[str, str],
) -> Record:
    first = job.captures[0] if job.captures else None
    sheet, url = findings.sheet, first.url if first else job.input.url
    return Record(
        status=Status.FAILED if sheet is None else Status.SUSPECT if problem else Status.OK,
        id=job.input.id,
        input=job.input.name,
        url=url,
        canonical_url=findings.declared.canonical_url if findings.declared and not url else None,
        reservations=reservations_of(job.captures, findings.declared.wishes if findings.declared else {}),
        extra=dict(job.input.extra),
        counts=counts,
        raw=_raw(first) if first else None,
        attempts=tuple(attempts),
        article=findings.article,
        sheet=sheet,
        assessment=findings.assessment,
        fault=_fault(problem, _hint(job, findings, taxonomy_for(settings))) if problem else None,
        versions=Versions(code=VERSION, models=dict(models), settings=settings.digest),
    )


def failure_record(job: Job, problem: Problem, settings: Settings, counts: Counts | None = None) -> Record:
    """The record of a job that analysis never saw, or never finished."""
    counts = counts or job.counts()
    return build_record(job, Findings(), problem, [job.attempt(problem, counts, 0)], counts, settings, {})


def _raw(capture: Capture) -> Raw:
    return Raw(
        sha256=capture.sha256,
        http_status=capture.http_status,
        content_type=capture.content_type,
        fetched_at=capture.fetched_at,
    )


def _hint(job: Job, findings: Findings, taxonomy: Taxonomy) -> Domain | Indeterminate:
    # Try the requested address first: a missing story often redirects to a login or front page.
    declared = with_categories(findings.declared or Declared(), job.input.listed)
    hint = domain_hint(job.input.url, declared, taxonomy=taxonomy)
    if isinstance(hint, Indeterminate) and job.captures and job.captures[0].url != job.input.url:
        return domain_hint(job.captures[0].url, declared, taxonomy=taxonomy)
    return hint


def _fault(problem: Problem, hint: Domain | Indeterminate) -> Fault:
    info = REASONS[problem.reason]
    return Fault(
        stage=problem.at,
        reason=problem.reason,
        observed=tuple(map(storable, problem.observed)),
        inferred=tuple(map(storable, problem.inferred)),
        retryable=info.retryable,
        advice=problem.advice or info.advice,
        domain_hint=hint,
    )
