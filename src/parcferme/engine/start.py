"""Starts a run. Light to import, so that the first worker loads its models while we load the ledger's libraries."""

import asyncio
import weakref
from collections.abc import Callable, Coroutine, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from parcferme.analyse.parse.collector import collector_paused
from parcferme.engine.background import InBackground
from parcferme.engine.errors import LineBroken
from parcferme.engine.forking import Forked
from parcferme.engine.pool import Pool
from parcferme.engine.progress import Done, Emit, Progress, RunOptions
from parcferme.model.inputs import Entry, Given
from parcferme.settings.schema import Settings

if TYPE_CHECKING:
    from parcferme.engine.processor import Processor
    from parcferme.store.ledger.rows import Ticket

Entries = Callable[["Processor"], Iterator["Entry | Ticket"]]


class Running(Iterator[Done]):
    """Work starts with the first `next`. If the canary fails, `LineBroken` is raised after the last record."""

    def __init__(self, work: Callable[[Progress, Emit], Coroutine[Any, Any, None]]) -> None:
        self.progress = Progress()
        self._work = InBackground[Done](partial(work, self.progress))
        # Also at Python's exit: a run that was not closed would count as a crash against its claimed inputs.
        weakref.finalize(self, self._work.close)

    def __next__(self) -> Done:
        if done := next(self._work, None):
            return done
        if (canary := self.progress.canary) and not canary.passed:
            raise LineBroken(f"{canary} The fault is in the line, not in the pages.")
        raise StopIteration

    def wait(self, *seconds: float) -> bool:
        """Wait a little, and return whether `next` would answer at once."""
        return self._work.wait(*seconds)

    def close(self) -> None:
        self._work.close()


def start_run(inputs: Iterable[Given], settings: Settings, forked: Forked | None = None) -> Running:
    return start_on(lambda processor: processor.read(inputs), RunOptions(), settings, create_store=True, forked=forked)


def start_on(
    entries: Entries,
    options: RunOptions,
    settings: Settings,
    *,
    create_store: bool = False,
    forked: Forked | None = None,
) -> Running:
    async def work(progress: Progress, emit: Emit) -> None:
        async with Pool(settings, forked) as pool:
            with collector_paused():  # Imports make many objects and no garbage.
                from parcferme.engine.loop import open_runner
                from parcferme.store.queries.waiting import count_waiting

            async with open_runner(settings, pool, create=create_store) as runner:
                await runner.work(entries, options, progress, emit)
                progress.left_waiting = await asyncio.to_thread(count_waiting, runner.store)
                if settings.keep_raw is not None and not options.replay:
                    from parcferme.store.upkeep.retention import prune

                    await asyncio.to_thread(prune, runner.store, settings)

    return Running(work)
