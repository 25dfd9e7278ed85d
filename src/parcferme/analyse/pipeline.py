"""The stage runner: turns a job's captures into exactly one record, even when a stage fails."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from parcferme.analyse.assess.stage import assess
from parcferme.analyse.deconstruct.domain.taxonomy import taxonomy_for
from parcferme.analyse.deconstruct.llm.grounding import grounded
from parcferme.analyse.deconstruct.stage import deconstruct
from parcferme.analyse.gate import doubt_about, pass_gate
from parcferme.analyse.listed import with_listing
from parcferme.analyse.parse.collector import collector_paused
from parcferme.analyse.parse.parsed import Leads, Parsed, Rejected, Try
from parcferme.analyse.parse.stage import look_ahead, parse
from parcferme.analyse.records import Analysis, Findings, Job, build_record
from parcferme.analyse.stated import with_stated
from parcferme.analyse.text.doc import Doc, read_doc
from parcferme.analyse.text.names.pretrained import name_model_for
from parcferme.analyse.text.vectors.encoder import encoder_for
from parcferme.analyse.weights.files import model_versions
from parcferme.model.bugs import problem_of
from parcferme.model.capture import Step
from parcferme.model.evidence import amended
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Stage
from parcferme.model.record import NO_ARTICLE_DELIVERED, ArticleFields, Attempt, Counts, Record
from parcferme.settings.schema import Settings

Timer = Callable[[], float]
OnStage = Callable[[Stage, Counts], None]


@collector_paused()
def analyse(job: Job, settings: Settings, timer: Timer, on_stage: OnStage | None = None) -> Analysis:
    """Calls `on_stage` as each stage starts, so that a caller who kills the process can report the stage."""
    if job.is_canary:
        settings = amended(settings, sites={})
    return _Pass(job, settings, timer, on_stage).analysis()


def doc_of(parsed: Parsed) -> Doc:
    return read_doc(parsed.text, parsed.paragraphs, parsed.metadata.language.value)


class _Pass:
    def __init__(self, job: Job, settings: Settings, timer: Timer, on_stage: OnStage | None) -> None:
        self._job, self._settings, self._timer, self._on_stage = job, settings, timer, on_stage
        self._started = timer()
        self._stage = Stage.PARSE
        self._findings = Findings()
        self._parsed: Parsed | Rejected | None = None

    def analysis(self) -> Analysis:
        try:
            record = self._record(self._problem())
        except Exception as error:  # noqa: BLE001 - the one place where a bug in analysis becomes a record
            self._findings.assessment = None
            record = self._record(problem_of(error, self._stage))
        return Analysis(record, self._parsed.leads if self._parsed else Leads())

    def _problem(self) -> Problem | None:
        try:
            return self._run_stages()
        except StageFailed as failure:
            return failure.problem

    def _run_stages(self) -> Problem | None:
        job, findings = self._job, self._findings
        if job.trail:
            self._parsed = look_ahead(job.captures[0], job.trail, self._settings)
            return self._parsed.problem
        self._parsed = parsed = parse(job.captures, title=job.input.title, settings=self._settings, timer=self._timer)
        if isinstance(parsed, Rejected):
            findings.declared = parsed.declared
            return parsed.problem
        findings.declared = parsed.metadata.declared
        parsed = with_listing(parsed, job.input.listed, is_feed_text=job.captures[0].step is Step.FEED)
        parsed, notes = with_stated(parsed, job.input.stated)
        metadata = parsed.metadata
        findings.article = ArticleFields(
            text=parsed.text,
            language=metadata.language,
            authors=metadata.authors,
            published=metadata.published,
            modified=metadata.modified,
            layout=tuple((each.start, each.end, each.kind) for each in parsed.paragraphs if each.kind != "prose"),
        )

        self._enter(Stage.DECONSTRUCT)
        encoder, taxonomy = encoder_for(self._settings), taxonomy_for(self._settings)
        doc = doc_of(parsed)
        doc = replace(doc, name_model=name_model_for(self._settings, doc.language))
        draft = deconstruct(parsed, doc, taxonomy=taxonomy, encoder=encoder)
        if job.replies:
            draft = grounded(draft, parsed, doc, job.replies, taxonomy, str(self._settings.llm_model))
        if notes:
            draft = amended(draft, notes=draft.notes + notes)
        findings.filled_fields = draft.filled_fields
        findings.sheet = pass_gate(draft, parsed)
        doubt = doubt_about(parsed)

        self._enter(Stage.ASSESS)
        findings.assessment = assess(parsed, findings.sheet, doc, as_of=job.captures[0].fetched_at)
        return doubt

    def _enter(self, stage: Stage) -> None:
        self._stage = stage
        if self._on_stage:
            self._on_stage(stage, self._counts())

    def _counts(self) -> Counts:
        article = self._findings.article
        return self._job.counts(len(article.text) if article else 0, self._findings.filled_fields)

    def _record(self, problem: Problem | None) -> Record:
        if problem and problem.at is Stage.ASSESS and isinstance(self._parsed, Parsed) and self._parsed.doubt:
            earlier = self._parsed.doubt
            problem = replace(problem, observed=[*problem.observed, f"Also {earlier.reason}:", *earlier.observed])
        if problem and problem.reason in NO_ARTICLE_DELIVERED and self._findings.sheet is None:
            self._findings.article = None  # A suspected wall whose text states nothing is a wall.
        counts = self._counts()
        attempts = list(self._attempts(problem, counts))
        return build_record(self._job, self._findings, problem, attempts, counts, self._settings, model_versions())

    def _attempts(self, problem: Problem | None, counts: Counts) -> Iterator[Attempt]:
        """One attempt for each way of parsing. The one whose text was analysed gets the record's problem."""
        tries = (self._parsed.tries if self._parsed else ()) or (Try(None, problem, counts.text_chars, 0),)
        if len(self._job.captures) > 1 or self._job.replies:
            tries = (replace(tries[-1], step=None),)  # The other tries are attempts of earlier jobs.
        later_stages = max(0.0, self._timer() - self._started - sum(each.seconds for each in tries))
        kept = next((each for each in reversed(tries) if each.text_chars == counts.text_chars), tries[-1])
        for each in tries:
            if each is kept and not isinstance(self._parsed, Rejected):
                yield self._job.attempt(problem, counts, each.seconds + later_stages, each.step)
            else:
                yield self._job.attempt(each.problem, self._job.counts(each.text_chars), each.seconds, each.step)
