"""Keeps the stories and the search index up with the ledger while the server runs."""

import asyncio
import logging
from collections.abc import Callable
from typing import NoReturn

from parcferme.engine.stories import group_some
from parcferme.store.errors import StoreError
from parcferme.store.queries.search import index_some, not_indexed
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.stories import not_grouped
from parcferme.store.store import Store

_IDLE_SECONDS = 0.5
_BETWEEN_STEPS_SECONDS = 0.05  # Lets a waiting writer have the ledger.
_AFTER_ERROR_SECONDS = 10

log = logging.getLogger("parcferme")


def records_behind(store: Store, selection: Selection) -> int:
    """How many records the stories of `selection` may not show yet."""
    return max(not_grouped(store), not_indexed(store) if selection.searches else 0)


async def keep_indexing(store: Store) -> None:
    await asyncio.gather(_repeat(index_some, store, "Indexing for search"), _repeat(group_some, store, "Grouping"))


async def _repeat(step: Callable[[Store], int], store: Store, work: str) -> NoReturn:
    while True:
        try:
            pause = _BETWEEN_STEPS_SECONDS if await asyncio.to_thread(step, store) else _IDLE_SECONDS
        except StoreError as error:
            log.error("%s will be tried again: %s", work, error)
            pause = _AFTER_ERROR_SECONDS
        await asyncio.sleep(pause)
