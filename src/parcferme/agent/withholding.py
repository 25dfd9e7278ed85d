"""Keeps withheld articles out of an agent's searches, so that no match, count or suggestion shows what they say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from sqlalchemy import ColumnElement, func, select

from parcferme.formats.plurals import counted
from parcferme.settings.rights import ALL_SITES, rights_in
from parcferme.settings.schema import Settings
from parcferme.store.ledger.tables import entities, outcomes, quotations
from parcferme.store.queries.names import Aliases, name_key
from parcferme.store.queries.people import could_mean, resolve
from parcferme.store.queries.person import Person
from parcferme.store.queries.search import is_called
from parcferme.store.queries.selection import IS_CURRENT_UNINDEXED, Selection
from parcferme.store.store import Store
from parcferme.watch.choosing import Tell, prepared
from parcferme.watch.filters import read_filters


@dataclass(frozen=True)
class _AgentSelection(Selection):
    """A filter on what an article says finds a withheld one only by its address or id."""

    rights: tuple[str, ...] = ()

    @property
    def reads_articles(self) -> bool:
        return bool(self.searches or self.languages or self.published_since or self.published_until)

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        yield from super().conditions()
        is_open = ~_is_withheld(self.rights)
        yield is_open | is_called(self.text) if self.text and not replace(self, text=None).reads_articles else is_open


def choose_for_agent(store: Store, settings: Settings, tell: Tell, **filters: Any) -> Selection:
    """As `choosing.choose`. The count of articles that were not searched does not depend on the query."""
    typed, rights = read_filters(**filters), tuple(rights_in(settings))
    selection = _AgentSelection(**{each.name: getattr(typed, each.name) for each in fields(typed)}, rights=rights)
    any_withheld = select(outcomes.c.seq).where(_is_withheld(rights)).limit(1)
    if ALL_SITES in rights or not selection.reads_articles or store.database.scalar(any_withheld) is None:
        return prepared(store, settings, tell, typed)
    in_scope = Selection(sources=typed.sources, since=typed.since, kind="article").query(
        IS_CURRENT_UNINDEXED, func.count()
    )
    if withheld := store.database.count(in_scope.where(_is_withheld(rights))):
        tell(f"Not searched: {counted(withheld, 'withheld article')} (ai-input=no; see the setting ai_input_rights).")
    return prepared(store, settings, tell, selection, _OpenNames(rights).look_up)


def _is_withheld(rights: tuple[str, ...]) -> ColumnElement[bool]:
    """On `outcomes`: the rule of `why_withheld`."""
    return func.coalesce(outcomes.c.reserved, "").contains("/ai-input=no/") & outcomes.c.source.not_in(rights)


@dataclass(frozen=True)
class _OpenNames:
    """The names in the user's aliases and in the articles that are not withheld."""

    rights: tuple[str, ...]

    def look_up(self, store: Store, name: str, aliases: Aliases) -> tuple[list[Person], str]:
        if meant := self._meanings(store, name, aliases):
            return meant, could_mean(store, name, meant) if len(meant) > 1 else ""
        if self._used(store, [key := name_key(name)]):
            return [], ""  # Only withheld articles have its longer form, so it finds its own spelling.
        near = self._meanings(store, key.rpartition(" ")[2], aliases)
        hint = f" Did you mean {' or '.join(person.name for person in near)}?" if near else ""
        return [], f"No article that was searched names {name!r}.{hint}"

    def _meanings(self, store: Store, name: str, aliases: Aliases) -> list[Person]:
        meant = []
        for person in resolve(store, name, aliases):
            keys = self._used(store, person.keys) | (aliases.owner.keys() & person.keys)
            if names := tuple(each for each in person.names if name_key(each) in keys):
                meant.append(replace(person, name=names[0], names=names))
        return meant

    def _used(self, store: Store, keys: Sequence[str]) -> set[str]:
        is_open = (IS_CURRENT_UNINDEXED, ~_is_withheld(self.rights))
        uses = (
            select(table.c.name).distinct().where(table.c.name.in_(keys), table.c.outcome == outcomes.c.seq, *is_open)
            for table in (entities, quotations)
        )
        return {key for query in uses for key in store.database.scalars(query)}
