"""The end of a brief: the reports that were lost, and whatever else it does not show."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from parcferme.briefing.lines import Line, Link, link_to
from parcferme.formats.plurals import counted
from parcferme.model.record import Status
from parcferme.model.story import Story
from parcferme.store.queries.losses import losses_by_site, losses_by_story
from parcferme.store.queries.reports import coverage
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.stories import find_story
from parcferme.store.queries.story_reports import records_by_id
from parcferme.store.queries.waiting import count_waiting
from parcferme.store.store import Store

_LISTED = 6  # The most stories, and the most sites, that are named.
_REPORTS_LISTED = 3


def missing_lines(store: Store, selection: Selection, top: Sequence[Story]) -> list[Line]:
    """`top` are the stories that may be shown, whose losses come first."""
    # A lost report has no words, names, language or date to choose it by. But it was read after it was published.
    period = Selection(
        ids=selection.ids,
        sources=selection.sources,
        stories=selection.stories,
        batches=selection.batches,
        since=max(filter(None, (selection.since, selection.published_since)), default=None),
        until=selection.until,
    )
    by_site = losses_by_site(store, period)
    lost = sum(reasons.total() for reasons in by_site.values())
    lines = [Line("heading", ("What is missing",))]
    if by_story := list(_by_story(store, losses_by_story(store, selection), top)):
        lines += [Line("note", ("Lost reports by story, inferred from their titles:",)), *by_story]
    if lost:
        scope = "" if period == selection else ", on any subject"
        lines += [
            Line("note", (f"{counted(lost, 'report')} could not be read{scope}. By source:",)),
            *_by_site(by_site),
        ]
    elif not by_story:
        lines.append(Line("note", ("No report was lost.",)))
    if failed := coverage(store, replace(period, kind="container", statuses=(Status.FAILED,))).containers.failed:
        lines.append(Line("note", (f"{counted(failed, 'feed or list', 'feeds or lists')} could not be read.",)))
    if waiting := count_waiting(store):
        lines.append(Line("note", (f"{counted(waiting, 'input is', 'inputs are')} still waiting to be read.",)))
    return lines


def _by_story(store: Store, losses: Counter[str], top: Sequence[Story]) -> Iterator[Line]:
    ids = list(dict.fromkeys([*(story.id for story in top if story.lost), *(name for name, _ in losses.most_common())]))
    for story in filter(None, (find_story(store, name) for name in ids[:_LISTED])):
        parts: list[str | Link] = []
        for report in records_by_id(store, story.lost[:_REPORTS_LISTED]).values():
            parts += [", ", link_to(report), f" ({report.fault.reason})" if report.fault else ""]
        more = len(story.lost) - _REPORTS_LISTED
        yield Line("item", (f"{story.title or story.id}: ", *parts[1:], f" and {more:,} more" if more > 0 else ""))
    if len(ids) > _LISTED:
        yield Line("item", (f"And reports of {counted(len(ids) - _LISTED, 'other story', 'other stories')}",))


def _by_site(losses: dict[str, Counter[str]]) -> Iterator[Line]:
    worst = sorted(losses, key=lambda site: (-losses[site].total(), site))
    for site in worst[:_LISTED]:
        reasons = ", ".join(f"{total:,} {reason}" for reason, total in losses[site].most_common())
        yield Line("item", (f"{site or 'Unknown source'}: {reasons}",))
    if others := worst[_LISTED:]:
        total = sum(losses[site].total() for site in others)
        yield Line("item", (f"And {total:,} from {counted(len(others), 'other source')}",))
