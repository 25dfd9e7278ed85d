"""A cluster run whose parts are killed at seeded points: `python -m benchmarks.chaos --inputs 20000 --seed 1`.

It starts a Dask scheduler, two workers, PostgreSQL and an S3 server on loopback, as the tests do. Afterwards it holds
the store and the output against a run without a cluster or an outage, and exits 1 on any breach. Needs Linux.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
import pytest

from benchmarks.chaos_inputs import DEADLY_ID, DEADLY_MARK, write_inputs
from tests.support.command import COMMAND
from tests.support.sabotage import sabotage
from tests.support.servers import S3, Cluster, Postgres
from tests.support.site import Site

_HOSTS = 9
_STALL_SECONDS = 240
_S3_AWAY_SECONDS = 8  # Long enough for more tries than any input has.
_FLAGS = ("--allow-private", "--no-render", "--timeout", "3000", "--tolerate", "1")
_DECIDED = "SELECT count(*) FROM inputs WHERE kind = 'article' AND state <> 'waiting'"
_ARCHIVED = "SELECT count(*) FROM inputs WHERE source = 'gridline.example'"
_NOT_ONE_OUTCOME = """SELECT count(*) FROM (SELECT FROM inputs
    LEFT JOIN outcomes o ON o.input = inputs.seq AND o.current GROUP BY inputs.seq HAVING count(o.seq) <> 1) AS wrong"""
_DECIDED_TWICE = """SELECT count(*) - count(DISTINCT input) FROM outcomes
    WHERE input IN (SELECT seq FROM inputs WHERE kind = 'article')"""


class Breach(Exception):
    """The run could not be brought to its end."""


class Trial:
    def __init__(self, parts: ExitStack, count: int, seed: int) -> None:
        self._parts, self._count, self._chance = parts, count, random.Random(seed)
        self._started, self._over = time.monotonic(), threading.Event()
        self._folder = Path(parts.enter_context(TemporaryDirectory(prefix="parcferme-chaos-")))
        variables, search_path = parts.enter_context(pytest.MonkeyPatch.context()), os.environ.get("PYTHONPATH", "")
        crash = f"if any({DEADLY_MARK.encode()!r} in each.body for each in args[0].captures): ctypes.string_at(0)"
        sabotage(variables, self._folder, "analyse", crash)
        if search_path:
            variables.setenv("PYTHONPATH", os.pathsep.join([os.environ["PYTHONPATH"], search_path]))
        sites = [parts.enter_context(Site(f"127.0.0.{n + 1}")) for n in range(_HOSTS)]
        self._inputs = write_inputs(self._folder, count, self._chance, sites, self._over)
        self._reference = self._start("reference", "--store", "reference", "--workers", "1", "--delay", "0")
        self._postgres, self._s3 = parts.enter_context(Postgres()), parts.enter_context(S3())
        for name, value in self._s3.variables.items():
            variables.setenv(name, value)
        self._cluster = parts.enter_context(Cluster())
        self._store, self._blobs = self._postgres.new_database(), self._s3.new_prefix()
        self._coordinator = self._start_coordinator()

    def inflict(self, rounds: int) -> None:
        self._wait_for(_ARCHIVED, 1 + int(self._chance.uniform(0, 0.3) * self._inputs.archived))
        self._replace(*self._cluster.workers)
        self._say(f"killed both workers with {self._ask(_ARCHIVED):,} of the WARC's {self._inputs.archived:,} read")
        faults: list[Callable[[], None]] = rounds * [
            self.killed_a_worker,
            self.killed_the_coordinator,
            self.killed_the_scheduler,
            self.restarted_the_database,
            self.took_the_bucket_away,
        ]
        self._chance.shuffle(faults)
        for place, fault in enumerate(faults):
            self._wait_for(_DECIDED, int(self._count * 0.75 * (place + self._chance.uniform(0.5, 1)) / len(faults)))
            decided = self._ask(_DECIDED)
            fault()
            self._say(f"{fault.__name__.replace('_', ' ')} with {decided:,} decided")
        self._over.set()
        self._wait_for(_DECIDED, self._count)
        for name, process in (("cluster", self._coordinator), ("reference", self._reference)):
            if process.wait(_STALL_SECONDS + self._count / 10):
                raise Breach(f"The {name} run exited {process.returncode}:\n{self._last_words(name)}")
            self._say(f"the {name} run has ended")

    def killed_a_worker(self) -> None:
        self._replace(self._chance.choice(self._cluster.workers))

    def killed_the_coordinator(self) -> None:
        self._coordinator.kill()
        self._coordinator.wait()
        self._coordinator = self._start_coordinator()

    def killed_the_scheduler(self) -> None:
        self._cluster.kill(self._cluster.scheduler, *self._cluster.workers)
        self._cluster.start()

    def restarted_the_database(self) -> None:
        self._postgres.restart()

    def took_the_bucket_away(self) -> None:
        self._s3.kill()
        time.sleep(_S3_AWAY_SECONDS)
        self._s3.start()

    def breaches(self) -> Iterator[str]:
        verified = subprocess.run([*COMMAND, "verify", "--store", self._store], capture_output=True, text=True)
        self._say(f"verify exited {verified.returncode}: {' '.join(verified.stdout.split())}")
        if verified.returncode:
            yield f"The store is not clean:\n{verified.stderr[-2000:]}"
        if wrong := self._ask(_NOT_ONE_OUTCOME):
            yield f"{wrong} inputs do not have exactly one current outcome."
        if twice := self._ask(_DECIDED_TWICE):
            yield f"{twice} outcomes were committed for articles that had one."
        if "Traceback" in (self._folder / "cluster.log").read_text():
            yield "A coordinator showed the user a traceback."
        ours, expected = (list(_findings(self._folder / f"{name}.jsonl")) for name in ("cluster", "reference"))
        verdicts = Counter(verdict for _, verdict, _ in ours)
        self._say(f"{len(ours):,} records: {', '.join(f'{n:,} {verdict}' for verdict, n in verdicts.most_common())}")
        self._say(f"{self._ask('SELECT count(*) - count(DISTINCT input) FROM claims'):,} claims were made again")
        if not len(ours) == len({name for name, _, _ in ours}) == len(expected) == self._count:
            yield f"The output has {len(ours):,} records and the reference {len(expected):,}, for {self._count:,}."
        if (crashed := [name for name, verdict, _ in ours if "worker_crashed" in verdict]) != [DEADLY_ID]:
            yield f"{len(crashed)} inputs are worker_crashed, rather than the deadly page alone: {crashed[:5]}"
        if differing := sorted(set(ours) - set(expected)):
            yield f"{len(differing)} records differ from the reference, such as {differing[:5]}"

    def _replace(self, *workers: subprocess.Popen[bytes]) -> None:
        self._cluster.kill(*workers)
        self._cluster.workers = [self._cluster.add_worker() if one in workers else one for one in self._cluster.workers]

    def _start_coordinator(self) -> subprocess.Popen[bytes]:
        shared = ("--cluster", self._cluster.address, "--store", self._store, "--blobs", self._blobs)
        return self._start("cluster", *shared, "--delay", "0.5")

    def _start(self, name: str, *flags: str) -> subprocess.Popen[bytes]:
        command = [*COMMAND, "run", *self._inputs.arguments, *_FLAGS, *flags, "-o", f"{name}.jsonl"]
        with (self._folder / f"{name}.log").open("ab") as log:
            process = self._parts.enter_context(subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log))
        self._parts.callback(process.kill)
        return process

    def _wait_for(self, query: str, target: int) -> None:
        best, moved_at = 0, time.monotonic()
        while True:
            ended = self._coordinator.poll() is not None
            if (now := self._ask(query)) >= target:
                return
            if now > best:
                best, moved_at = now, time.monotonic()
            if ended or time.monotonic() > moved_at + _STALL_SECONDS:
                how = "ended" if ended else "stalled"
                raise Breach(f"The run {how} at {now:,}, short of {target:,}:\n{self._last_words('cluster')}")
            time.sleep(0.1 + self._count / 20_000)

    def _ask(self, query: str) -> int:
        with psycopg.connect(self._store) as connection:
            try:
                return connection.execute(query).fetchone()[0]
            except psycopg.errors.UndefinedTable:
                return 0  # The first coordinator has not made its tables yet.

    def _last_words(self, name: str) -> str:
        return (self._folder / f"{name}.log").read_text()[-4000:]

    def _say(self, what: str) -> None:
        print(f"{time.monotonic() - self._started:6.0f} s  {what}", flush=True)

    def show_what_the_user_saw(self) -> None:
        print(f"The coordinators' stderr:\n{self._last_words('cluster')}")


def _findings(output: Path) -> Iterator[tuple[str, str, str]]:
    """Each record's input, verdict, and a digest of its article and sheet."""
    with output.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            verdict = f"{record['status']}/{record['fault']['reason']}" if record["fault"] else record["status"]
            sheet = json.dumps([record["article"], record["sheet"]], sort_keys=True)
            yield record["input"], verdict, sha256(sheet.encode()).hexdigest()[:12]


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=2, choices=(1, 2), help="How often each fault strikes.")
    options = parser.parse_args(arguments)
    if options.inputs < 100:
        parser.error("--inputs must be 100 or more")
    with ExitStack() as parts:
        trial = Trial(parts, options.inputs, options.seed)
        try:
            trial.inflict(options.rounds)
            breaches = list(trial.breaches())
            trial.show_what_the_user_saw()
        except Breach as breach:
            breaches = [str(breach)]
    print("\n".join(f"BREACH: {breach}" for breach in breaches) or "No breach.")
    return 1 if breaches else 0


if __name__ == "__main__":
    sys.exit(main())
