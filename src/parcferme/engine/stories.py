"""Groups the store's articles into stories."""

from sqlalchemy import delete, insert, select

from parcferme.model.inputs import input_id
from parcferme.store.ledger.story_tables import stories, story_members, story_queue
from parcferme.store.ledger.tables import inputs, outcomes
from parcferme.store.store import Store


def group_stories(store: Store) -> None:
    """Group all that was committed before this call."""
    if not store.database.scalar(select(story_queue.c.seq).limit(1)):
        return
    with store.database.writing() as connection:
        for seq in set(connection.scalars(delete(story_queue).returning(story_queue.c.input))):
            current = select(inputs.c.id, outcomes).join_from(inputs, outcomes, outcomes.c.seq == inputs.c.outcome)
            row = connection.execute(current.where(inputs.c.seq == seq)).first()
            left = delete(story_members).where(story_members.c.input == seq).returning(story_members.c.story)
            connection.execute(delete(stories).where(stories.c.id == connection.scalar(left)))
            if row and row.status != "DECONSTRUCTION_FAILED":
                name, at = input_id("story", row.id)[:16], row.decided_at
                story = {"title": row.title, "first": at, "last": at, "independent_sources": 1, "articles": 1}
                connection.execute(insert(stories).values(id=name, sample=[seq], **story))
                member = {"input": seq, "story": name, "is_lost": False, "at": at, "profile": b""}
                connection.execute(insert(story_members).values(member))
