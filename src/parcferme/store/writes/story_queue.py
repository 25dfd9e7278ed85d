"""Notes the inputs whose place among the stories has to be decided again."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import Connection, insert

from parcferme.store.ledger.story_tables import story_queue


class Queued(NamedTuple):
    input: int
    outcome: int | None = None
    profile: bytes | None = None


def queue_for_stories(connection: Connection, changed: Iterable[Queued]) -> None:
    """Call it in every transaction that changes or clears an article's current outcome."""
    if rows := [queued._asdict() for queued in changed]:
        connection.execute(insert(story_queue), rows)
