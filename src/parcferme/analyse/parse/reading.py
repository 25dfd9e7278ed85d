"""Read one capture: our extractor first, then the ways of recovery that need no network."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from parcferme.analyse.parse.bare_text import trails_off
from parcferme.analyse.parse.body.extract import extract_body
from parcferme.analyse.parse.body.second_opinion import second_opinion, within_reach
from parcferme.analyse.parse.embedded.recover import declared_story, reply_story, state_story, story_view
from parcferme.analyse.parse.embedded.stories import EmbeddedStory
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.parsed import Try
from parcferme.analyse.parse.verdict.declared import is_flagged_paid
from parcferme.analyse.parse.verdict.verdict import VAST_CHARS, judge_page, judge_story, scraps_doubt
from parcferme.analyse.parse.verdict.view import View, words_of
from parcferme.model.capture import Step
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

SHORT_CHARS = 1_000
"""A shorter text may be only a lead, so the page's data is searched for more."""
FULL_CHARS = 2_500
"""A text this long is kept: a still longer `articleBody` is mostly swollen with captions."""
FULLER = 2
"""How many times longer another extraction must be to replace an accepted one."""
PARAGRAPHS_BONUS = 1.2
"""JSON-LD often runs its paragraphs together; a slightly shorter copy that keeps them is better."""
UNSURE = 0.16
"""The probability of a wrong text at which the second extractor is asked: about 1 page in 50."""
MIN_AGREEMENT = 0.75
"""The share of words on which the two extractors must agree to lift a doubt."""
PLAIN_SHARE = 0.95
"""A very long text that is this share of the page's visible text needs no second opinion."""

_UNASKED = "The second extractor was not asked: the page is too large or too deep for it."
_MAY_BE_EMBEDDED = frozenset(
    {Reason.JS_SHELL, Reason.EXTRACTOR_MISSED, Reason.EMPTY_BODY, Reason.NOT_AN_ARTICLE, Reason.CONSENT_WALL}
)


class Tries:
    """The ways of reading that were tried, each timed from the end of the one before."""

    def __init__(self, timer: Callable[[], float]) -> None:
        self.made: list[Try] = []
        self._timer = timer
        self._mark = timer()

    def add(self, step: Step | None, problem: Problem | None, text_chars: int) -> None:
        now = self._timer()
        self.made.append(Try(step, problem, text_chars, max(0.0, now - self._mark)))
        self._mark = now


@dataclass(frozen=True, slots=True)
class Extraction:
    view: View
    rejection: Problem | None
    doubt: Problem | None = None
    embedded_in: str | None = None
    """The origin of the story's own metadata, if it was read from JSON."""
    wrong_text: float = 0.0

    @property
    def chars(self) -> int:
        return 0 if self.rejection else len(self.view.text)

    def record(self, tries: Tries, step: Step | None) -> None:
        tries.add(step, self.rejection or self.doubt, self.chars)


def first_view(page: Page) -> View:
    body = extract_body(page)
    return View(page, body, body.blocks)


def first_reading(page: Page) -> Extraction:
    view = first_view(page)
    verdict = judge_page(view)
    return Extraction(view, verdict.rejection, verdict.doubt, wrong_text=verdict.wrong_text)


def read_page(page: Page, tries: Tries) -> Extraction:
    reading = first_reading(page)
    is_paywall = reading.doubt and reading.doubt.reason is Reason.PAYWALL
    if is_paywall or (reading.rejection and reading.rejection.reason not in _MAY_BE_EMBEDDED):
        reading.record(tries, None)
        return reading
    embedded = _embedded(reading)
    if embedded and is_flagged_paid(page):
        reading, embedded = _withheld(reading, embedded), None
    elif embedded and not reading.rejection and not embedded.rejection:
        observed = f"The page shows {reading.chars:,} characters of a story whose data holds {embedded.chars:,}."
        reading = replace(reading, doubt=Problem(Reason.EXTRACTOR_MISSED, [observed]))
    reading.record(tries, None)
    if embedded:
        embedded.record(tries, Step.EMBEDDED_JSON)
        if not embedded.rejection or embedded.rejection.reason is Reason.PAYWALL:
            return embedded
    if reading.rejection and reading.rejection.reason is Reason.EXTRACTOR_MISSED:
        return _rescued(reading, reading.rejection, tries)
    if reading.chars and not reading.doubt and reading.wrong_text >= UNSURE and not _is_vast_and_plain(reading.view):
        return _with_second_opinion(reading, tries)
    return reading


def read_reply(value: object, url: str | None, tries: Tries) -> Extraction | Problem:
    story = reply_story(value, url)
    reading = story if isinstance(story, Problem) else _read_story(story, url, "page")
    tries.add(None, Problem(Reason.EXTRACTOR_MISSED, ["The reply is JSON, not HTML."]), 0)
    if isinstance(reading, Problem):
        tries.add(Step.EMBEDDED_JSON, reading, 0)
    else:
        reading.record(tries, Step.EMBEDDED_JSON)
    return reading


def judged(view: View) -> Extraction:
    """A text that our own extractor did not choose."""
    verdict = judge_story(view)
    return Extraction(view, verdict.rejection, verdict.doubt)


def _read_story(story: EmbeddedStory, url: str | None, origin: str) -> Extraction | Problem:
    view = story_view(story, url)
    return view if isinstance(view, Problem) else replace(judged(view), embedded_in=origin)


def _embedded(reading: Extraction) -> Extraction | None:
    """The page's own story as its data holds it, if that is much more than was read."""
    view, wanted = reading.view, FULLER * reading.chars
    seems_whole = not reading.doubt or reading.doubt.reason is Reason.NOT_AN_ARTICLE
    if seems_whole and reading.chars >= SHORT_CHARS:
        declares_more = reading.chars < FULL_CHARS and len(str(view.declared("articleBody"))) >= wanted
        if not declares_more:
            return None
    if not view.articles and "Product" in view.types and view.text:
        return None  # A shop's data is large, and holds no story.
    found = []
    for origin, story in (("json-ld", declared_story(view)), ("page", state_story(view))):
        candidate = _read_story(story, view.page.url, origin) if story else None
        if isinstance(candidate, Extraction) and len(candidate.view.text) > wanted and not _is_blurb(candidate, view):
            found.append((candidate.chars * (PARAGRAPHS_BONUS if len(candidate.view.paragraphs) > 1 else 1), candidate))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _is_blurb(embedded: Extraction, view: View) -> bool:
    """Whether the embedded text is only the story's opening or its description."""
    text = embedded.view.text
    if embedded.rejection or len(text) >= SHORT_CHARS:
        return False
    descriptions = (view.declared("description"), *view.page.metas.get("og:description", ()))
    return trails_off(text) or text in descriptions or text in view.page.metas.get("description", ())


def _withheld(reading: Extraction, embedded: Extraction) -> Extraction:
    """A paid story is read only as far as the page shows it."""
    if reading.rejection:
        return reading
    observed = (
        f"The page declares the story paid, and shows {reading.chars:,} of {len(embedded.view.text):,} characters."
    )
    if reading.chars >= SHORT_CHARS:
        unsure = Problem(Reason.LOW_CONFIDENCE, [observed], ["The rest may be kept for subscribers."])
        return replace(reading, doubt=reading.doubt or unsure)
    return Extraction(reading.view, Problem(Reason.PAYWALL, [observed], ["The rest is kept for subscribers."]))


def _is_vast_and_plain(view: View) -> bool:
    if len(view.text) < VAST_CHARS:
        return False
    shown = sum(len(block.text) for block in view.blocks if not block.hidden)
    return sum(len(view.blocks[at].text) for at in view.chosen) >= PLAIN_SHARE * shown


def _second_reading(view: View) -> Extraction | None:
    """None if the page is too large or too deep for the second extractor."""
    body = second_opinion(view.page, quick=len(view.text) >= FULL_CHARS)
    return judged(View(view.page, body, view.blocks)) if body.text or within_reach(view.page) else None


def _rescued(first: Extraction, missed: Problem, tries: Tries) -> Extraction:
    second = _second_reading(first.view)
    if second is None:
        return replace(first, rejection=replace(missed, observed=[*missed.observed, _UNASKED]))
    if not (second.rejection or second.doubt):
        second = replace(second, doubt=scraps_doubt(second.view))
    second.record(tries, Step.SECOND_EXTRACTOR)
    cleared = second.rejection and second.rejection.reason in _MAY_BE_EMBEDDED - {Reason.CONSENT_WALL}
    return first if cleared else second


def _with_second_opinion(first: Extraction, tries: Tries) -> Extraction:
    view, second = first.view, _second_reading(first.view)
    chance = f"By the page's shape, the chance that the text is wrong is {first.wrong_text:.0%}."
    if second is None:
        unsure = Problem(Reason.LOW_CONFIDENCE, [chance, _UNASKED])
        tries.made[-1] = replace(tries.made[-1], problem=unsure)
        return replace(first, doubt=unsure)
    ours, theirs = words_of(view.text), words_of(second.view.text)
    agreement = 2 * len(ours & theirs) / max(1, len(ours) + len(theirs))
    if agreement >= MIN_AGREEMENT:
        tries.add(Step.SECOND_EXTRACTOR, None, len(second.view.text))
        return first
    observed = [chance, f"A second extractor agrees with it on {agreement:.0%} of the words."]
    unsure = Problem(Reason.LOW_CONFIDENCE, observed)
    tries.add(Step.SECOND_EXTRACTOR, unsure, second.chars)
    return replace(second if second.chars > FULLER * first.chars else first, doubt=unsure)
