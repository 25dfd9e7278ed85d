"""Turns the asynchronous work loop into a plain iterator, which also works where an event loop is already running."""

import asyncio
import queue
import sys
import threading
from collections.abc import Callable, Coroutine, Generator
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
Emit = Callable[[T], Coroutine[Any, Any, None]]

_UNREAD_ITEMS = 64
_WAKE_SECONDS = 0.2  # On Windows, Ctrl-C cannot break into a wait that has no timeout.
if sys.platform == "win32":
    _NEW_LOOP = asyncio.ProactorEventLoop  # Notebooks there choose a kind of loop that cannot start processes.
else:
    _NEW_LOOP = None


def in_background(work: Callable[[Emit[T]], Coroutine[Any, Any, None]]) -> Generator[T, None, None]:
    """Run `work` on a thread and yield what it emits. Closing the generator cancels it, and waits for its clean-up."""
    items: queue.SimpleQueue[tuple[T] | None] = queue.SimpleQueue()
    started: Future[asyncio.Task[Any]] = Future()
    ended: Future[None] = Future()
    room = asyncio.Semaphore(_UNREAD_ITEMS)

    async def emit(item: T) -> None:
        await room.acquire()
        items.put((item,))

    async def main() -> None:
        task = asyncio.create_task(work(emit))
        started.set_result(task)
        await task

    def run_loop() -> None:
        try:
            with asyncio.Runner(loop_factory=_NEW_LOOP) as runner:
                runner.run(main())
            ended.set_result(None)
        except BaseException as error:  # noqa: BLE001 - raised again on the reader's thread
            ended.set_exception(error)
        items.put(None)

    def on_loop(call: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # The loop has closed: there is nothing left to wake or cancel.
            started.result().get_loop().call_soon_threadsafe(call)

    thread = threading.Thread(target=run_loop, name="parcferme-run", daemon=True)
    thread.start()
    try:
        while True:
            try:
                wrapped = items.get(timeout=_WAKE_SECONDS)
            except queue.Empty:
                continue
            if wrapped is None:
                return ended.result()
            on_loop(room.release)
            yield wrapped[0]
    finally:
        on_loop(started.result().cancel)
        thread.join()
