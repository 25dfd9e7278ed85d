"""Finds records by their words, names and addresses. The index is filled after the commit, so runs do not wait."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import blake2b
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, false, func, select, text, true, update
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from parcferme.formats.addresses import web_address
from parcferme.formats.links import untracked, unwrapped
from parcferme.store.ledger.tables import handles, inputs, outcomes, records
from parcferme.store.queries.name_index import RecordNames, add_names, names_of
from parcferme.store.queries.words import phrases_of, words_of
from parcferme.store.store import Store

MOST_QUERY_WORDS = 64

_STEP_OUTCOMES = 200
_STEP_CHARS = 2_000_000
"""A step ends at either limit, which keeps its transaction short."""
_PART_WORDS = 3000
_PART_REPEATS = 255
"""A tsvector holds a megabyte, and 255 places of any one word. A text past either gets several that overlap."""
_AFTER_TITLE = "¶"
"""No query holds it, so no phrase runs from the title into the text."""


class _TextMatch(FunctionElement[Any]):
    """Takes an outcome's number, the query as FTS5 spells it, then each phrase as a tsquery."""

    inherit_cache = True


@compiles(_TextMatch)
def _in_fts5(element: _TextMatch, compiler: SQLCompiler, **options: Any) -> str:
    outcome, query = (compiler.process(part, **options) for part in list(element.clauses)[:2])
    return f"{outcome} IN (SELECT rowid FROM search_words WHERE search_words MATCH {query})"


@compiles(_TextMatch, "postgresql")
def _in_tsvectors(element: _TextMatch, compiler: SQLCompiler, **options: Any) -> str:
    outcome, _, *phrases = element.clauses
    holders = (
        f"SELECT outcome FROM search_words WHERE words @@ CAST({compiler.process(phrase, **options)} AS tsquery)"
        for phrase in phrases
    )
    return f"{compiler.process(outcome, **options)} IN ({' INTERSECT '.join(holders)})"


def holds_words(query: str) -> ColumnElement[bool]:
    """On `outcomes`. Words hold no quotation mark, so nothing in `query` is ever an operator."""
    if not (phrases := phrases_of(query)):
        return false()
    in_fts5 = " ".join(f'"{" ".join(phrase)}"' for phrase in phrases)
    return _TextMatch(outcomes.c.seq, in_fts5, *(" <-> ".join(f"'{word}'" for word in phrase) for phrase in phrases))


def is_called(name: str) -> ColumnElement[bool]:
    """On `outcomes`: the records with this address, path or id, which may be a row's own."""
    return outcomes.c.seq.in_(select(handles.c.outcome).where(handles.c.handle == _handle(name)))


def not_indexed(store: Store) -> int:
    """How many records a search cannot find yet."""
    # `current` is left out of the WHERE, which would lead SQLite away from the index of these few rows.
    pending = func.count().filter(outcomes.c.current == true(), outcomes.c.is_article == true())
    return store.database.count(select(pending).where(outcomes.c.indexed_at.is_(None)))


def catch_up(store: Store) -> None:
    """Index all that was committed before this call, even while a run adds more."""
    newest = store.database.scalar(select(func.max(outcomes.c.seq)))
    while newest and index_some(store, through=newest):
        pass


def index_some(store: Store, *, through: int | None = None) -> int:
    """One short step, oldest first; 0 if there was nothing to do. Several processes may do this at once."""
    pending = select(outcomes.c.seq, outcomes.c.input, outcomes.c.current).where(outcomes.c.indexed_at.is_(None))
    if through:
        pending = pending.where(outcomes.c.seq <= through)
    step = pending.order_by(outcomes.c.seq).limit(_STEP_OUTCOMES).subquery()
    bodies = (
        select(step.c.seq, records.c.record, inputs.c.name, inputs.c.url)
        .join_from(step, inputs, inputs.c.seq == step.c.input)
        .outerjoin(records, (records.c.outcome == step.c.seq) & (step.c.current == true()))
    )
    read: dict[int, tuple[str | None, list[str | None]]] = {}
    size = 0
    with store.database.reading() as connection, connection.execute(bodies) as rows:
        for seq, body, *admitted_as in rows:
            read[seq] = body, admitted_as
            if (size := size + len(body or "")) > _STEP_CHARS:
                break
    if not read:
        return 0
    found = {seq: _terms(body, admitted_as) for seq, (body, admitted_as) in read.items() if body}
    mark = update(outcomes).where(outcomes.c.seq.in_(read), outcomes.c.indexed_at.is_(None))
    with store.database.writing() as connection:
        marked = connection.scalars(mark.values(indexed_at=store.clock()).returning(outcomes.c.seq))
        ours = sorted(seq for seq in marked if seq in found)
        _add_words(connection, [(seq, found[seq].words) for seq in ours if found[seq].words])
        if called := [{"handle": handle, "outcome": seq} for seq in ours for handle in found[seq].handles]:
            connection.execute(store.database.insert_new(handles), called)
        add_names(store.database, connection, {seq: found[seq].names for seq in ours})
    return len(read)


class _Terms(NamedTuple):
    words: list[str]
    names: RecordNames
    handles: set[int]


def _terms(body: str, admitted_as: list[str | None]) -> _Terms:
    record = json.loads(body)
    article, sheet = record["article"], record["sheet"]
    title = sheet["title"]["value"] if sheet else None
    words = [*words_of(title or ""), _AFTER_TITLE, *words_of(article["text"])] if article else []
    called = {record["id"], record["url"], record.get("canonical_url"), *admitted_as}
    return _Terms(words, names_of(record), {_handle(name) for name in called if name})


def _handle(name: str) -> int:
    """The same for an address with or without its scheme, `www.`, last slash, fragment and tracking parameters."""
    name = name.strip().strip('"<>')
    if address := web_address(unwrapped(name) if "://" in name else f"https://{name}" if "/" in name else ""):
        query = untracked(address.href.partition("#")[0]).partition("?")[2]
        route = address.hash if address.hash.startswith(("#!", "#/")) else ""
        name = f"{address.host.removeprefix('www.')}{address.pathname.rstrip('/')}?{query}{route}"
    digest = blake2b(name.casefold().encode("utf-8", "surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _add_words(connection: Connection, texts: Sequence[tuple[int, list[str]]]) -> None:
    if connection.dialect.name == "sqlite":
        statement = "INSERT INTO search_words (rowid, words) VALUES (:outcome, :words)"
        rows = [{"outcome": seq, "words": " ".join(words)} for seq, words in texts]
    else:
        statement = "INSERT INTO search_words (outcome, words) VALUES (:outcome, CAST(:words AS tsvector))"
        rows = [{"outcome": seq, "words": part} for seq, words in texts for part in _tsvectors(words)]
    if rows:
        connection.execute(text(statement), rows)


def _tsvectors(words: list[str]) -> Iterator[str]:
    part: list[str] = []
    repeats: Counter[str] = Counter()
    for word in words:
        if len(part) == _PART_WORDS or repeats[word] == _PART_REPEATS:
            yield _tsvector(part)
            part = part[-MOST_QUERY_WORDS:]
            repeats = Counter(part)
        part.append(word)
        repeats[word] += 1
    yield _tsvector(part)


def _tsvector(words: list[str]) -> str:
    return " ".join(f"'{word}':{place}" for place, word in enumerate(words, 1))
