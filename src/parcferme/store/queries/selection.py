"""Which records a command means. `retry`, `replay`, `export` and the reports all choose with this."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, Table, false, func, or_, select, true

from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import Status
from parcferme.store.ledger.tables import ARTICLE, WAITING, batch_inputs, entities, inputs, outcomes, quotations
from parcferme.store.queries.names import name_key
from parcferme.store.queries.person import Person

IS_CURRENT = outcomes.c.current == true()
IS_CURRENT_UNINDEXED = outcomes.c.current != false()
"""The same rows. SQLite then passes over the indexes that begin with `current`, and uses a narrower one."""
ZERO_AT: dict[str, ColumnElement[bool]] = {
    "raw_bytes": outcomes.c.raw_bytes == 0,
    "text_chars": (outcomes.c.raw_bytes > 0) & (outcomes.c.text_chars == 0),
    "filled_fields": (outcomes.c.text_chars > 0) & (outcomes.c.filled_fields == 0),
}


@dataclass(frozen=True, slots=True)
class Selection:
    """Each part that is given must hold; within a part, any value may."""

    ids: tuple[str, ...] = ()
    statuses: tuple[Status, ...] = ()
    stages: tuple[Stage, ...] = ()
    reasons: tuple[Reason, ...] = ()
    sources: tuple[str, ...] = ()
    domains: tuple[str, ...] = ()
    """A domain takes in those below it."""
    since: datetime | None = None
    until: datetime | None = None
    """When the outcome was decided; `until` is excluded."""
    text: str | None = None
    """Words and "quoted phrases" that must all be in the title or the text; or a record's address or id."""
    entities: tuple[str, ...] = ()
    speakers: tuple[str, ...] = ()
    """Like `entities`, as typed. Each finds its own spelling, and all the names of its entry in `people`."""
    people: tuple[tuple[str, Person], ...] = ()
    """Who each typed name is, as `people.identified` finds."""
    stories: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    published_since: datetime | None = None
    published_until: datetime | None = None
    """`published_until` is excluded. With either, so is an article that has no date."""
    reserved: tuple[str, ...] = ()
    """Publishers' signals, `any` or `none`. A record that does not say is in none of these."""
    kind: str | None = None
    """`article` or `container`."""
    zero: str | None = None
    """The first of the three counts that is zero: a key of `ZERO_AT`."""
    duplicate: bool | None = None
    indeterminate: bool | None = None
    """Whether a sheet has a field that could not be decided."""
    batches: tuple[str, ...] = ()
    """Ids of batches sent to the server."""

    @property
    def searches(self) -> bool:
        """Whether it finds only the records that have been indexed."""
        return self.text is not None or bool(self.entities or self.speakers)

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        """On `outcomes`, and on `inputs` only if there are `ids`."""
        for column, values in (
            (inputs.c.id, self.ids),
            (outcomes.c.status, self.statuses),
            (outcomes.c.stage, self.stages),
            (outcomes.c.reason, self.reasons),
            (outcomes.c.source, self.sources),
            (outcomes.c.language, self.languages),
        ):
            if values:
                yield column.in_(values)
        if self.batches:
            yield outcomes.c.input.in_(self._in_batches())
        if self.domains:
            yield or_(*(outcomes.c.domain.contains(f"/{domain}/", autoescape=True) for domain in self.domains))
        if self.since:
            yield outcomes.c.decided_at >= self.since
        if self.until:
            yield outcomes.c.decided_at < self.until
        if self.published_since:
            yield outcomes.c.published_at >= self.published_since
        if self.published_until:
            yield outcomes.c.published_at < self.published_until
        if self.stories:
            from parcferme.store.queries.stories import in_stories

            yield in_stories(self.stories)
        if self.reserved:
            patterns = {"none": "/", "any": "/%/"}
            yield or_(*(outcomes.c.reserved.like(patterns.get(each, f"%/{each}/%")) for each in self.reserved))
        if self.kind:
            yield outcomes.c.is_article == (true() if self.kind == ARTICLE else false())
        if self.zero:
            yield ZERO_AT[self.zero]
        if self.duplicate is not None:
            yield outcomes.c.duplicate_of.is_not(None) if self.duplicate else outcomes.c.duplicate_of.is_(None)
        if self.indeterminate is not None:
            share = func.coalesce(outcomes.c.indeterminate_share, 0)
            yield share > 0 if self.indeterminate else share == 0
        if self.text is not None:
            from parcferme.store.queries.search import holds_words, is_called

            yield holds_words(self.text) | is_called(self.text)
        if self.entities:
            yield outcomes.c.seq.in_(select(entities.c.outcome).where(self._rows_of(self.entities, entities)))
        if self.speakers:
            yield outcomes.c.seq.in_(select(quotations.c.outcome).where(self.spoken()))

    def spoken(self) -> ColumnElement[bool]:
        """On `quotations`: those of `speakers`."""
        return self._rows_of(self.speakers, quotations)

    def _rows_of(self, typed: tuple[str, ...], table: Table) -> ColumnElement[bool]:
        known = (person.rows_in(table) for name, person in self.people if name in typed)
        return or_(table.c.name.in_([name_key(name) for name in typed]), *known)

    def query(self, is_current: ColumnElement[bool], *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
        """Select from the chosen outcomes. `is_current` is `IS_CURRENT` or `IS_CURRENT_UNINDEXED`."""
        query = select(*columns).select_from(outcomes).where(is_current, *self.conditions())
        return query.join(inputs, inputs.c.seq == outcomes.c.input) if self.ids else query

    def waiting_conditions(self) -> Iterator[ColumnElement[bool]]:
        """On `inputs`, for those without an outcome. The dates are those of admission."""
        yield inputs.c.state == WAITING
        if replace(self, ids=(), sources=(), since=None, until=None, kind=None, batches=()) != Selection():
            yield false()  # The other parts ask about an outcome.
        for column, values in ((inputs.c.id, self.ids), (inputs.c.source, self.sources)):
            if values:
                yield column.in_(values)
        if self.batches:
            yield inputs.c.seq.in_(self._in_batches())
        if self.kind:
            yield inputs.c.kind == ARTICLE if self.kind == ARTICLE else inputs.c.kind != ARTICLE
        if self.since:
            yield inputs.c.admitted_at >= self.since
        if self.until:
            yield inputs.c.admitted_at < self.until

    def _in_batches(self) -> Select[int]:
        return select(batch_inputs.c.input).where(batch_inputs.c.batch.in_(self.batches))
