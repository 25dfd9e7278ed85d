"""One story in a brief: its headline, a few points and a quotation, each an exact span with its link."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache

from parcferme.analyse.text.language import in_any_language
from parcferme.briefing.lines import Line, Link, count_words, link_to
from parcferme.formats.addresses import source_of
from parcferme.formats.plurals import counted
from parcferme.formats.times import minute
from parcferme.model.evidence import Point
from parcferme.model.record import Record, Status
from parcferme.model.story import Story
from parcferme.store.queries.corrections import corrected_at
from parcferme.store.queries.records import stored_records
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.story_reports import records_by_id
from parcferme.store.store import Store

_REPORTS_READ = 40  # Of one story, the latest.
_POINTS = 3
_POINT_WORDS = 50  # A longer one is shown only if the report has no other.
_POINTS_WORDS = 70  # Two points of this many words are enough.
_OWN_SHARE = 1 / 3  # With less in quotation marks, a point is a report with a quoted phrase. Chosen by judgement.
_NAMED = 5  # The most sources, or marks, that are listed for one story.


def story_lines(store: Store, story: Story, selection: Selection) -> list[Line]:
    """Points come from the reports that `selection` chooses, so that a brief of one language is in that language."""
    latest = story.articles[-_REPORTS_READ:]
    chosen = replace(selection, ids=tuple(set(latest).intersection(selection.ids or latest)) or latest)
    stored = list(stored_records(store, chosen))
    read = {each.record.id: each.record for each in stored}
    read |= records_by_id(store, set(latest) - set(read))
    reports = [read[name] for name in latest if name in read]
    shown = sorted([each.record for each in stored] or reports, key=lambda report: _rank(report, story))
    if not shown:  # A run has just changed them.
        return []
    lead = shown[0]
    asked = {(each.record.id, start) for each in stored for start in each.quotes or ()}
    quotation = _quotation([report for report in shown if _is_sound(report)] or [lead], asked)
    points = _points(lead, besides=quotation[1] if quotation else None)
    lines = [Line("heading", (_title(lead) or story.title or lead.input,)), _sources(story, reports)]
    lines += _marks(store, reports, lead)
    lines += [Line("item", (point.text, " (", link_to(lead), ")")) for point in points]
    if quotation:
        report, point = quotation
        speaker = f" — {point.speaker}" if point.speaker and point.speaker not in point.text else ""
        lines.append(Line("quotation", (point.text, f"{speaker} (", link_to(report), ")")))
    return lines


def _title(report: Record) -> str | None:
    return report.sheet.title.value if report.sheet else None


def _is_sound(report: Record) -> bool:
    return report.status is Status.OK and not report.withdrawn


def _rank(report: Record, story: Story) -> tuple[bool, bool, bool]:
    return not _is_sound(report), _title(report) != story.title, report.duplicate_of is not None


def _sources(story: Story, reports: Sequence[Record]) -> Line:
    counts = f"{counted(story.independent_sources, 'independent source')}, {counted(len(story.articles), 'report')}"
    days = " to ".join(dict.fromkeys(f"{moment:%Y-%m-%d}" for moment in (story.first, story.last)))
    lost = f" {len(story.lost):,} more probably lost." if story.lost else ""
    links = list({(link.label, source_of(link.url)): link for link in map(link_to, reports)}.values())
    parts: list[str | Link] = [part for link in links[:_NAMED] for part in (", ", link)]
    return Line("note", (f"{days}. {counts}: ", *parts[1:], " and others." if len(links) > _NAMED else ".", lost))


def _marks(store: Store, reports: Sequence[Record], lead: Record) -> list[Line]:
    changed = corrected_at(store, [report.id for report in reports])
    marks = [Line("warning", ("Suspect: ", link_to(lead), f", {lead.fault.reason}."))] if lead.fault else []
    for report in sorted(reports, key=lambda report: (report is not lead, not report.withdrawn)):
        if report.withdrawn:
            marks.append(Line("warning", ("Withdrawn: ", link_to(report), f", {report.withdrawn}.")))
        elif report.id in changed:
            noticed = f" changed its text, noticed {minute(changed[report.id])}."
            marks.append(Line("warning", ("Corrected: ", link_to(report), noticed)))
        elif has_correction_notice(report):
            marks.append(Line("warning", ("Corrected: ", link_to(report), " carries a notice of correction.")))
    if len(marks) > _NAMED:
        marks[_NAMED:] = [Line("warning", (f"And {len(marks) - _NAMED:,} more corrected or withdrawn.",))]
    return marks


def has_correction_notice(report: Record) -> bool:
    return bool(report.article and _correction_notice().search(report.article.text))


@cache
def _correction_notice() -> re.Pattern[str]:
    labels, openings = ("|".join(map(re.escape, in_any_language("corrections", key))) for key in ("labels", "openings"))
    return re.compile(rf"^\W{{0,3}}(?:(?:{labels})(?:\s?[:\uff1a(]|, \w+\.? \d)|{openings})", re.IGNORECASE | re.M)


def _ranked_points(report: Record) -> Iterator[Point]:
    """Best first, with the long ones last."""
    points = report.sheet.information_points if report.sheet else ()
    yield from sorted(points, key=lambda point: _words(point) > _POINT_WORDS)


def _words(*points: Point) -> int:
    return count_words(Line("item", (point.text,)) for point in points)


def _quotation(reports: Sequence[Record], asked: Collection[tuple[str, int]]) -> tuple[Record, Point] | None:
    """Prefer one that `--speaker` chose, then a short one in the own words of someone with a name.

    `asked` holds the record's id and the start of each chosen one.
    """
    named = {report.id: _names_in(report) for report in reports}

    def rank(found: tuple[Record, Point]) -> tuple[bool, ...]:
        report, point = found
        own_chars = sum(end - start for start, end in point.words or ())
        return (
            (report.id, point.start) not in asked,
            _words(point) > _POINT_WORDS,
            not point.direct,
            point.speaker not in named[report.id],
            own_chars < len(point.text) * _OWN_SHARE,
            not point.speaker,
        )

    quotes = ((report, point) for report in reports for point in _ranked_points(report) if point.kind == "quote")
    return min(quotes, key=rank, default=None)


def _names_in(report: Record) -> set[str]:
    return {entity.name for entity in report.assessment.entities.value or ()} if report.assessment else set()


def _points(report: Record, besides: Point | None) -> list[Point]:
    """In the order of the text."""
    chosen: list[Point] = []
    for point in sorted(_ranked_points(report), key=lambda point: bool(point.direct)):
        taken = [*chosen, besides] if besides else chosen
        if not any(point.text in other.text or other.text in point.text for other in taken):
            chosen.append(point)
        if len(chosen) == _POINTS or (len(chosen) == _POINTS - 1 and _words(*chosen) >= _POINTS_WORDS):
            break
    return sorted(chosen, key=lambda point: point.start)
