"""Recover before failing: the verdict on one attempt picks the next step, until the steps or the budget run out.

Steps that need no new bytes (embedded JSON, the second extractor) are taken inside analysis.
"""

from dataclasses import dataclass, field, replace

from parcferme.analyse.parse.parsed import Leads
from parcferme.analyse.records import Analysis, Job
from parcferme.fetch.site_secrets import are_withheld
from parcferme.model.capture import Capture, Step
from parcferme.model.evidence import amended
from parcferme.model.headers import retry_after
from parcferme.model.inputs import Input
from parcferme.model.outcome import Outcome
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import Record, Status
from parcferme.settings.schema import Settings

STEPS: dict[Reason, tuple[Step, ...]] = {
    Reason.UNREACHABLE: (Step.REFETCH, Step.FEED),
    Reason.TIMEOUT: (Step.REFETCH, Step.FEED),
    Reason.RATE_LIMITED: (Step.REFETCH, Step.FEED),
    Reason.SERVER_ERROR: (Step.REFETCH, Step.FEED),
    Reason.EMPTY_BODY: (Step.REFETCH, Step.BROWSER, Step.FEED),
    Reason.TRUNCATED: (Step.NEXT_PAGE, Step.REFETCH, Step.FEED),
    Reason.ACCESS_DENIED: (Step.BROWSER, Step.FEED),
    Reason.BOT_CHALLENGE: (Step.BROWSER, Step.FEED),
    Reason.CONSENT_WALL: (Step.BROWSER, Step.FEED),
    Reason.JS_SHELL: (Step.AMP, Step.BROWSER, Step.FEED),
    Reason.EXTRACTOR_MISSED: (Step.AMP, Step.BROWSER, Step.FEED),
    Reason.NO_INFORMATION_POINTS: (Step.BROWSER, Step.FEED),
    Reason.TLS_ERROR: (Step.FEED,),
    Reason.REDIRECT_LOOP: (Step.FEED,),
}
"""Any other reason is final. `paywall` is absent on purpose: we try no other copy."""

FIRST_BACK_OFF_SECONDS = 1.0
NO_BROWSER = "No browser visit was made: no browser could be started."

# What a browser's visit can reveal behind a shell or a refusal.
_FOUND_BY_BROWSER = frozenset(
    {
        Reason.PAYWALL,
        Reason.CONSENT_WALL,
        Reason.BOT_CHALLENGE,
        Reason.ACCESS_DENIED,
        Reason.NOT_FOUND,
        Reason.NOT_AN_ARTICLE,
    }
)


@dataclass(frozen=True, slots=True)
class Action:
    step: Step
    url: str | None
    wait_seconds: float = 0
    in_browser: bool = False
    earlier: Capture | None = None
    """The last reply from this address. It is reused if the server says that nothing has changed."""


@dataclass(frozen=True, slots=True)
class Result:
    analysis: Analysis
    capture: Capture | None
    pages: tuple[Capture, ...]
    """What was analysed; empty if the transfer itself failed."""
    problem: Problem | None = None
    """Why the transfer failed."""
    container_kind: str | None = None
    """Set if a truncated reply is the start of a container."""
    url: str | None = None
    """The address at which the fetch ended, after any redirects."""
    put_off: Job | None = None
    """The analysis of a story's pages so far, which is needed only if no further page can be added."""

    @property
    def record(self) -> Record:
        return self.analysis.record

    @property
    def reason(self) -> Reason | None:
        return self.record.fault.reason if self.record.fault else None


@dataclass
class Recovery:
    """Keeps the attempts at one input, and chooses the next."""

    settings: Settings
    input: Input
    _actions: list[Action] = field(default_factory=list)
    _results: list[Result] = field(default_factory=list)
    _observed: list[str] = field(default_factory=list)
    _advice: str | None = None
    best: Result = field(init=False)
    _best_analysed: Result = field(init=False)

    def add(self, action: Action, result: Result) -> None:
        self._weigh(action.step, result)
        self._actions.append(action)
        self._results.append(result)

    def settle(self, analysis: Analysis) -> None:
        """Take the analysis that the best result had put off."""
        settled = replace(self.best, analysis=analysis, put_off=None)
        self._results = [settled if result is self.best else result for result in self._results]
        self.best = self._best_analysed
        self._weigh(Step.NEXT_PAGE, settled)

    def would_follow(self, leads: Leads, pages: int) -> bool:
        return self._is_new(leads.next_page) and pages < self.settings.max_pages

    def _is_new(self, url: str | None) -> bool:
        return bool(url) and all(action.url != url for action in self._actions)

    def _weigh(self, step: Step, result: Result) -> None:
        if not self._results or _is_better(step, result, self.best):
            self.best = result
            if not result.put_off:
                self._best_analysed = result
        elif fault := result.record.fault:
            self._observed.append(f"Step {step} gave {fault.reason}: {fault.observed[0]}")

    def no_browser(self, action: Action, why: str) -> None:
        self._actions.append(action)
        self._observed.append(NO_BROWSER)
        self._advice = why

    def next_action(self) -> Action | None:
        fault = self.best.record.fault
        if not (self._actions[0].step is Step.FETCH and fault) or self._results[-1].reason is Reason.PAYWALL:
            return None
        actions = (
            self._action_for(step)
            for step in STEPS.get(fault.reason, ())
            if step is Step.REFETCH or not self.input.expects
        )
        return next(filter(None, actions), None)

    def outcome(self) -> Outcome:
        record = self.best.record
        if len(self._results) > 1:
            attempts = tuple(attempt for result in self._results for attempt in result.record.attempts)
            record = amended(record, attempts=attempts)
        observed = list(self._observed)
        if self._actions[0].step is Step.FETCH and self.best.url and are_withheld(self.settings, self.best.url):
            observed.append("The site's cookies and headers were not sent, because the address is not https.")
        if (fault := record.fault) and observed:
            fault = amended(fault, observed=(*fault.observed, *observed), advice=self._advice or fault.advice)
            record = amended(record, fault=fault)
        captures = tuple(result.capture for result in self._results if result.capture)
        analysis = self.best.analysis
        return Outcome(record, captures, self.best.pages, analysis.signature, profile=analysis.profile)

    def _action_for(self, step: Step) -> Action | None:
        taken = [action for action in self._actions if action.step is step]
        leads, first = self.best.analysis.leads, self._actions[0]
        match step:
            case Step.REFETCH:
                return self._refetch(len(taken))
            case Step.AMP if leads.amp and not taken:
                return Action(step, leads.amp)
            case Step.NEXT_PAGE if self._is_new(leads.next_page):
                if len(self.best.pages) >= self.settings.max_pages:
                    self._observed.append(f"The limit of {self.settings.max_pages} pages (max_pages) was reached.")
                    return None
                return Action(step, leads.next_page, in_browser=self.best.pages[0].step is Step.BROWSER)
            case Step.FEED if not taken and self.input.listed and self.input.listed.full_text:
                return Action(step, first.url)
            case Step.BROWSER if not taken:
                if not self.settings.render:
                    self._observed.append("No browser visit was made: rendering is turned off.")
                    return None
                return Action(step, first.url, in_browser=True)
        return None

    def _refetch(self, earlier: int) -> Action | None:
        best = self.best
        if earlier >= self.settings.retries or best.record.status is not Status.FAILED:
            return None
        if best.record.fault and best.record.fault.stage is not Stage.INGEST:
            return None  # The same bytes would hang analysis again.
        if best.reason is Reason.TIMEOUT and best.capture and best.capture.body:
            return None  # The server is sending too slowly: each further fetch would cost the whole deadline again.
        asked = retry_after(best.capture) if best.capture else None
        if asked is not None and asked > self.settings.max_wait:
            self._observed.append(
                f"The server asks for a wait of {asked:.0f} s; max_wait is {self.settings.max_wait:g}."
            )
            return None
        back_off = min(FIRST_BACK_OFF_SECONDS * 2**earlier, self.settings.max_wait)
        return Action(Step.REFETCH, self._actions[0].url, back_off if asked is None else asked)


def _is_better(step: Step, new: Result, old: Result) -> bool:
    if step is Step.NEXT_PAGE:
        return new.record.sheet is not None and len(new.pages) > len(old.pages)
    if new.record.status is not old.record.status:
        return new.record.status.rank > old.record.status.rank
    if step is Step.REFETCH:
        return new.capture is not None or old.capture is None  # Prefer the latest, unless only the old one has bytes.
    if new.reason is Reason.PAYWALL and step is not Step.FEED:
        return True
    return step is Step.BROWSER and new.reason in _FOUND_BY_BROWSER and new.reason is not old.reason
