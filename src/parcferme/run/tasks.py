"""A task group whose failure is one plain exception."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


@asynccontextmanager
async def first_error() -> AsyncIterator[asyncio.TaskGroup]:
    """The first task to fail cancels the rest, and callers catch its error by type."""
    try:
        async with asyncio.TaskGroup() as tasks:
            yield tasks
    except BaseExceptionGroup as group:
        raise group.exceptions[0] from group.exceptions[0].__cause__
