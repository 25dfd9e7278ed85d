"""What grouping into stories costs: `python -m benchmarks.stories [--articles 100000] [--keep FOLDER] [--corpus DIR]`.

A store is filled with the real code, 2,000 articles to a day, and only the grouping is timed, by CPU. The records are
ready-made. The profiles are invented: each event draws its terms from a vocabulary with a natural spread, and each of
its reports has a part of them. With `--corpus`, real pages give the share of a run's CPU time that goes to stories.
"""

import argparse
import gzip
import math
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from itertools import accumulate, count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import parcferme
from benchmarks.loads import story_page
from parcferme.analyse.stories.articles import packed_profile
from parcferme.analyse.stories.profile import FULL_WEIGHT, WEIGHT_BITS, timed
from parcferme.analyse.stories.terms import hash_of
from parcferme.engine.stories import group_stories
from parcferme.model.evidence import amended
from parcferme.model.inputs import Input, input_id
from parcferme.model.outcome import Outcome
from parcferme.model.record import FoundMoment, Record
from parcferme.settings.schema import Settings
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.stories import count_stories, list_stories, story_ids
from parcferme.store.store import Store, open_store
from parcferme.store.writes.admission import admit
from parcferme.store.writes.claims import claim
from parcferme.store.writes.commits import commit
from parcferme.store.writes.runs import end_run, start_run

_BATCH, _PER_DAY, _SITES, _VOCABULARY = 250, 2000, 300, 200_000
_MEASURED = 2500
"""Each figure is the mean of this many articles."""
_SPREAD = list(accumulate(1 / (rank + 300) for rank in range(_VOCABULARY)))


@dataclass(frozen=True, slots=True)
class Event:
    number: int
    terms: list[int]
    meaning: bytes
    directions: tuple[int, ...]


def _terms(chance: random.Random, many: int) -> list[int]:
    return [hash_of(str(word)) for word in chance.choices(range(_VOCABULARY), cum_weights=_SPREAD, k=many)]


def _weighted(terms: list[int]) -> tuple[int, ...]:
    weights = {term: 1 / math.sqrt(rank + 3) for rank, term in enumerate(terms)}
    length = math.hypot(*weights.values())
    return tuple(term << WEIGHT_BITS | round(weight / length * FULL_WEIGHT) for term, weight in weights.items())


def events(chance: random.Random) -> Iterator[Event]:
    """The event of each report. Half of the reports are of a new one, and an event with many reports draws more."""
    recent: list[Event] = []
    for number in count():
        if recent and chance.random() < 0.5:
            event = chance.choice(recent[-_PER_DAY // 2 :])
        else:
            event = Event(number, _terms(chance, 50), chance.randbytes(128), tuple(chance.sample(range(2048), 10)))
        recent.append(event)
        yield event


def report_of(event: Event, record: Record, at: datetime, chance: random.Random) -> Outcome:
    terms = [*(term for term in event.terms if chance.random() < 0.75), *_terms(chance, 42)]
    profile = timed(at, at)._replace(
        language="en" if chance.random() < 0.8 else "de",
        words=_weighted(terms),
        anchors=_weighted([term ^ 1 for term in terms[:24]]),
        directions=event.directions,
        meaning=event.meaning,
    )
    assert record.article
    published = FoundMoment(state="OBSERVED", value=at, origin="meta", confidence=1)
    return Outcome(amended(record, article=amended(record.article, published=published)), profile=profile.packed())


def add(store: Store, run: str, batch: list[tuple[str, Outcome]]) -> None:
    admitted = admit(store, run, [Input(input_id(url), url, url) for url, _ in batch])
    tickets = [admission.ticket for admission in admitted if admission.ticket]
    claim(store, run, tickets)
    named = (replace(each, record=amended(each.record, id=input_id(url), input=url, url=url)) for url, each in batch)
    commit(store, run, list(zip((ticket.seq for ticket in tickets), named, strict=True)))


def seconds_for(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def growth(folder: str, articles: int) -> None:
    chance, records = random.Random(0), [parcferme.deconstruct(story_page(number)) for number in range(20)]
    stream, start = events(chance), datetime.now(UTC) - timedelta(days=articles / _PER_DAY)
    now, spent, truth = start, [], {}
    print(" articles  grouping, ms each  share in their event's main story")
    with open_store(Settings(store=folder), create=True, clock=lambda: now) as store:
        run = start_run(store)
        for first in range(0, articles, _BATCH):
            batch = []
            for number, event in enumerate(islice(stream, _BATCH), first):
                url = f"https://news{chance.randrange(_SITES)}.example/story-{number}"
                now = start + timedelta(days=number / _PER_DAY)
                batch.append((url, report_of(event, records[event.number % len(records)], now, chance)))
                truth[input_id(url)] = event.number
            add(store, run, batch)
            spent.append(seconds_for(group_stories, store))
            if (first + _BATCH) % (articles // 10) == 0:
                recent = spent[-_MEASURED // _BATCH :]
                cost, found = 1000 * sum(recent) / len(recent) / _BATCH, story_ids(store, truth)
                print(f"{first + _BATCH:9,}{cost:19.2f}{_together(truth, found):35.3f}", flush=True)
                truth = {}
        end_run(store, run)
        for name, chosen in (("all", Selection()), ("the last day's", Selection(since=now - timedelta(days=1)))):
            started = time.process_time()
            total, _ = count_stories(store, chosen), list_stories(store, chosen, limit=50)
            print(f"Counting {name} stories ({total:,}) and listing 50: {time.process_time() - started:.2f} s.")


def _together(truth: dict[str, int], found: dict[str, str]) -> float:
    largest: dict[int, int] = {}
    for (event, _), size in Counter((event, found[name]) for name, event in truth.items()).items():
        largest[event] = max(size, largest.get(event, 0))
    return sum(largest.values()) / len(truth)


def share_of_a_run(corpus: Path) -> None:
    """Against analysis and commits alone, so the share of a whole run is lower."""
    files = [file for name in ("zyte", "fundus") for file in sorted(corpus.glob(f"pages/{name}/pages/*.html.gz"))]
    packed_profile(parcferme.deconstruct(story_page(0)))
    analysis = profiles = 0.0
    batch = []
    for number, file in enumerate(files):
        page, started = gzip.decompress(file.read_bytes()), time.process_time()
        record, analysed = parcferme.deconstruct(page), time.process_time()
        batch.append((f"https://news{number}.example/", Outcome(record, profile=packed_profile(record))))
        analysis, profiles = analysis + analysed - started, profiles + time.process_time() - analysed
    with TemporaryDirectory() as folder, open_store(Settings(store=folder), create=True) as store:
        rest = analysis + seconds_for(add, store, start_run(store), batch)
        grouping = seconds_for(group_stories, store)
    each = 1000 / len(files)
    print(
        f"{len(files)} pages, ms each: analysis and commit {rest * each:.1f}, profile {profiles * each:.2f},"
        f" grouping {grouping * each:.2f}. Stories add {(profiles + grouping) / rest:.1%}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--keep", metavar="FOLDER", help="leave the store here")
    parser.add_argument("--corpus", type=Path, metavar="DIR", help="the folder that holds pages/")
    args = parser.parse_args()
    if args.articles < 0 or args.articles % (10 * _BATCH):
        parser.error(f"--articles must be a multiple of {10 * _BATCH:,}")
    if args.corpus:
        share_of_a_run(args.corpus)
    if args.articles:
        with TemporaryDirectory() as folder:
            growth(args.keep or folder, args.articles)


if __name__ == "__main__":
    main()
