"""People and organisations across articles: who a name is, who is in the news, and what they said."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from itertools import islice
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Table, func, select

from parcferme.formats.times import in_utc
from parcferme.model.evidence import Point
from parcferme.model.stored import StoredRecord
from parcferme.store.ledger.tables import entities, inputs, names, outcomes, quotations
from parcferme.store.queries.identity import Identities
from parcferme.store.queries.names import ORGANISATION, PERSON, Aliases, name_key
from parcferme.store.queries.person import Person
from parcferme.store.queries.records import load_stored, placed_records
from parcferme.store.queries.selection import IS_CURRENT_UNINDEXED, Selection
from parcferme.store.store import Store

MOST_MEANINGS = 10
"""A name's meanings beyond the most used ones are not given."""
_NAMES_PER_PERSON = 4
"""How many names are weighed for each person who is to be listed."""
_PAGE_ROWS = 200


@dataclass(frozen=True, slots=True)
class PersonCount:
    person: Person
    articles: int
    quotations: int

    def to_dict(self) -> dict[str, Any]:
        person = self.person
        counts = {"articles": self.articles, "quotations": self.quotations}
        return {"name": person.name, "kind": person.kind, "names": list(person.names)} | counts


@dataclass(frozen=True, slots=True)
class Quotation:
    stored: StoredRecord
    """Its article, narrowed to this quotation."""
    point: Point

    @property
    def published(self) -> datetime | date | None:
        article = self.stored.record.article
        return article.published.value if article else None

    @property
    def caption(self) -> str:
        """Its day and site, and whether its article was withdrawn."""
        day = f"{self.published:%Y-%m-%d}" if self.published else "no date"
        return ", ".join(filter(None, (day, self.stored.site, "WITHDRAWN" if self.stored.record.withdrawn else None)))

    def to_dict(self) -> dict[str, Any]:
        record, published, sortable = self.stored.record, self.published, in_utc(self.published)
        return {
            **self.point.model_dump(mode="json", include={"text", "start", "end", "speaker", "direct", "words"}),
            "published": published.isoformat() if published else None,
            "published_utc": sortable.isoformat(timespec="seconds") if sortable else None,
            "record": record.id,
            "title": record.sheet.title.value if record.sheet else None,
            "site": self.stored.site,
            "url": record.url,
            "story": self.stored.story,
            **record.model_dump(mode="json", include={"status", "duplicate_of", "withdrawn", "extra"}),
        }


def resolve(store: Store, name: str, aliases: Aliases) -> list[Person]:
    """Who a typed name is: nobody, one, or the several that it could mean, the most used first."""
    with store.database.reading() as connection:
        identities = Identities(connection, aliases)
        roots = [root for root in identities.roots(name_key(name)) if identities.is_known(root)]
        roots.sort(key=lambda root: (-identities.articles(root), root))
        return [identities.person(root) for root in roots[:MOST_MEANINGS]]


def could_mean(store: Store, name: str, meant: Sequence[Person]) -> str:
    """What to tell a user whose name `resolve` took for several, or for nobody."""
    if meant:
        others = ", or others" if len(meant) == MOST_MEANINGS else ""
        return f"{name!r} could mean {' or '.join(person.name for person in meant)}{others}."
    key = name_key(name)
    is_near = names.c.name.startswith(f"{key} ") | names.c.name.endswith(f" {key.rpartition(' ')[2]}")
    near = store.database.scalars(select(names.c.written).where(is_near).order_by(names.c.articles.desc()).limit(5))
    hint = f" Did you mean {' or '.join(dict.fromkeys(near))}?" if near else ""
    return f"No article in the store names {name!r}.{hint}"


def list_people(store: Store, selection: Selection, aliases: Aliases, *, limit: int) -> list[PersonCount]:
    """The people and organisations that the most articles of `selection` name."""
    if selection == Selection():
        uses = select(names.c.name, names.c.articles).where(names.c.kind.in_((PERSON, ORGANISATION)))
        uses = uses.order_by(names.c.articles.desc(), names.c.name)
    else:
        is_chosen = entities.c.outcome.in_(selection.query(IS_CURRENT_UNINDEXED, outcomes.c.seq))
        uses = select(entities.c.name, func.count()).where(is_chosen).group_by(entities.c.name)
        uses = uses.where(entities.c.kind.in_((PERSON, ORGANISATION))).order_by(func.count().desc(), entities.c.name)
    with store.database.reading() as connection:
        identities = Identities(connection, aliases)
        rows = connection.execute(uses.limit(limit * _NAMES_PER_PERSON)).all()
        identities.load(key for key, _ in rows)
        weights: Counter[str] = Counter()
        for key, articles in rows:
            if identities.is_known(key) and len(roots := identities.roots(key)) == 1:
                weights[min(roots)] += articles
        identities.load_forms(root for root, _ in weights.most_common(limit))
        # One article may take for a person what most take for a place.
        people = (identities.person(root) for root, _ in weights.most_common())
        listed = islice((person for person in people if person.kind in (PERSON, ORGANISATION)), limit)
        counts = [_counted(connection, person, selection) for person in listed]
    return sorted(counts, key=lambda each: (-each.articles, -each.quotations, each.person.name))


def count_person(store: Store, person: Person, selection: Selection) -> PersonCount:
    with store.database.reading() as connection:
        return _counted(connection, person, selection)


def quotations_of(
    store: Store, person: Person, selection: Selection, *, limit: int | None = None, offset: int = 0
) -> Iterator[Quotation]:
    """The latest published first, and those without a date last."""
    spoken = _within(selection, quotations, outcomes.c.input, quotations.c.outcome, quotations.c.start)
    order = (outcomes.c.published_at.desc().nulls_last(), outcomes.c.seq.desc(), quotations.c.start)
    places = store.database.rows(spoken.where(person.rows_in(quotations)).order_by(*order).limit(limit).offset(offset))
    for at in range(0, len(places), _PAGE_ROWS):
        page = places[at : at + _PAGE_ROWS]
        articles = placed_records().where(inputs.c.seq.in_({place.input for place in page}))
        rows = {row.outcome: row for row in store.database.rows(articles)}
        for _, outcome, start in page:
            if outcome in rows:  # Else a run has replaced the record since `places` was read.
                stored = load_stored(rows[outcome], frozenset({start}))
                points = stored.record.sheet.information_points if stored.record.sheet else ()
                yield Quotation(stored, next(each for each in points if each.start == start and each.kind == "quote"))


def _counted(connection: Connection, person: Person, selection: Selection) -> PersonCount:
    named = _within(selection, entities, func.count(entities.c.outcome.distinct())).where(person.rows_in(entities))
    quoted = _within(selection, quotations, func.count()).where(person.rows_in(quotations))
    return PersonCount(person, *connection.execute(select(named.scalar_subquery(), quoted.scalar_subquery())).one())


def _within(selection: Selection, table: Table, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    """Select from the rows of `table` whose outcome is chosen."""
    # With "+ 0", SQLite starts from the person's rows, and not from every outcome that a filter chooses.
    return selection.query(IS_CURRENT_UNINDEXED, *columns).join(table, table.c.outcome + 0 == outcomes.c.seq)
