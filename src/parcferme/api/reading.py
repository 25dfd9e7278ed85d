"""`read` and `aread`: one address in, its record out."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import Future

from parcferme.engine.reader import start_read
from parcferme.model.record import Record
from parcferme.settings.loading import SettingsError, load_settings
from parcferme.sources.base.names import address_input


def read(url: str, **settings: object) -> Record:
    """Fetch, recover and gate one address. A page that cannot be read gives a failed record. No store is kept."""
    reading = _started(url, settings)
    try:
        return reading.result()
    finally:
        reading.cancel()


async def aread(url: str, **settings: object) -> Record:
    """`read`, without blocking the event loop."""
    return await asyncio.wrap_future(_started(url, settings))


def _started(url: str, settings: Mapping[str, object]) -> Future[Record]:
    if not isinstance(url, str):
        raise TypeError(f"url must be a str, not {type(url).__name__}")
    for name in ("store", "blobs", "cluster"):
        if settings.get(name) is not None:
            raise SettingsError(f"`read` takes no {name}: it works in this process and keeps nothing. Use `run`.")
    return start_read(address_input(url, "url"), load_settings(settings))
