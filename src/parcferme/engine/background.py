"""Turns the asynchronous work loop into a plain iterator, which also works where an event loop is already running."""

import asyncio
import sys
import threading
from collections import deque
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

T = TypeVar("T")
Emit = Callable[[T], Coroutine[Any, Any, None]]

_UNREAD_ITEMS = 64
_WAKE_SECONDS = 0.2  # On Windows, Ctrl-C cannot break into a wait that has no timeout.
if sys.platform == "win32":
    new_loop = asyncio.ProactorEventLoop  # Notebooks there choose a kind of loop that cannot start processes.
else:
    new_loop = asyncio.SelectorEventLoop


class InBackground(Iterator[T]):
    """Runs `work` on a thread from the first use on, and yields what it emits."""

    def __init__(self, work: Callable[[Emit[T]], Coroutine[Any, Any, None]]) -> None:
        self._work, self._is_closed = work, False
        self._items: deque[T] = deque()
        self._changed, self._room = threading.Condition(), asyncio.Semaphore(_UNREAD_ITEMS)
        self._task: Future[asyncio.Task[None]] = Future()
        self._ended: Future[None] = Future()
        self._thread = threading.Thread(target=self._run_loop, name="parcferme-run", daemon=True)

    def __next__(self) -> T:
        try:
            while not self.wait():
                pass
        except BaseException:  # Ctrl-C
            self.close()
            raise
        if self._is_closed:
            raise StopIteration
        if not self._items:
            self.close()
            self._ended.result()
            raise StopIteration
        self._on_loop(self._room.release)
        return self._items.popleft()

    def wait(self, seconds: float = _WAKE_SECONDS) -> bool:
        """Wait a little, and return whether `next` would answer at once. It takes nothing, so it can be given up."""
        with self._changed:
            if not (self._is_closed or self._thread.ident):
                self._thread.start()
            return self._changed.wait_for(lambda: self._is_closed or bool(self._items) or self._ended.done(), seconds)

    def close(self) -> None:
        """Cancel the work, and wait for its clean-up."""
        with self._changed:
            self._is_closed = True
        if self._thread.ident:
            self._on_loop(self._task.result().cancel)
            self._thread.join()

    async def _emit(self, item: T) -> None:
        await self._room.acquire()
        with self._changed:
            self._items.append(item)
            self._changed.notify_all()

    async def _main(self) -> None:
        task = asyncio.create_task(self._work(self._emit))
        self._task.set_result(task)
        await task

    def _run_loop(self) -> None:
        try:
            with asyncio.Runner(loop_factory=new_loop) as runner:
                runner.run(self._main())
            self._ended.set_result(None)
        except BaseException as error:  # noqa: BLE001 - raised again on the reader's thread
            self._ended.set_exception(error)
        with self._changed:
            self._changed.notify_all()

    def _on_loop(self, call: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # The loop has closed: there is nothing left to wake or cancel.
            self._task.result().get_loop().call_soon_threadsafe(call)
