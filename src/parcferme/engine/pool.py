"""Analysis in child processes, so that a page that hangs or crashes one fails alone.

The children are plain subprocesses: multiprocessing would import the caller's main script again, which breaks
scripts without a main guard, and is refused inside daemon processes. Only our own command forks one.
"""

import asyncio
import os
import pickle
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from io import FileIO
from typing import Any, Self

from parcferme.analyse.parse.parsed import Leads
from parcferme.analyse.records import Analysis, Job, failure_record
from parcferme.engine import worker
from parcferme.engine.errors import LineBroken
from parcferme.engine.forking import Forked
from parcferme.engine.outages import notify
from parcferme.engine.prepare import prepare
from parcferme.engine.tasks import shielded
from parcferme.model.capture import DamagedCapture
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import Record
from parcferme.settings.schema import Settings

_START_SECONDS = 120
_TRIES_AFTER_A_CRASH = 2  # The first crash may have another cause, such as a shortage of memory.
_BACKLOG_JOBS_PER_CHILD = 10  # Enough to outlast a commit and the next claim, even of short pages.


def worker_count(settings: Settings) -> int:
    usable = os.cpu_count()
    if sys.platform == "linux":
        usable = len(os.sched_getaffinity(0))
    return settings.workers or usable or 1


class Pool:
    def __init__(self, settings: Settings, forked: Forked | None = None) -> None:
        self._settings, self._forked = settings, forked
        self._children = [_Child(settings) for _ in range(worker_count(settings))]
        # Last in, first out: a further child starts only when the running ones are all busy.
        self._idle: asyncio.LifoQueue[_Child] = asyncio.LifoQueue()
        for child in self._children:
            self._idle.put_nowait(child)
        self._queued = 0
        self.short_of_work = asyncio.Event()
        """Set unless so many jobs are queued that the ledger's work can wait, and be done in a larger batch."""
        self.short_of_work.set()

    def _count_queued(self, change: int) -> None:
        self._queued += change
        if self._queued > _BACKLOG_JOBS_PER_CHILD * len(self._children):
            self.short_of_work.clear()
        else:
            self.short_of_work.set()

    async def __aenter__(self) -> Self:
        prepare(self._settings, notify)
        if self._forked:
            await self._children[-1].adopt(self._forked)
        elif self._settings.cluster is None:
            await self._children[-1].spawn()  # It loads while we open the store and read the inputs.
        return self

    async def __aexit__(self, *_: object) -> None:
        await shielded(asyncio.gather(*(child.stop() for child in self._children)))

    async def analyse(self, job: Job) -> Analysis:
        analysis = await self.analyse_unless(job, None)
        assert analysis
        return analysis

    async def analyse_unless(self, job: Job, known: bytes | None) -> Analysis | None:
        """None if the findings have the digest `known`. That spares the record's transfer, signature and profile."""
        self._count_queued(+1)
        try:
            child = await self._idle.get()
        finally:
            self._count_queued(-1)
        try:
            for tries in range(1, _TRIES_AFTER_A_CRASH + 1):
                try:
                    return await child.analyse(job, known)
                except TimeoutError:
                    seconds = worker.deadline_seconds(self._settings)
                    observed = f"Stage {child.stage} was still at work after {seconds:g} s, and was stopped."
                    problem = Problem(Reason.TIMEOUT, [observed], stage=child.stage)
                    break
                except _Died as death:
                    observed = f"The worker process died in stage {child.stage} ({death}), {tries} times of {tries}."
                    inferred = "Something in these bytes crashes a library, or takes more memory than there is."
                    problem = Problem(Reason.WORKER_CRASHED, [observed], [inferred], child.stage)
            spent = replace(job, seconds=job.seconds + asyncio.get_running_loop().time() - child.started)
            return Analysis(failure_record(spent.whole(), problem, self._settings, child.counts), Leads())
        finally:
            self._idle.put_nowait(child)


class _Died(Exception):
    """A child ended without being asked to."""


class _Child:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._process: asyncio.subprocess.Process | Forked | None = None
        self._ready = False
        self._stages: FileIO | None = None

    async def adopt(self, forked: Forked) -> None:
        await forked.connect()
        self._process, self._stages = forked, forked.stages

    async def spawn(self) -> asyncio.subprocess.Process:
        search_path = os.pathsep.join(entry for entry in sys.path if entry)
        passed: list[int] = []
        try:
            if sys.platform != "win32":  # There, a child inherits no further pipe, and reports on its stdout.
                self._stages, *passed = worker.stage_pipe()
            self._process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", worker.__name__, *map(str, passed)),
                pass_fds=passed,
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                env={**os.environ, **worker.ONE_THREAD, "PYTHONPATH": search_path},
                limit=worker.READ_AHEAD_BYTES,
                start_new_session=True,
            )
        except OSError as error:
            raise LineBroken(f"An analysis process could not be started: {error}.") from error
        finally:
            for descriptor in passed:
                os.close(descriptor)
        return self._process

    async def stop(self) -> int | None:
        process, self._process, self._ready = self._process, None, False
        if process:
            with suppress(ProcessLookupError):  # It has ended already, which is all that we want.
                process.kill()
        for _, stage, counts in worker.unframed(self._take_stages()):
            self.stage, self.counts = stage, counts
        if self._stages:
            self._stages.close()
            self._stages = None
        if process is None:
            return None
        await process.communicate()
        return process.returncode

    async def analyse(self, job: Job, known: bytes | None) -> Analysis | None:
        try:
            await self._make_ready()
            self.stage, self.counts, self.started = Stage.PARSE, job.counts(), asyncio.get_running_loop().time()
            async with asyncio.timeout(worker.deadline_seconds(self._settings)):
                kind, *content = await self._exchange((job, known))
                while kind == "stage":
                    self.stage, self.counts = content
                    kind, *content = await self._exchange(None)
        except BaseException:
            await self.stop()  # Its next message would belong to the abandoned job.
            raise
        self._take_stages()
        if kind == "damaged":
            raise DamagedCapture(*content)
        return None if kind == "known" else Analysis(Record.model_validate_json(content[0]), *content[1:])

    def _take_stages(self) -> bytes:
        """Empty the pipe of stages, without waiting."""
        return (self._stages.read() or b"") if self._stages else b""

    async def _make_ready(self) -> None:
        if self._process and self._process.returncode is not None:
            await self.stop()
        if self._process is None:
            await self.spawn()
        if not self._ready:
            try:
                async with asyncio.timeout(_START_SECONDS):
                    await self._exchange(self._settings)
            except (_Died, TimeoutError) as error:
                cause = str(error) or f"no answer in {_START_SECONDS} s"
                raise LineBroken(f"An analysis process could not start ({cause}); see its output above.") from error
            self._ready = True

    async def _exchange(self, message: object) -> tuple[Any, ...]:
        """Send `message`, unless it is None, and return the child's next."""
        process = self._process
        assert process and process.stdin and process.stdout
        try:
            if message is not None:
                process.stdin.write(worker.framed(message))
                await process.stdin.drain()
            (size,) = worker.HEADER.unpack(await process.stdout.readexactly(worker.HEADER.size))
            reply: tuple[Any, ...] = pickle.loads(await process.stdout.readexactly(size))
        except (asyncio.IncompleteReadError, ConnectionError) as error:
            code = await process.wait()
            raise _Died(f"signal {-code}, {signal.strsignal(-code)}" if code < 0 else f"exit code {code}") from error
        return reply
