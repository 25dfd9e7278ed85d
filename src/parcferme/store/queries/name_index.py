"""Indexes the names and speakers of records. It keeps them as written: who is meant is decided when they are read."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, bindparam, func, select, update

from parcferme.store.ledger.database import Database
from parcferme.store.ledger.tables import entities, name_forms, names, quotations
from parcferme.store.queries.names import ORGANISATION, OTHER, initials, is_acronym, name_key, short_forms

_LOCK = 0x6E616D65  # Any number that all our processes agree on.


@dataclass(slots=True)
class RecordNames:
    """One record's names, by key."""

    entities: dict[str, str] = field(default_factory=dict)
    """The kind of each."""
    written: dict[str, str] = field(default_factory=dict)
    """Of entities and speakers."""
    acronyms: set[tuple[str, str]] = field(default_factory=set)
    """Those that the article itself uses for an organisation, each with its name."""
    quotes: set[tuple[str, int]] = field(default_factory=set)
    """The speaker and the start of each."""

    def kind(self, key: str) -> str:
        return self.entities.get(key, OTHER)


def names_of(record: Mapping[str, Any]) -> RecordNames:
    """`record` is a record's JSON."""
    found = RecordNames()
    for entity in (record["assessment"]["entities"]["value"] or ()) if record["assessment"] else ():
        if (key := name_key(entity["name"])) and key not in found.entities:
            found.entities[key], found.written[key] = entity["kind"], entity["name"]
            if entity["kind"] == ORGANISATION and " " in key:
                used = {record["article"]["text"][start:end] for start, end in entity["mentions"]}
                found.acronyms |= {(name_key(each), key) for each in used if is_acronym(each) and name_key(each) != key}
    for point in record["sheet"]["information_points"] if record["sheet"] else ():
        if point["kind"] == "quote" and (key := name_key(point["speaker"] or "")):
            found.written.setdefault(key, point["speaker"])
            found.quotes.add((key, point["start"]))
    return found


def add_names(database: Database, connection: Connection, found: Mapping[int, RecordNames]) -> None:
    """`found` is by outcome."""
    named, quoted = [], []
    articles: Counter[tuple[str, str]] = Counter()
    written: dict[tuple[str, str], str] = {}
    forms: set[tuple[str, str, str, bool]] = set()
    for seq, each in found.items():
        named += [{"name": key, "outcome": seq, "kind": kind} for key, kind in each.entities.items()]
        quoted += [{"name": key, "outcome": seq, "start": at, "kind": each.kind(key)} for key, at in each.quotes]
        forms |= {(acronym, key, ORGANISATION, False) for acronym, key in each.acronyms}
        for key, name in each.written.items():
            articles[key, each.kind(key)] += 1
            written.setdefault((key, each.kind(key)), name)
    is_entity = {(row["name"], row["kind"]) for row in named}  # A speaker may be a description, such as "his father".
    for key, kind in written.keys() & is_entity:
        forms |= {(form, key, kind, False) for form in short_forms(written[key, kind], kind)}
        forms |= {(form, key, kind, True) for form in initials(key)} if kind == ORGANISATION else set()
    if not database.is_sqlite:  # Two processes that count the same names could deadlock.
        connection.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    new = [{"name": key, "kind": kind, "written": name, "articles": 0} for (key, kind), name in sorted(written.items())]
    shortened = [dict(zip(name_forms.c.keys(), form, strict=True)) for form in sorted(forms)]
    for table, rows in ((entities, named), (quotations, quoted), (names, new), (name_forms, shortened)):
        if rows:
            connection.execute(database.insert_new(table), rows)
    if articles:
        one = update(names).where(names.c.name == bindparam("of"), names.c.kind == bindparam("of_kind"))
        added = [{"of": key, "of_kind": kind, "added": count} for (key, kind), count in sorted(articles.items())]
        connection.execute(one.values(articles=names.c.articles + bindparam("added")), added)
