"""Starts a watch. Light to import, like the start of a run."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from parcferme.engine.pool import Pool
from parcferme.engine.progress import Emit, Progress
from parcferme.engine.start import Running
from parcferme.settings.schema import Settings

if TYPE_CHECKING:
    from parcferme.watch.delivery import Output


def start_watch(
    sources: Sequence[str], settings: Settings, output: "Output", *, once: bool, port: int | None, file: Path | None
) -> Running:
    """Write new records to `output`. Unless it is `once`, the watch ends only when it is closed."""

    async def work(progress: Progress, emit: Emit) -> None:
        async with Pool(settings) as pool:
            from parcferme.engine.loop import open_runner
            from parcferme.watch.metrics import serving_metrics
            from parcferme.watch.watcher import Watcher

            async with open_runner(settings, pool) as runner:
                with ExitStack() as stack:
                    if port:
                        stack.enter_context(serving_metrics(runner.store, port))
                    watcher = Watcher(runner, sources, emit, file, output)
                    stack.callback(watcher.stop)
                    await (watcher.once(progress) if once else watcher.forever())

    return Running(work)
