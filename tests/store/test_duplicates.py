"""Copies are found through the anchors of their originals."""

from dataclasses import replace
from random import Random

import pytest
from sqlalchemy import func, select

from parcferme.analyse.signature import sign
from parcferme.sources.base.names import url_input
from parcferme.store.ledger import tables
from parcferme.store.writes import runs
from parcferme.store.writes.admission import admit
from parcferme.store.writes.duplicates import find_originals


def words(seed, count=400):
    chance = Random(seed)
    return [f"w{chance.randrange(5000)}" for _ in range(count)]


def originals_of(store, signatures):
    """Offers signatures by name, and returns the name of each copy's original."""
    items = {name: url_input(f"https://a.example/{name}", name) for name in signatures}
    admissions = admit(store, runs.start_run(store), list(items.values()))
    names = {admission.ticket.seq: name for name, admission in zip(items, admissions, strict=True)}
    with store.database.writing() as connection:
        found = find_originals(
            store.database, connection, {seq: (items[n].id, signatures[n]) for seq, n in names.items()}
        )
        named = dict(connection.execute(select(tables.inputs.c.id, tables.inputs.c.name)).all())
    return {names[seq]: named[original] for seq, original in found.items()}


@pytest.mark.parametrize(
    "copied",
    [
        lambda text: text[:300] + words("local", 30),
        lambda text: words("lead", 100) + text,
        lambda text: ["changed" if place % 30 == 0 else word.upper() for place, word in enumerate(text)],
    ],
    ids=["cut", "grown", "edited"],
)
def test_copies_find_their_own_original_among_many(store, copied):
    assert originals_of(store, {f"wire{n}": sign(" ".join(words(n))) for n in range(30)}) == {}
    copies = {f"copy{n}": sign(" ".join(copied(words(n)))) for n in range(30)}
    found = originals_of(store, copies)
    assert found.items() <= {f"copy{n}": f"wire{n}" for n in range(30)}.items()
    assert len(found) >= 29  # About one in a hundred has lost all four anchors.


def test_a_stock_passage_makes_no_copies_and_hides_none(store):
    signatures = {f"note{n}": sign(" ".join(words("stock", 300) + words(n))) for n in range(100)}
    assert originals_of(store, signatures) == {}
    again = {f"again{n}": signatures[f"note{n}"] for n in range(100)}
    assert originals_of(store, again) == {f"again{n}": f"note{n}" for n in range(100)}


def test_an_original_that_is_read_again_takes_no_more_anchors(store):
    def taken():
        with store.database.reading() as connection:
            return connection.scalar(select(func.count()).select_from(tables.anchors))

    signature = sign(" ".join(words(1)))
    for _ in range(2):
        assert originals_of(store, {"wire": signature}) == {}
        assert taken() == 4


def test_a_text_that_is_no_longer_sound_is_nobodys_original(store):
    signature = sign(" ".join(words(1)))
    originals_of(store, {"wire": signature})
    originals_of(store, {"wire": None})
    assert originals_of(store, {"heir": signature}) == {}
    assert originals_of(store, {"copy": signature}) == {"copy": "heir"}


def test_shared_anchors_alone_make_no_copy(store):
    wire, other = sign(" ".join(words(1))), sign(" ".join(words(2)))
    assert originals_of(store, {"wire": wire, "other": replace(other, anchors=wire.anchors)}) == {}


@pytest.mark.parametrize("text", ["", "Rain", "Rain stops play", "雨で試合は中止になった。" * 9])
def test_the_shortest_texts_have_an_anchor(store, text):
    assert originals_of(store, {"one": sign(text), "two": sign(text)}) == {"two": "one"}
