"""One person or organisation, and the SQL that finds its rows in the index of names."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from sqlalchemy import CTE, ColumnElement, Table, and_, case, exists, false, func, or_, select, union_all
from sqlalchemy.sql.selectable import NamedFromClause

from parcferme.store.ledger.story_tables import story_members
from parcferme.store.ledger.tables import entities, name_forms, outcomes, quotations

# Made once, because an alias costs more to build than a small query does to run.
_OWN, _USE, _SPOKEN, _NAMED, _FORM, _ARTICLE, _MEMBER = (
    each.alias() for each in (entities, entities, quotations, entities, name_forms, outcomes, story_members)
)

_Holders = Sequence[tuple[NamedFromClause, tuple[str, ...]]]
"""The articles that have, in any of these tables, one of its names."""


@dataclass(frozen=True, slots=True)
class Sharing:
    """Who else a short name may stand for. Each name that has the short form is a rival, except `own`."""

    own: tuple[str, ...]
    aliased_rivals: tuple[str, ...]
    """The further names that the aliases give to rivals."""
    is_commoner: bool
    """Whether more articles use the short name than name this entity in full."""


@dataclass(frozen=True, slots=True)
class ShortName:
    """A surname, an acronym or the like, which is one entity's only in some of its uses."""

    key: str
    kinds: tuple[str, ...]
    """Uses of another kind are not this entity's."""
    sharing: Sharing | None = None
    """None if nothing else is called so."""


@dataclass(frozen=True, slots=True)
class Person:
    """A person or an organisation, across articles. A place or an event has only its name and its aliases."""

    name: str
    kind: str
    names: tuple[str, ...]
    """All that mean it and no other, as written, `name` first."""
    keys: tuple[str, ...]
    short_names: tuple[ShortName, ...] = ()

    def rows_in(self, table: Table) -> ColumnElement[bool]:
        """On `entities` or `quotations`: the rows that are this one's."""
        either: list[ColumnElement[bool]] = [table.c.name.in_(self.keys)]
        for short in self.short_names:
            uses = [table.c.name == short.key, table.c.kind.in_(short.kinds)]
            if short.sharing:
                uses.append(table.c.outcome.in_(select(_unrivalled(self.keys, short.key, short.sharing))))
            either.append(and_(*uses))
        return or_(*either)


@lru_cache(maxsize=64)  # A query of both tables gets the same CTE twice, and so computes it once.
def _unrivalled(keys: tuple[str, ...], short_key: str, sharing: Sharing) -> CTE:
    """The articles that use a shared short name and that name one of `keys` and no rival, or whose story does."""
    naming, using = [(_OWN, keys)], [(_USE, (short_key,)), (_SPOKEN, (short_key,))]
    rarer, commoner = (naming, using) if sharing.is_commoner else (using, naming)
    # Each step starts from the rarer side, and only looks the other up.
    start = union_all(*(select(table.c.outcome).where(table.c.name.in_(names)) for table, names in rarer))
    has_form = exists().where(_FORM.c.form == short_key, _FORM.c.name == _NAMED.c.name)
    is_rival = (has_form & _NAMED.c.name.not_in(sharing.own)) | _NAMED.c.name.in_(sharing.aliased_rivals)
    has_rival = exists().where(_NAMED.c.outcome == _ARTICLE.c.seq, is_rival)
    has_other = _is_among(_ARTICLE.c.seq, commoner)

    grouped = _ARTICLE.join(_MEMBER, _MEMBER.c.input == _ARTICLE.c.input)
    stories = select(_MEMBER.c.story).select_from(grouped).where(_ARTICLE.c.current != false()).correlate(None)
    with_one = stories.where(_ARTICLE.c.seq.in_(start))
    with_both = stories.where(_MEMBER.c.story.in_(with_one), has_other)
    clear = stories.where(_MEMBER.c.story.in_(with_both)).group_by(_MEMBER.c.story)
    clear = clear.having(func.max(case((has_rival, 1), else_=0)) == 0)
    by_story = select(_ARTICLE.c.seq).select_from(grouped).where(_MEMBER.c.story.in_(clear))
    by_article = select(_ARTICLE.c.seq).where(_ARTICLE.c.seq.in_(start), has_other, ~has_rival)
    return union_all(by_article, by_story).cte()


def _is_among(outcome: ColumnElement[int], holders: _Holders) -> ColumnElement[bool]:
    return or_(*(exists().where(table.c.name.in_(names), table.c.outcome == outcome) for table, names in holders))
