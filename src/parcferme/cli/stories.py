"""`parcferme stories`."""

from collections.abc import Iterator

from parcferme.cli import options
from parcferme.cli.reporting import print_report
from parcferme.cli.selecting import Filters, selection_of
from parcferme.cli.setting_flags import StoreSettings
from parcferme.cli.terminal import say
from parcferme.formats.times import minute
from parcferme.model.story import Story

_SITES_SHOWN = 8


def stories(filters: Filters, settings: StoreSettings, readable: options.Readable = None) -> None:
    """List the stories, those with the most independent sources first. Filters choose a story by any of its reports."""
    from parcferme.store.queries.stories import list_stories
    from parcferme.store.store import open_store
    from parcferme.watch.choosing import update_stories

    with open_store(settings) as opened:
        update_stories(opened, say)
        found = list_stories(opened, selection_of(opened, filters))
    for story in found:
        print_report(story, _lines(story), readable)
    articles, lost = sum(len(story.articles) for story in found), sum(len(story.lost) for story in found)
    say(f"Stories: {len(found):,}. Articles in them: {articles:,}. Lost reports that seem to belong to them: {lost:,}.")


def _lines(story: Story) -> Iterator[str]:
    yield f"{story.id}  {story.title or '(no headline)'}"
    when = minute(story.first) if story.first == story.last else f"{minute(story.first)} to {minute(story.last)}"
    yield f"  {when}; articles: {len(story.articles)}; independent sources: {story.independent_sources}"
    if story.sources:
        more = len(story.sources) - _SITES_SHOWN
        yield f"  {', '.join(story.sources[:_SITES_SHOWN])}{f' and {more} more' if more > 0 else ''}"
    if story.lost:
        yield f"  lost, judged by title: {', '.join(story.lost)}"
