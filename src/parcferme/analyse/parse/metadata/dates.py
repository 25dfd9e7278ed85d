"""Choosing when a story was published and last changed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from parcferme.analyse.parse.metadata.date_labels import LABEL_REACH_CHARS, labels, says_changed, trails_changed
from parcferme.analyse.parse.metadata.lines import MAX_LINE_CHARS, Line, Piece
from parcferme.analyse.parse.metadata.linked_data import LinkedData, strings
from parcferme.analyse.parse.metadata.moments import DateMention, Locale, date_in_url, dates_in, day_of, read_stamp
from parcferme.analyse.parse.metadata.opening import Opening
from parcferme.analyse.parse.page import JsonObject, Page
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundMoment

MAX_OTHER_WORDS = 12
"""The most words that a dateline may have besides its date, if it has no label or date markup."""
MAX_OTHER_WORDS_IN_STORY = 4
MAX_SIGN_OFF_CHARS = 60
MAX_HOURS_BEHIND = 8
"""How far the Americas are behind UTC: the Pacific coast in winter."""

_SCRIPTED = re.compile(r'datePublished\\{0,3}(?:"|&quot;) ?: ?\\{0,3}(?:"|&quot;)([^"\\&]{8,40})')
_AGENCY_DATELINE = re.compile(r".{8,90}?(?= \(\w{2,12}\) ?[-–—:])")
_FIELD_SEPARATOR = re.compile("[|·•⋅]")
_DATE_MARK = re.compile(MARKUP["names"]["date"])
_MODIFIED_MARK = re.compile(MARKUP["names"]["modified"])
_PUBLISHED_MARK = re.compile(MARKUP["names"]["published"])


@dataclass(frozen=True, slots=True)
class _Candidate:
    readings: tuple[date, ...]
    origin: str
    changed: bool = False


def choose_dates(
    page: Page, data: LinkedData, opening: Opening, locale: Locale
) -> tuple[FoundMoment | Indeterminate, FoundMoment | Indeterminate]:
    """The dates of publication and of the last update."""
    changed = [*_linked(data.stories, "dateModified", locale), *_metas(page, "modified", locale)]
    changed += _linked(data.pages, "dateModified", locale)
    stated = [*_linked(data.stories, "datePublished", locale), *_metas(page, "published", locale)]
    stated += _linked(data.pages, "datePublished", locale)
    in_url = _in_url(page.url)
    shown: list[_Candidate] = []
    if not (stated and changed and _is_settled(stated + in_url)) or _is_restamped(stated, changed):
        shown = list(_shown(opening.near, locale))
        if all(candidate.changed for candidate in shown) and not stated:
            shown += list(_shown(opening.marked, locale)) or _shown(opening.signed, locale)
        changed += [candidate for candidate in shown if candidate.changed]
        datelines = [candidate for candidate in shown if not candidate.changed]
        stated = datelines[:1] + stated if _is_restamped(stated, datelines) else stated + datelines[:1]
    stated += in_url
    stated += [*_linked(data.stories, "dateCreated", locale), *_metas(page, "created", locale)]
    vague = list(_metas(page, "vague", locale))
    stated += vague if stated else _apart_from(changed, vague)
    stated = stated or list(_linked(data.stories, "coverageStartTime", locale))
    stated = stated or _in_scripts(page, data, locale) or _sole_marked(opening, locale)
    if not stated and not shown:
        shown = _signed_off(opening, locale)
        changed += [candidate for candidate in shown if candidate.changed]
        stated = [candidate for candidate in shown if not candidate.changed][:1]
    published = _choose(stated, changed)
    if isinstance(published, Indeterminate):
        return published, _choose(changed, [])
    if _may_be_another_day_locally(published.value):
        published = _as_shown(published, shown or _shown(opening.near, locale))
    since = day_of(published.value)
    later = [candidate for candidate in changed if (day_of(max(candidate.readings)) - since).days >= -1]
    if changed and not later:
        return published, Indeterminate(reason=Unknown.CONFLICTING)
    return published, _choose(later, [])


def _apart_from(changed: list[_Candidate], unlabelled: list[_Candidate]) -> list[_Candidate]:
    """Drop unlabelled dates that fall on the day of an update: they may be that update."""
    days = {day_of(reading) for candidate in changed for reading in candidate.readings}
    return [candidate for candidate in unlabelled if days.isdisjoint(map(day_of, candidate.readings))]


def _is_restamped(declared: list[_Candidate], others: list[_Candidate]) -> bool:
    """Whether the declared date is later than all the others, as happens when a site is rebuilt."""
    if not (declared and others):
        return False
    stamp = min(map(day_of, declared[0].readings))
    return all(day_of(day) < stamp and not _agree(day, stamp) for each in others for day in each.readings)


def _signed_off(opening: Opening, locale: Locale) -> list[_Candidate]:
    """Labelled dates under the text, where public bodies put them. An unlabelled one may be another story's."""
    short = (line for line in opening.closing if len(line.text) <= MAX_SIGN_OFF_CHARS)
    return list(_shown([line for line in short if labels().search(line.text.lower())], locale))


def _may_be_another_day_locally(moment: date) -> bool:
    return isinstance(moment, datetime) and moment.utcoffset() == timedelta(0) and moment.hour < MAX_HOURS_BEHIND


def _as_shown(published: FoundMoment, shown: Iterable[_Candidate]) -> FoundMoment:
    """Prefer the dateline if it is one day before the UTC stamp, as for an evening story from the Americas."""
    readings = next((candidate.readings for candidate in shown if not candidate.changed), ())
    if len(readings) == 1 and (day_of(published.value) - day_of(readings[0])).days == 1:
        return FoundMoment(state="OBSERVED", value=readings[0], origin="page", confidence=published.confidence)
    return published


def _sole_marked(opening: Opening, locale: Locale) -> list[_Candidate]:
    """The date marked as published, if there is only one. Several would belong to several stories."""
    marked = [candidate for candidate in _shown(opening.published, locale) if not candidate.changed]
    return marked[:1] if len({day_of(candidate.readings[0]) for candidate in marked}) == 1 else []


def published_by_url(url: str | None) -> FoundMoment | Indeterminate:
    return _choose(_in_url(url), [])


def _in_url(url: str | None) -> list[_Candidate]:
    return [_Candidate((day,), "url")] if url and (day := date_in_url(url)) else []


def _choose(candidates: list[_Candidate], related: list[_Candidate]) -> FoundMoment | Indeterminate:
    """The day that most kinds of source agree on. Ties go to the earlier candidate, which is more trusted."""
    if not candidates:
        return Indeterminate(reason=Unknown.NOT_STATED)
    options: list[tuple[date, str]] = []
    for candidate in candidates:
        readings = candidate.readings
        if len(readings) > 1:
            certain = {day_of(other.readings[0]) for other in candidates + related if len(other.readings) == 1}
            readings = tuple(reading for reading in readings if day_of(reading) in certain)
        if len(readings) == 1:
            options.append((readings[0], candidate.origin))
    if not options:
        return Indeterminate(reason=Unknown.AMBIGUOUS)
    options = [option for option in options if not _is_new_year_filler(option[0])] or options
    backers = [len({origin for other, origin in options if _agree(moment, other)}) for moment, _ in options]
    agreeing = max(backers)
    moment, origin = options[backers.index(agreeing)]
    if _is_new_year_filler(moment) and isinstance(moment, datetime) and agreeing == 1:
        return Indeterminate(reason=Unknown.AMBIGUOUS)
    confidence = 0.97 if agreeing > 1 else 0.9 if origin in ("json-ld", "meta") else 0.8
    if not all(_agree(moment, other) for other, _ in options):
        confidence -= 0.2
    return FoundMoment(state="OBSERVED", value=moment, origin=origin, confidence=round(confidence, 2))


def _agree(one: date, other: date) -> bool:
    """Dates one day apart agree, because they may be in different zones."""
    return abs(one.toordinal() - other.toordinal()) <= 1


def _is_new_year_filler(moment: date) -> bool:
    """Midnight on 1 January is how software writes a year alone."""
    return (moment.month, moment.day) == (1, 1) and not (
        isinstance(moment, datetime) and (moment.hour or moment.minute)
    )


def _is_settled(candidates: list[_Candidate]) -> bool:
    readings = [reading for candidate in candidates for reading in candidate.readings]
    return all(_agree(reading, readings[0]) and not _is_new_year_filler(reading) for reading in readings)


def _linked(nodes: list[JsonObject], name: str, locale: Locale) -> Iterator[_Candidate]:
    for node in nodes[:2]:
        value = node.get(name)
        for text in [str(value)] if isinstance(value, int) else strings(value)[:1]:
            if readings := read_stamp(text, locale):
                yield _Candidate(readings, "json-ld")


def _in_scripts(page: Page, data: LinkedData, locale: Locale) -> list[_Candidate]:
    """The date in broken or escaped JSON-LD, if there is only one."""
    if any("datePublished" in node for node in data.nodes):
        return []
    stamps = set(_SCRIPTED.findall(page.html))
    readings = read_stamp(stamps.pop(), locale) if len(stamps) == 1 else ()
    return [_Candidate(readings, "page")] if readings else []


def _metas(page: Page, kind: str, locale: Locale) -> Iterator[_Candidate]:
    for name in MARKUP["metas"][kind]:
        if name in page.metas and (readings := read_stamp(page.metas[name][0], locale)):
            yield _Candidate(readings, "meta")


def _shown(lines: list[Line], locale: Locale) -> Iterator[_Candidate]:
    previous = ""
    for line in lines:
        agency = _AGENCY_DATELINE.match(line.text) if line.in_story else None
        text = agency[0] if agency else line.text
        if len(text) <= MAX_LINE_CHARS:
            # A label often stands on a line of its own.
            label = previous if len(previous) < LABEL_REACH_CHARS and not any(map(str.isdigit, previous)) else ""
            yield from _in_line(line, text, label, locale)
        previous = text


def _in_line(line: Line, text: str, label: str, locale: Locale) -> Iterator[_Candidate]:
    mentions = dates_in(text, locale)
    changes = _changes(line, text, label, mentions)
    for stamp in line.stamps:
        if readings := read_stamp(stamp.text, locale):
            same = (
                c for m, c in zip(mentions, changes, strict=True) if any(_agree(r, readings[0]) for r in m.readings)
            )
            changed = next(same, len(line.stamps) == 1 and bool(says_changed(f"{label} {text}")))
            changed |= _is_marked_changed(stamp)
            yield _Candidate(readings, "page", changed)
    if mentions and _is_dateline(line, text, mentions):
        for mention, changed in zip(mentions, changes, strict=True):
            yield _Candidate(mention.readings, "page", changed)


def _changes(line: Line, text: str, label: str, mentions: tuple[DateMention, ...]) -> list[bool]:
    """For each date, whether it is an update: by the label before it, else by the one after it or by its markup."""
    changes: list[bool] = []
    for at, mention in enumerate(mentions):
        before = text[mentions[at - 1].end : mention.start] if at else f"{label} {text[: mention.start]}"
        changed = says_changed(before)
        if changed is None:
            shown = text[mention.start : mention.end]
            holders = [piece for piece in line.pieces if shown in piece.text]
            changed = (bool(holders) and all(map(_is_marked_changed, holders))) or trails_changed(text[mention.end :])
        changes.append(changed)
    return changes


def _is_marked_changed(piece: Piece) -> bool:
    return piece.marked(_MODIFIED_MARK, 1) and not piece.marked(_PUBLISHED_MARK, 1)


def _is_dateline(line: Line, text: str, mentions: tuple[DateMention, ...]) -> bool:
    if any(piece.marked(_DATE_MARK, 2) for piece in line.pieces) or labels().match(text.lower()):
        return True
    others = sum(word[0].isalpha() for word in f"{text[: mentions[0].start]} {text[mentions[-1].end :]}".split())
    is_sentence = (line.in_story and not _FIELD_SEPARATOR.search(text)) or text.endswith((".", "।", "?", "!"))
    return others <= (MAX_OTHER_WORDS_IN_STORY if is_sentence else MAX_OTHER_WORDS)
