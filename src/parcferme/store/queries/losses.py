"""The failed articles of a selection, counted by site and by story."""

from collections import Counter, defaultdict

from sqlalchemy import func, true

from parcferme.model.record import Status
from parcferme.store.ledger.story_tables import story_members
from parcferme.store.ledger.tables import outcomes
from parcferme.store.queries.selection import IS_CURRENT, Selection
from parcferme.store.store import Store

_IS_LOST = IS_CURRENT & (outcomes.c.is_article == true()) & (outcomes.c.status == Status.FAILED)


def losses_by_site(store: Store, selection: Selection) -> dict[str, Counter[str]]:
    """Each site's count of each reason. The site is empty where it is unknown."""
    keys = (outcomes.c.source, outcomes.c.reason)
    losses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for site, reason, total in store.database.rows(selection.query(_IS_LOST, *keys, func.count()).group_by(*keys)):
        losses[site][reason] = total
    return losses


def losses_by_story(store: Store, selection: Selection) -> Counter[str]:
    lost = selection.query(_IS_LOST, story_members.c.story, func.count())
    placed = lost.join(story_members, story_members.c.input == outcomes.c.input).where(
        story_members.c.story.is_not(None)
    )
    return Counter(dict(store.database.rows(placed.group_by(story_members.c.story))))
