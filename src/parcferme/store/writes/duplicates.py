"""Finds, among the stored originals, the one that a new article is a copy of.

An anchor is the hash of a phrase. A few of each original's anchors are indexed, and a new article looks up all of its
own. An anchor points at one original only, so the work for an article does not grow with the store.
"""

from collections.abc import Mapping
from operator import eq
from typing import NamedTuple

from sqlalchemy import Connection, delete, select

from parcferme.model.outcome import Signature
from parcferme.store.ledger.database import Database
from parcferme.store.ledger.tables import anchors, inputs, signatures

SAME_SHARE = 0.5
"""The share of four-word runs in common. A wire copy cut by a third, with one new paragraph, has about 0.6."""
_ANCHORS_TAKEN = 4  # A copy that keeps two thirds of the text has one of them 99 times in 100.


class _Owner(NamedTuple):
    id: str
    minhash: bytes | None
    """None once its text is no longer sound."""


def find_originals(
    database: Database, connection: Connection, articles: Mapping[int, tuple[str, Signature | None]]
) -> dict[int, str]:
    """`articles` are ids and signatures by input. Returns the id of each copy's original, and indexes the others."""
    were_originals = set(
        connection.scalars(delete(signatures).where(signatures.c.input.in_(articles)).returning(signatures.c.input))
    )
    signed = {seq: (name, signature) for seq, (name, signature) in sorted(articles.items()) if signature}
    if not signed:
        return {}
    owners = _owners(database, connection, {anchor for _, signature in signed.values() for anchor in signature.anchors})
    copies, originals, taken = {}, [], []
    for seq, (name, signature) in signed.items():
        near = {owners[anchor] for anchor in signature.anchors if anchor in owners}
        shares = ((_shared(signature.minhash, owner.minhash), owner.id) for owner in near if owner.minhash)
        share, original = max(shares, default=(0, ""))
        if share >= SAME_SHARE and seq not in were_originals:  # An original stays one: copies may point at it.
            copies[seq] = original
            continue
        originals.append({"input": seq, "minhash": signature.minhash})
        free = [anchor for anchor in signature.anchors if anchor not in owners or owners[anchor].id == name]
        for anchor in free[:_ANCHORS_TAKEN]:
            owners[anchor] = _Owner(name, signature.minhash)
            taken.append({"anchor": anchor, "input": seq})
    if originals:
        connection.execute(database.insert_new(signatures), originals)
    if taken:  # In order, so that two writers cannot each wait for the other.
        connection.execute(database.insert_new(anchors), sorted(taken, key=lambda row: row["anchor"]))
    return copies


def _owners(database: Database, connection: Connection, wanted: set[int]) -> dict[int, _Owner]:
    owned = (
        select(anchors.c.anchor, inputs.c.id, signatures.c.minhash)
        .select_from(anchors)
        .join(inputs, inputs.c.seq == anchors.c.input)
        .outerjoin(signatures, signatures.c.input == anchors.c.input)
        .where(database.among(anchors.c.anchor, wanted))
    )
    return {row.anchor: _Owner(row.id, row.minhash) for row in connection.execute(owned)}


def _shared(one: bytes, other: bytes) -> float:
    ours, theirs = memoryview(one).cast("I"), memoryview(other).cast("I")
    return float(sum(map(eq, ours, theirs)) / len(ours))
