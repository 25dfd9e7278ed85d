"""How tasks end: a group whose failure is one plain exception, and clean-up that outlasts a cancellation."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager


@asynccontextmanager
async def first_error() -> AsyncIterator[asyncio.TaskGroup]:
    """The first task to fail cancels the rest, and callers catch its error by type."""
    try:
        async with asyncio.TaskGroup() as tasks:
            yield tasks
    except BaseExceptionGroup as group:
        raise group.exceptions[0] from group.exceptions[0].__cause__


async def shielded(clean_up: Awaitable[object]) -> None:
    """Finish `clean_up` even if the caller is cancelled, and raise the cancellation afterwards."""
    ending = asyncio.ensure_future(clean_up)
    try:
        await asyncio.shield(ending)
    finally:
        await ending
