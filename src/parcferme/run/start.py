"""Starts a run. Light to import, so that the first worker loads its models while we load the ledger's libraries."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from parcferme.model.settings import Settings
from parcferme.run.pool import Pool
from parcferme.run.progress import Emit, Progress


async def work_through(
    inputs: Iterable[str | os.PathLike[str] | Mapping[str, Any]], settings: Settings, progress: Progress, emit: Emit
) -> None:
    async with Pool(settings) as pool:
        from parcferme.run.loop import run_loop
        from parcferme.sources.read import read_inputs

        await run_loop(read_inputs(inputs, settings), settings, pool, progress, emit)
