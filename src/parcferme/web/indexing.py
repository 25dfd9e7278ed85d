"""Keeps the search index up with the ledger while the server runs."""

import asyncio
import logging
from typing import NoReturn

from parcferme.store.errors import StoreError
from parcferme.store.queries.search import index_some
from parcferme.store.store import Store

_IDLE_SECONDS = 0.5
_BETWEEN_STEPS_SECONDS = 0.05  # Lets a waiting writer have the ledger.
_AFTER_ERROR_SECONDS = 10

log = logging.getLogger("parcferme")


async def keep_indexing(store: Store) -> NoReturn:
    while True:
        try:
            pause = _BETWEEN_STEPS_SECONDS if await asyncio.to_thread(index_some, store) else _IDLE_SECONDS
        except StoreError as error:
            log.error("Indexing for search will be tried again: %s", error)
            pause = _AFTER_ERROR_SECONDS
        await asyncio.sleep(pause)
