"""Finds, among the stored originals, the one that a new article is a copy of."""

import json
import struct
from collections import defaultdict
from collections.abc import Mapping
from operator import eq

from sqlalchemy import ARRAY, BigInteger, ColumnElement, Connection, any_, delete, func, literal, select

from parcferme.store.database import Database
from parcferme.store.tables import bands, inputs, signatures

SAME_SHARE = 0.5
"""Of four-word runs in common. A wire copy cut by a third, with a paragraph of its own, still has about 0.6."""
_BANDS = 12  # Of two hashes each: a pair at SAME_SHARE shares a band 97 times in 100.
_bands = struct.Struct(f"<{_BANDS}q").unpack_from
_MOST_CANDIDATES_PER_ARTICLE = 50  # Bounds the work when a stock sentence puts many originals in one band.


def find_originals(
    database: Database, connection: Connection, articles: Mapping[int, tuple[str, bytes | None]]
) -> dict[int, str]:
    """`articles` are ids and signatures by input. Returns the id of each copy's original, and indexes the others."""
    were_originals = set(
        connection.scalars(delete(signatures).where(signatures.c.input.in_(articles)).returning(signatures.c.input))
    )
    signed = {seq: (name, signature) for seq, (name, signature) in sorted(articles.items()) if signature}
    if not signed:
        return {}
    by_band: defaultdict[int, list[tuple[str, bytes]]] = defaultdict(list)
    candidates = (
        select(bands.c.band, inputs.c.id, signatures.c.signature)
        .select_from(bands)
        .join(signatures, signatures.c.input == bands.c.input)
        .join(inputs, inputs.c.seq == bands.c.input)
        .where(_among(database, {band for _, signature in signed.values() for band in _bands(signature)}))
        .limit(_MOST_CANDIDATES_PER_ARTICLE * _BANDS * len(signed))
    )
    for row in connection.execute(candidates):
        by_band[row.band].append((row.id, bytes(row.signature)))
    copies, originals = {}, {}
    for seq, (name, signature) in signed.items():
        near = {candidate for band in _bands(signature) for candidate in by_band[band]}
        share, original = max(((_shared(signature, other), other_id) for other_id, other in near), default=(0, ""))
        if share >= SAME_SHARE and seq not in were_originals:  # An original stays one: copies may point at it.
            copies[seq] = original
            continue
        originals[seq] = signature
        for band in _bands(signature):
            by_band[band].append((name, signature))
    if originals:
        rows = [{"input": seq, "signature": signature} for seq, signature in originals.items()]
        connection.execute(database.insert_new(signatures), rows)
        pairs = sorted((band, seq) for seq, signature in originals.items() for band in _bands(signature))
        _index(database, connection, pairs)
    return copies


def _among(database: Database, numbers: set[int]) -> ColumnElement[bool]:
    """One parameter for them all: thousands of separate ones cost more to bind than to look up."""
    if database.is_sqlite:
        return bands.c.band.in_(select(func.json_each(json.dumps(sorted(numbers))).table_valued("value")))
    return bands.c.band == any_(literal(sorted(numbers), ARRAY(BigInteger)))


def _index(database: Database, connection: Connection, pairs: list[tuple[int, int]]) -> None:
    marks = "?, ?" if database.is_sqlite else "%s, %s"
    connection.exec_driver_sql(f"INSERT INTO bands (band, input) VALUES ({marks}) ON CONFLICT DO NOTHING", pairs)


def _shared(one: bytes, other: bytes) -> float:
    ours, theirs = memoryview(one).cast("I"), memoryview(other).cast("I")
    return float(sum(map(eq, ours, theirs)) / len(ours))
