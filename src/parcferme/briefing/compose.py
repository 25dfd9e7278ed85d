"""Chooses the period and the stories of a brief, and fits them to its length."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy import true

from parcferme.briefing.lines import BadBrief, Line, count_words
from parcferme.briefing.missing import missing_lines
from parcferme.briefing.story import story_lines
from parcferme.formats.plurals import counted
from parcferme.formats.times import minute
from parcferme.store.ledger.tables import outcomes
from parcferme.store.queries.selection import IS_CURRENT_UNINDEXED, Selection
from parcferme.store.queries.stories import count_stories, list_stories
from parcferme.store.store import Store

WORDS = 1000
_MOST_WORDS = 100_000
_FEWEST_STORY_WORDS = 25
_CLOSING_WORDS = 15


def compose_brief(store: Store, selection: Selection, words: int = WORDS) -> list[Line]:
    """Group the stories first. The top story and what is missing are shown, however few `words` are."""
    if not (isinstance(words, int) and 0 < words <= _MOST_WORDS):
        raise BadBrief(f"words must be a whole number from 1 to {_MOST_WORDS:,}, not {words!r}.")
    selection = within_a_day(store, selection)
    top = list_stories(store, selection, limit=1 + words // _FEWEST_STORY_WORDS)
    total = count_stories(store, selection)
    lines = [Line("title", ("News brief",)), Line("note", (_scope(selection, total),))]
    missing = missing_lines(store, selection, top)
    room, shown = words - count_words([*lines, *missing]) - _CLOSING_WORDS, 0
    for story in top:
        section = story_lines(store, story, selection)
        room -= count_words(section)
        if room < 0 and shown:
            break
        lines += section
        shown += bool(section)
    left_out = f"{counted(total - shown, 'story was', 'stories were')} left out: parcferme stories lists them."
    return [*lines, *missing, Line("note", (left_out if total > shown else "No story was left out.",))]


def within_a_day(store: Store, selection: Selection) -> Selection:
    """Narrow a selection that names no period, story or input to the last 24 hours that hold anything."""
    if selection.since or selection.published_since or selection.published_until or selection.stories or selection.ids:
        return selection
    articles = selection.query(IS_CURRENT_UNINDEXED, outcomes.c.decided_at)
    newest = store.database.scalar(
        articles.where(outcomes.c.is_article == true()).order_by(outcomes.c.seq.desc()).limit(1)
    )
    return replace(selection, since=newest - timedelta(days=1)) if newest else selection


def _scope(selection: Selection, total: int) -> str:
    bounds = {
        "read since": selection.since,
        "read before": selection.until,
        "published since": selection.published_since,
        "published before": selection.published_until,
    }
    period = " and ".join(f"{words} {minute(moment)}" for words, moment in bounds.items() if moment)
    return f"{counted(total, 'story', 'stories')}{f' with reports {period}' if period else ''}."
