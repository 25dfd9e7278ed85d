"""The coordinator's link to the scheduler. A task is sent until it is done, through lost workers and schedulers."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from concurrent.futures import CancelledError as TaskCancelled
from contextlib import suppress
from hashlib import blake2b
from typing import Any, Self, TypeVar

from distributed import Client, KilledWorker

from parcferme.model.settings import Settings
from parcferme.run.cluster.fingerprint import differences, fingerprint
from parcferme.run.errors import LineBroken

T = TypeVar("T")

log = logging.getLogger("parcferme")

_LOOK_SECONDS = 1
_ANSWER_SECONDS = 15


class Link:
    def __init__(self, settings: Settings) -> None:
        self._address, self._patience = str(settings.cluster), settings.patience
        self._client: Any = None
        self._lost: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._ready = asyncio.Event()
        self._in_hand: Counter[str] = Counter()
        self.cores: dict[str, int] = {}
        """Of each worker that has been checked, by address."""

    async def __aenter__(self) -> Self:
        try:
            await self._look()
        except (OSError, TimeoutError) as error:
            await self._drop()
            raise LineBroken(f"The scheduler at {self._address} cannot be reached: {error}") from error
        except BaseException:
            await self._drop()
            raise
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._drop()

    async def keep(self) -> None:
        """Run this beside the callers. It raises when a worker is refused, or the cluster stays away too long."""
        loop = asyncio.get_running_loop()
        last_ready, warned = loop.time(), False
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            try:
                await self._look()
                lack = "has no workers"
            except (OSError, TimeoutError):
                await self._drop()
                lack = "is not answering"
            if self.cores:
                last_ready, warned = loop.time(), False
            elif loop.time() > last_ready + self._patience:
                raise LineBroken(f"The scheduler at {self._address} {lack} after {self._patience:g} s (patience).")
            elif not warned:
                log.warning("The scheduler at %s %s. Waiting for up to %g s.", self._address, lack, self._patience)
                warned = True

    async def call(self, task: Callable[..., T], *arguments: object, near: str | None = None, weight: int = 1) -> T:
        """Tasks with the same `near`, a host or a worker's address, go to the same worker while it lasts."""
        while True:
            await self._ready.wait()
            worker, lost = self._choose(near), self._lost
            self._in_hand[worker] += weight
            future = self._client.submit(
                _apply, _Call(task, arguments), pure=False, workers=[worker], allow_other_workers=True
            )
            result: asyncio.Future[T] = asyncio.ensure_future(future)
            try:
                either: list[asyncio.Future[Any]] = [result, lost]
                await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
                # A cancelled result is the work of a scheduler that has gone; it is not our own cancellation.
                if result.done() and not result.cancelled() and not _is_cluster_trouble(result.exception()):
                    return result.result()
            finally:
                result.cancel()
                self._in_hand -= {worker: weight}
            await asyncio.sleep(_LOOK_SECONDS)

    async def on_each_worker(self, task: Callable[..., T], *arguments: object) -> list[T]:
        while True:
            await self._ready.wait()
            answers = await self.try_each_worker(task, *arguments)
            if answers:
                return answers
            await asyncio.sleep(_LOOK_SECONDS)

    async def try_each_worker(self, task: Callable[..., T], *arguments: object) -> list[T]:
        """The answers of those that give one."""
        if not self._ready.is_set():
            return []
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                answers = await self._client.run(task, *arguments, workers=list(self.cores), on_error="ignore")
        except (OSError, TimeoutError):
            return []
        return list(answers.values())

    def _choose(self, near: str | None) -> str:
        if near in self.cores and near:
            return near
        if near:  # By highest hash, so that few hosts move when a worker comes or goes.
            return max(self.cores, key=lambda worker: _mixed(f"{near} {worker}"))
        return min(self.cores, key=lambda worker: self._in_hand[worker] / self.cores[worker])

    async def _look(self) -> None:
        async with asyncio.timeout(_ANSWER_SECONDS):
            if self._client is None:
                self._client = Client(self._address, asynchronous=True, set_as_default=False, timeout=5)
                await self._client
            if self._client.status != "running":
                raise ConnectionError("the connection was lost")
            workers = (await self._client.scheduler.identity(n_workers=-1))["workers"]
        cores = {address: count for address, count in self.cores.items() if address in workers}
        if new := workers.keys() - cores.keys():
            for address, theirs in (
                await self._client.run(_their_fingerprint(), workers=list(new), on_error="return")
            ).items():
                if isinstance(theirs, OSError):
                    continue  # It is on its way out, or not yet in; the next look will tell.
                found = differences(fingerprint(), theirs) if isinstance(theirs, dict) else f"answer is {theirs!r}"
                if found:
                    name = workers[address]["name"]
                    raise LineBroken(f"The worker {name} at {address} is refused: its {found}. Install the same.")
                cores[address] = workers[address]["nthreads"]
        self.cores = cores
        (self._ready.set if cores else self._ready.clear)()

    async def _drop(self) -> None:
        client, self._client, self.cores = self._client, None, {}
        self._ready.clear()
        self._lost.set_result(None)
        self._lost = asyncio.get_running_loop().create_future()
        if client is not None:
            with suppress(OSError, TimeoutError):  # There is nobody left to say goodbye to.
                await asyncio.wait_for(client.close(), _LOOK_SECONDS * 3)


class _Call:
    """Hides a task's arguments from Dask, which would otherwise search every list and dataclass for futures."""

    def __init__(self, task: Callable[..., object], arguments: tuple[object, ...]) -> None:
        self.task, self.arguments = task, arguments


def _apply(call: _Call) -> object:
    return call.task(*call.arguments)


def _their_fingerprint() -> Callable[[], object]:
    """An inner function travels by value, so that a worker without parcferme can still say so."""

    def ask() -> object:
        from parcferme.run.cluster.fingerprint import fingerprint

        return fingerprint()

    return ask


def _mixed(text: str) -> bytes:
    return blake2b(text.encode(), digest_size=8).digest()


def _is_cluster_trouble(error: BaseException | None) -> bool:
    return isinstance(error, KilledWorker | TaskCancelled | OSError)
