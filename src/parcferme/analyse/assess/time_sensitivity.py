"""How soon an article goes out of date. The rubric is published in `docs/rubrics.md`."""

from collections import defaultdict
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.phrases import phrases_of
from parcferme.analyse.text.spans import as_evidence
from parcferme.analyse.text.tokens import tokenise
from parcferme.model.evidence import Indeterminate, Span, TimeSensitivity, Unknown
from parcferme.model.record import FoundType

Level = Literal["breaking", "days", "weeks", "evergreen"]

# These define the rubric; none is fitted to data.
_BREAKING_FOR = timedelta(hours=24)
_JUST_PUBLISHED = timedelta(hours=3)
_DAYS_FOR = timedelta(days=7)
_WEEKS_FOR = timedelta(days=60)
_CLOCK_SLACK = timedelta(hours=24)
"""How far ahead of `as_of` a date may lie because of its time zone."""
_LEAD_CHARS = 600
"""A story says when its news happened within this many characters."""
_SIGN_OFF_CHARS = 5
"""Characters that may follow a closing "More to come"."""
_MIN_CHARS = 200
"""A teaser's length, for languages whose words we cannot count."""
_SURE_TYPE = 0.5
"""Below this confidence, a type is more often wrong than right."""
_CONFIDENCE = 0.7
_ON_ONE_SIGNAL = 0.55


def judge_time_sensitivity(
    parsed: Parsed, doc: Doc, type: FoundType | Indeterminate, *, as_of: datetime
) -> TimeSensitivity | Indeterminate:
    as_of = as_of if as_of.tzinfo else as_of.replace(tzinfo=UTC)
    cues = doc.find_cues("time")
    if isinstance(cues, Indeterminate):
        # The type alone gives a level, even in a language without cues.
        if type.value is None or cues.reason == Unknown.TOO_LITTLE_TEXT:
            return cues
        if len(doc.text) < _MIN_CHARS:
            return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
        seen: defaultdict[str, list[Span]] = defaultdict(list)
    else:
        seen = _signals(doc, parsed.metadata.title.value or "", cues)
    is_news = any("news" in term.text.lower() for term in parsed.metadata.declared.types)
    kind = None if _may_be_news(type, seen, is_news=is_news) else type.value
    if kind is None and is_news:
        seen["declared_news"] = []
    level = _pace(kind, seen)
    if level is None:
        return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL if type.value else Unknown.DEPENDS_ON_INDETERMINATE)
    signals = [*([f"type:{kind}"] if kind else []), *seen]
    confidence = _CONFIDENCE if len(signals) > 1 else _ON_ONE_SIGNAL
    if level != "evergreen":
        published = parsed.metadata.published.value
        moment = (parsed.metadata.modified.value if type.value == "live" else None) or published
        if moment is None:
            return Indeterminate(reason=Unknown.DEPENDS_ON_INDETERMINATE)
        age = _age(moment, as_of)
        if age < -_CLOCK_SLACK:
            return Indeterminate(reason=Unknown.CONFLICTING)
        is_exact = isinstance(moment, datetime) and moment.tzinfo is not None
        if is_exact and age <= _JUST_PUBLISHED and kind in ("report", None) and "same_day" in seen:
            level = "breaking"
        level = _aged(level, age)
        signals.append(_age_signal(max(age, timedelta()), is_exact=is_exact))
        if age > _WEEKS_FOR:
            signals.append("stale")
    return TimeSensitivity(
        state="INFERRED",
        value=level,
        origin="rule:time-rubric",
        confidence=confidence,
        evidence=as_evidence(*seen.values()) or (type.evidence if not isinstance(type, Indeterminate) else ()),
        signals=tuple(signals),
        as_of=as_of,
    )


def _signals(doc: Doc, title: str, cues: dict[str, list[Span]]) -> defaultdict[str, list[Span]]:
    """The cues that date the story itself: a speaker's "today" does not, nor does one stray word far down."""
    seen: defaultdict[str, list[Span]] = defaultdict(list)
    for name in ("developing", "same_day", "dated_event", "period"):
        spans = doc.unquoted(cues[name])
        if spans and (name == "developing" or len(spans) > 1 or spans[0][0] < _LEAD_CHARS):
            seen[name] = spans
    if signing_off := [span for span in cues["sign_off"] if len(doc.text) - span[1] <= _SIGN_OFF_CHARS]:
        seen["developing"] += signing_off
    kicker = tokenise(title.partition(":")[0] if ":" in title else "")
    if 0 < len(kicker) <= 2 and phrases_of(doc.language, "time").find(kicker)["flash"]:
        seen["flash_title"] = []
    return seen


def _may_be_news(type: FoundType | Indeterminate, seen: dict[str, list[Span]], *, is_news: bool) -> bool:
    """An advisory, a list of closures or a table of results reads like a how-to or a reference, but soon dates."""
    if isinstance(type, Indeterminate) or type.value not in ("how-to", "reference"):
        return False
    if "developing" in seen or "flash_title" in seen:
        return True
    is_dated = "same_day" in seen and "dated_event" in seen
    is_read_from_text = type.state == "INFERRED"
    return is_read_from_text and (type.confidence < _SURE_TYPE or is_dated or (is_news and type.value == "reference"))


def _pace(type: str | None, seen: dict[str, list[Span]]) -> Level | None:
    """How fast the story moves on the day it is published."""
    if type in ("how-to", "reference"):
        return "weeks" if "dated_event" in seen and "period" in seen else "evergreen"
    if type == "live" or (type in ("report", None) and ("developing" in seen or "flash_title" in seen)):
        return "breaking"
    if type == "report" or (type is None and not seen.keys().isdisjoint(("dated_event", "same_day", "declared_news"))):
        return "days"
    return "weeks" if type or "period" in seen else None


def _aged(level: Level, age: timedelta) -> Level:
    """Age lowers the level, but never to evergreen."""
    if age > _DAYS_FOR:
        return "weeks"
    return "days" if level == "breaking" and age > _BREAKING_FOR else level


def _age(moment: date, as_of: datetime) -> timedelta:
    if not isinstance(moment, datetime):
        # Noon is never more than half a day out.
        moment = datetime(moment.year, moment.month, moment.day, 12, tzinfo=UTC)
    return as_of - (moment if moment.tzinfo else moment.replace(tzinfo=UTC))


def _age_signal(age: timedelta, *, is_exact: bool) -> str:
    if is_exact and age < 2 * _BREAKING_FOR:
        return f"age_hours:{age // timedelta(hours=1)}"
    return f"age_days:{round(age / timedelta(days=1))}"
