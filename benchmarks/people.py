"""What listing people costs among many shared surnames: `python -m benchmarks.people [--records 100000] [--store DIR]`.

The store is that of `benchmarks.web`, with invented names added to its index. Each story has a cast, drawn from people
whose fame and surnames have a natural spread, and each of its articles names a part of it.
"""

import argparse
import random
import time
from collections import defaultdict
from itertools import accumulate, islice, product
from tempfile import TemporaryDirectory

from sqlalchemy import func, select

from benchmarks.web import fill
from parcferme.settings.schema import Settings
from parcferme.store.ledger.story_tables import story_members
from parcferme.store.ledger.tables import inputs, names
from parcferme.store.queries.name_index import RecordNames, add_names
from parcferme.store.queries.names import PERSON, Aliases
from parcferme.store.queries.people import count_person, list_people
from parcferme.store.queries.selection import Selection
from parcferme.store.store import Store, open_store

_PEOPLE, _SURNAMES, _CAST, _NAMED = 50_000, 10_000, 8, 6
_BARE_SHARE, _QUOTED_SHARE = 1 / 7, 1 / 4


def _spread(size: int, offset: int) -> list[float]:
    return list(accumulate(1 / (rank + offset) for rank in range(size)))


def add_people(store: Store) -> None:
    chance = random.Random(0)
    words = [
        "".join(parts)
        for parts in islice(product(["ba", "ko", "ri", "ne", "lu", "sa", "to", "mi", "de", "va"], repeat=5), _PEOPLE)
    ]
    surnames = chance.choices(words[:_SURNAMES], cum_weights=_spread(_SURNAMES, 2), k=_PEOPLE)
    people, fame = (
        [f"{given}l {surname}n" for given, surname in zip(words, surnames, strict=True)],
        _spread(_PEOPLE, 10),
    )
    casts: defaultdict[str, list[str]] = defaultdict(lambda: chance.choices(people, cum_weights=fame, k=_CAST))
    members = select(inputs.c.outcome, story_members.c.story).join(story_members, story_members.c.input == inputs.c.seq)
    found = {}
    for outcome, story in store.database.rows(members.where(~story_members.c.is_lost).order_by(inputs.c.seq)):
        named = [
            each.split()[1] if chance.random() < _BARE_SHARE else each for each in chance.sample(casts[story], _NAMED)
        ]
        quotes = {(name, start) for start, name in enumerate(named) if chance.random() < _QUOTED_SHARE}
        found[outcome] = RecordNames(
            dict.fromkeys(named, PERSON), {name: name.title() for name in named}, quotes=quotes
        )
    with store.database.writing() as connection:
        add_names(store.database, connection, found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--store", help="Fill this store and keep it, so that the next measurement starts at once.")
    asked = parser.parse_args()
    with TemporaryDirectory() as scratch, open_store(Settings(store=asked.store or scratch), create=True) as store:
        fill(store, asked.records)
        counting = select(func.count()).select_from(names)
        if store.database.count(counting) < 1000:
            add_people(store)
        started = time.process_time()
        listed = list_people(store, Selection(), Aliases(), limit=50)
        print(f"Listing 50 of {store.database.count(counting):,} names: {time.process_time() - started:.2f} s of CPU.")
        first = next(each for each in listed if any(short.sharing for short in each.person.short_names))
        started = time.process_time()
        articles = count_person(store, first.person, Selection()).articles
        print(f"Counting one person's {articles:,} articles: {time.process_time() - started:.2f} s of CPU.")


if __name__ == "__main__":
    main()
