"""Checks that the stories agree with the current outcomes. An input that waits to be grouped is passed over."""

from collections.abc import Iterator

from sqlalchemy import exists, func, select

from parcferme.model.record import Status
from parcferme.store.ledger.story_tables import stories, story_members, story_queue
from parcferme.store.ledger.tables import ARTICLE, inputs
from parcferme.store.queries.records import paged
from parcferme.store.store import Store

_PLACES = (
    select(
        inputs.c.seq, inputs.c.id, inputs.c.state, story_members.c.is_lost, story_members.c.story, stories.c.articles
    )
    .outerjoin_from(inputs, story_members, story_members.c.input == inputs.c.seq)
    .outerjoin(stories, stories.c.id == story_members.c.story)
    .where(inputs.c.kind == ARTICLE, ~exists().where(story_queue.c.input == inputs.c.seq))
)
_HELD = select(func.count()).where(story_members.c.story == stories.c.id, ~story_members.c.is_lost).scalar_subquery()


def story_faults(store: Store) -> Iterator[tuple[str | None, str]]:
    """Each fault's input, if it has one, and its message."""
    for row in paged(store, _PLACES):
        if row.state in (Status.OK, Status.SUSPECT):
            if row.is_lost or not row.articles:
                yield row.id, f"It is {row.state}, but is not an article of any story."
        elif row.story and not (row.is_lost and row.state == Status.FAILED and row.articles):
            yield row.id, f"It is {row.state}, and should not be in story {row.story}."
    for row in store.database.rows(select(stories.c.id, stories.c.articles).where(stories.c.articles != _HELD)):
        yield None, f"Story {row.id} counts {row.articles} articles, which is not how many it holds."
