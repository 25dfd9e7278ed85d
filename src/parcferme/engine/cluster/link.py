"""The coordinator's link to the scheduler. A task is sent again if its worker or the scheduler is lost.

Each task is tied to one checked worker. Left to itself, Dask would move it away from an open file, or rerun it on a
worker that has not been checked.
"""

import asyncio
import sys
from collections.abc import Callable
from concurrent.futures import CancelledError as TaskCancelled
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, NoReturn, TypeVar

from distributed import Client, KilledWorker

from parcferme.engine.cluster.fingerprint import differences, fingerprint
from parcferme.engine.cluster.messages import NOTICES
from parcferme.engine.cluster.quiet import quieten_dask
from parcferme.engine.errors import LineBroken
from parcferme.engine.outages import notify
from parcferme.settings.loading import SettingsError
from parcferme.settings.schema import Settings

T = TypeVar("T")

_POLL_SECONDS = 1
_CONNECT_SECONDS = 3
_ANSWER_SECONDS = 15


class WorkersDied(LineBroken):
    """Every worker that was given the task died while running it."""


@dataclass
class _Worker:
    address: str
    cores: int
    in_flight: int = 0
    gone: asyncio.Future[bool] = field(default_factory=asyncio.Future)
    """True if it died; False if we only lost the connection to the scheduler."""


class Link:
    def __init__(self, settings: Settings) -> None:
        self._address, self._patience = str(settings.cluster), settings.patience
        self._client: Any = None
        self._workers: dict[str, _Worker] = {}
        self._ready = asyncio.Event()
        quieten_dask(asyncio.get_running_loop())

    @property
    def cores(self) -> list[int]:
        return [worker.cores for worker in self._workers.values()]

    async def keep(self) -> NoReturn:
        """Run this beside the callers. It raises when a worker is refused, or the cluster stays away too long."""
        loop = asyncio.get_running_loop()
        last_ready = loop.time()
        while True:
            try:
                await self._refresh_workers()
                lack = "has no workers"
            except OSError:
                await self.close()
                lack = "is not answering"
            if self._workers:
                last_ready = loop.time()
            elif loop.time() > last_ready + self._patience:
                raise LineBroken(f"The scheduler at {self._address} {lack} after {self._patience:g} s (patience).")
            else:
                notify(f"The scheduler at {self._address} {lack}. Waiting for up to {self._patience:g} s.")
            await asyncio.sleep(_POLL_SECONDS)

    async def call(
        self, task: Callable[..., T], *arguments: object, near: str | None = None, weight: int = 1, max_deaths: int = 5
    ) -> T:
        """Tasks with the same `near` go to the same worker. Raises `WorkersDied` after `max_deaths` deaths."""
        deaths = 0
        while deaths < max_deaths:
            while not self._workers:
                await self._ready.wait()
            if self._client.status != "running":
                await asyncio.sleep(_POLL_SECONDS)
                continue
            worker = self._choose(near)
            future = self._client.submit(_apply, _Call(task, arguments), pure=False, workers=[worker.address])
            result: asyncio.Future[T] = asyncio.ensure_future(future)
            worker.in_flight += weight
            try:
                either: list[asyncio.Future[Any]] = [result, worker.gone]
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                # A cancelled result means that the scheduler has gone, not that we were cancelled.
                if result.done() and not result.cancelled() and not _is_cluster_trouble(result.exception()):
                    return result.result()
            finally:
                worker.in_flight -= weight
                result.cancel()
                future.release()
            await asyncio.sleep(_POLL_SECONDS)
            deaths += worker.gone.done() and worker.gone.result()
        raise WorkersDied(f"{deaths} workers in a row died during the task {task.__name__}. See their logs.")

    async def tell_each_worker(self, task: Callable[..., object], *arguments: object) -> None:
        """Run `task` on each worker that can be reached."""
        if self._workers and self._client.status == "running":
            with suppress(OSError):
                asking = self._client.run(task, *arguments, workers=list(self._workers), on_error="ignore")
                async with asyncio.timeout(_ANSWER_SECONDS):
                    await asking

    async def close(self) -> None:
        client, self._client = self._client, None
        self._ready.clear()
        while self._workers:
            self._workers.popitem()[1].gone.set_result(False)
        if client is not None:
            with suppress(OSError):  # The scheduler has already gone.
                async with asyncio.timeout(_CONNECT_SECONDS):
                    await client.close()

    def _choose(self, near: str | None) -> _Worker:
        workers = self._workers.values()
        if near is None:
            return min(workers, key=lambda worker: worker.in_flight / worker.cores)
        # Rendezvous hashing, so that few hosts move when a worker comes or goes.
        return self._workers.get(near) or max(workers, key=lambda worker: _hash(f"{near} {worker.address}"))

    async def _refresh_workers(self) -> None:
        async with asyncio.timeout(_ANSWER_SECONDS):
            if self._client is None:
                await self._connect()
            if self._client.status != "running":
                raise ConnectionError("the connection was lost")
            present = (await self._client.scheduler.identity(n_workers=-1))["workers"]
        for address in self._workers.keys() - present.keys():
            self._workers.pop(address).gone.set_result(True)
        if not self._workers:
            self._ready.clear()
        await asyncio.gather(*(self._check(each, present[each]) for each in present.keys() - self._workers.keys()))

    async def _connect(self) -> None:
        try:
            self._client = Client(self._address, asynchronous=True, set_as_default=False, timeout=_CONNECT_SECONDS)
            await self._client
        except ValueError as error:
            raise SettingsError(f"{self._address} is not a scheduler's address like tcp://host:8786.") from error
        self._client.subscribe_topic(NOTICES, lambda event: notify(event[1]))

    async def _check(self, address: str, facts: dict[str, Any]) -> None:
        """Accept a worker whose code matches ours. One that does not answer is tried at the next refresh."""
        with suppress(OSError):
            asking = self._client.run(_setup_task(), workers=[address], on_error="return")
            async with asyncio.timeout(_ANSWER_SECONDS):
                theirs = (await asking)[address]
            if isinstance(theirs, OSError):
                return
            if found := differences(fingerprint(), theirs) if isinstance(theirs, dict) else f"answer is {theirs!r}":
                raise LineBroken(f"The worker {facts['name']} at {address} is refused: its {found}. Install the same.")
            self._workers[address] = _Worker(address, facts["nthreads"])
            self._ready.set()


class _Call:
    """Hides a task's arguments from Dask, which would otherwise search every list and dataclass for futures."""

    def __init__(self, task: Callable[..., object], arguments: tuple[object, ...]) -> None:
        self.task, self.arguments = task, arguments


def _apply(call: _Call) -> object:
    return call.task(*call.arguments)


def _setup_task() -> Callable[[Any], object]:
    """Readies a worker and gets its fingerprint. An inner function is pickled by value, so any worker can load it."""

    def ask(dask_worker: Any) -> object:
        from parcferme.engine.cluster.fingerprint import fingerprint

        # Dask samples the stacks of running tasks, which can deadlock Python 3.11 (CPython's gh-106883).
        if sys.version_info < (3, 12) and (profiler := dask_worker.periodic_callbacks.get("profile")):
            profiler.stop()
        return fingerprint()

    return ask


def _hash(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=8).digest()


def _is_cluster_trouble(error: BaseException | None) -> bool:
    """A worker's own `OSError` never arrives as one, so this is a lost connection."""
    return isinstance(error, KilledWorker | TaskCancelled | OSError)
