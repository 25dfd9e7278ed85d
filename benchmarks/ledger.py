"""Whether the ledger slows or swells as it fills: `python -m benchmarks.ledger --inputs 1000000`.

One run admits, claims and commits addresses with the real code. Each outcome is the same small ready-made record with
a signature of its own, so that every article is an original and enters the index of near-duplicates. No blobs are
written. The rate is by this process's CPU time. Beside it stands the rate of the same work on an empty store, taken
in turns with it, so that a change in the machine's own speed does not pass for a change in the ledger's.
"""

import argparse
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

import parcferme
from benchmarks.loads import story_page
from parcferme.model.inputs import Input, input_id
from parcferme.model.outcome import Outcome, Signature
from parcferme.model.record import Record
from parcferme.settings.schema import Settings
from parcferme.store.store import Store, open_store
from parcferme.store.writes.admission import admit
from parcferme.store.writes.claims import claim
from parcferme.store.writes.commits import commit
from parcferme.store.writes.runs import end_run, heartbeat, start_run

_BATCH = 250  # What a run with 12 busy workers commits at once.
_BATCHES_PER_CONTROL = 20
_SOURCES = 2000
_MB = 1024 * 1024


def unlike_any(chance: random.Random) -> Signature:
    return Signature(chance.randbytes(512), tuple(sorted(chance.getrandbits(55) - 2**63 for _ in range(10))))


def cpu_to_commit(store: Store, run: str, numbers: range, record: Record) -> float:
    chance = random.Random(numbers.start)
    urls = [f"https://news{chance.randrange(_SOURCES)}.example/story-{number}" for number in numbers]
    batch = [Input(input_id(url), url, url) for url in urls]
    outcomes = [Outcome(record, signature=unlike_any(chance)) for _ in numbers]
    started = time.process_time()
    tickets = [admission.ticket for admission in admit(store, run, batch) if admission.ticket]
    claim(store, run, tickets)
    done = commit(store, run, [(ticket.seq, outcome) for ticket, outcome in zip(tickets, outcomes, strict=True)])
    heartbeat(store, run)
    seconds = time.process_time() - started
    if not all(each and not each.record.duplicate_of for each in done):
        raise SystemExit(f"An input of {numbers} was not committed as an original.")
    return seconds


@contextmanager
def new_store() -> Iterator[tuple[Store, Path]]:
    with TemporaryDirectory() as folder, open_store(Settings(store=folder), create=True) as store:
        yield store, Path(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--inputs", type=int, default=1_000_000)
    count = parser.parse_args().inputs
    if count <= 0 or count % (10 * _BATCH):
        parser.error(f"--inputs must be a multiple of {10 * _BATCH:,}")
    record, tenth = parcferme.deconstruct(story_page(0)), count // 10
    print(f"Each record has {len(record.model_dump_json()):,} bytes.")
    print("   inputs  commits per CPU s  on an empty store  ratio  memory MB  ledger MB")
    with new_store() as (store, folder):
        run = start_run(store)
        for first in range(0, count, tenth):
            full, empty = [], []
            with new_store() as (control, _):
                control_run = start_run(control)
                for turn, start in enumerate(range(first, first + tenth, _BATCH)):
                    full.append(cpu_to_commit(store, run, range(start, start + _BATCH), record))
                    if turn % _BATCHES_PER_CONTROL == 0:
                        empty.append(cpu_to_commit(control, control_run, range(start, start + _BATCH), record))
                closing = time.process_time()
                control.database.close()  # SQLite now moves its log into the file, as the full store does as it goes.
                empty[-1] += time.process_time() - closing
            rate, usual = (_BATCH * len(seconds) / sum(seconds) for seconds in (full, empty))
            memory, size = psutil.Process().memory_info().rss, sum(file.stat().st_size for file in folder.iterdir())
            rates = f"{rate:19,.0f}{usual:19,.0f}{rate / usual:7.2f}"
            print(f"{first + tenth:9,}{rates}{memory / _MB:11.0f}{size / _MB:11,.0f}", flush=True)
        started = time.process_time()
        end_run(store, run)
        print(f"Ending the run took {time.process_time() - started:.2f} s of CPU.")


if __name__ == "__main__":
    main()
