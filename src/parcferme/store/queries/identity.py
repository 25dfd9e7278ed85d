"""Decides which of the store's names are one person or organisation. Where two could be meant, it does not guess."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import (
    ColumnElement,
    CompoundSelect,
    Connection,
    Table,
    and_,
    case,
    exists,
    false,
    func,
    or_,
    select,
    union_all,
)

from parcferme.store.ledger.rows import AnyRow
from parcferme.store.ledger.story_tables import story_members
from parcferme.store.ledger.tables import entities, name_forms, names, outcomes, quotations
from parcferme.store.queries.names import (
    ORGANISATION,
    OTHER,
    PERSON,
    Aliases,
    is_acronym,
    is_full_name,
    name_key,
    short_forms,
)

_AT_ONCE = 500
_MOST_USES_PER_FULL_NAME = 5
"""Initials match by chance. Unless an article joins the two, an acronym is not given to a name that is this many times
rarer than itself, or than a name that an article does join it to. Chosen by judgement, not measured."""
_MAY_STAND_FOR = {PERSON: (PERSON, OTHER), ORGANISATION: (ORGANISATION,), OTHER: (PERSON, ORGANISATION)}
"""For the kind of a short name, the kinds of the full names that it may stand for."""


@dataclass(frozen=True, slots=True)
class ShortName:
    """A surname, an acronym or the like, which is one entity's only in some of its uses."""

    key: str
    kinds: tuple[str, ...]
    """Uses of another kind are not."""
    rivals: tuple[str, ...] | None
    """The names of the others that it may stand for. None if nothing else is called so."""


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
            if short.rivals is not None:
                uses.append(table.c.outcome.in_(self._where_clear(table, short)))
            either.append(and_(*uses))
        return or_(*either)

    def _where_clear(self, table: Table, short: ShortName) -> CompoundSelect[int]:
        """The articles that use a shared name and that name this one and no rival, or whose story does."""
        use, named, article, member = (each.alias() for each in (table, entities, outcomes, story_members))
        using = select(use.c.outcome).where(use.c.name == short.key)
        # 2 for a rival, 1 for this one: a maximum of 1 means this one alone.
        is_clear = func.max(case((named.c.name.in_(short.rivals or ()), 2), (named.c.name.in_(self.keys), 1))) == 1
        by_article = select(named.c.outcome).where(named.c.outcome.in_(using)).group_by(named.c.outcome)
        grouped = article.join(member, member.c.input == article.c.input)
        stories = select(member.c.story).select_from(grouped).correlate(None)
        their_names = stories.join(named, named.c.outcome == article.c.seq).where(
            member.c.story.in_(stories.where(article.c.seq.in_(using))), article.c.current != false()
        )
        clear_stories = their_names.group_by(member.c.story).having(is_clear)
        by_story = select(article.c.seq).select_from(grouped).where(member.c.story.in_(clear_stories))
        return union_all(by_article.having(is_clear), by_story)


class Identities:
    """One view of the store's names. An entity is known here by one of its keys, called its root."""

    def __init__(self, connection: Connection, aliases: Aliases) -> None:
        self._connection, self._aliases = connection, aliases
        self._uses: dict[str, list[AnyRow]] = {}
        self._bearers: dict[str, list[AnyRow]] = {}
        self._forms: dict[str, set[str]] = {}
        self._roots: dict[str, set[str]] = {}
        self._fullest: dict[str, set[str]] = {}

    def load(self, keys: Iterable[str]) -> None:
        """Read what is known of these names and of their longer forms, in few queries."""
        wanted = {key for key in keys if key not in self._uses}
        while wanted:
            batch = [wanted.pop() for _ in range(min(len(wanted), _AT_ONCE))]
            self._load(batch)
            wanted |= {row.name for key in batch for row in self._bearers[key] if row.name not in self._uses}

    def is_known(self, key: str) -> bool:
        self.load([key])
        return bool(self._uses[key]) or key in self._aliases.owner

    def articles(self, key: str) -> int:
        """About how many articles use this very name. Earlier versions of an article count too."""
        self.load([key])
        return sum(row.articles for row in self._uses[key])

    def roots(self, key: str) -> set[str]:
        """The entities that a name may mean."""
        if key in self._aliases.owner:
            return {self._aliases.owner[key]}
        if key not in self._roots:
            self._roots[key] = {self._aliased(full) for full in self._fullest_names(key)}
        return self._roots[key]

    def person(self, root: str) -> Person:
        aliases = self._aliases.groups.get(root, ())
        given = {root, *map(name_key, aliases)}
        given |= {full for key in given for full in self._fullest_names(key) if self.roots(full) == {root}}
        forms = {form for key in given for form in self._forms[key]}
        forms |= {form for name in aliases for form in short_forms(name, PERSON)}
        self.load(forms)
        forms = {form for form in forms - given if self._uses[form]}
        keys = given | {form for form in forms if self._is_full(form) and self.roots(form) == {root}}
        kind = self._kind(*keys)
        short_names = [short for form in sorted(forms - keys) if (short := self._short_name(form, root, kind))]
        own = [*sorted(keys, key=lambda key: (-self.articles(key), key))]
        own += [short.key for short in short_names if short.rivals is None]
        written = {name_key(name): name for name in aliases}
        written |= {key: self._uses[key][0].written for key in own if key not in written and self._uses[key]}
        spellings = tuple(written.values()) or (root,)
        return Person(spellings[0], kind, spellings, tuple(sorted(keys)), tuple(short_names))

    def _short_name(self, form: str, root: str, kind: str) -> ShortName | None:
        if form in self._aliases.owner or self._is_full(form) or kind not in _MAY_STAND_FOR:
            return None
        roots = self.roots(form)
        if roots == {root}:
            return ShortName(form, (PERSON, ORGANISATION, OTHER), None)
        if kind == ORGANISATION and not is_acronym(self._uses[form][0].written):
            return None
        longer = {row.name for row in self._bearers[form]} | set(self._aliases.bearers.get(form, ()))
        rivals = {name for name in longer if root not in self.roots(name)}
        others = {other for name in rivals for other in self.roots(name)}
        rivals |= {name_key(name) for other in others for name in self._aliases.groups.get(other, ())}
        # If it is mostly something else's whole name, as "Ferrari" is, a use of unknown kind is not a surname.
        return ShortName(form, (kind, OTHER) if root in roots else (kind,), tuple(sorted(rivals)))

    def _aliased(self, full: str) -> str:
        """The aliases may list a name, or the same name without its middle names."""
        owner = self._aliases.owner
        if full in owner:
            return owner[full]
        self.load([full])
        listed = sorted(form for form in self._forms[full] if form in owner and is_full_name(form))
        return next((owner[form] for form in listed if self._fullest_names(form) == {full}), full)

    def _fullest_names(self, key: str) -> set[str]:
        if key not in self._fullest:
            self._fullest[key] = {key}  # Ends a circle of forms.
            found = {full for longer in self._longer_names(key) for full in self._fullest_names(longer)}
            if len(found) == 1 or (found and not self._is_full(key)):
                self._fullest[key] = found
        return self._fullest[key]

    def _longer_names(self, key: str) -> set[str]:
        self.load([key])
        uses, kinds = self._uses[key], _MAY_STAND_FOR.get(self._kind(key), ())
        rows = [row for row in self._bearers[key] if row.kind in kinds and row.kind == self._kind(row.name)]
        found = {row.name for row in rows if not row.is_guess}
        if not uses or is_acronym(uses[0].written):
            fewest = max(map(self.articles, {key, *found})) / _MOST_USES_PER_FULL_NAME
            found |= {row.name for row in rows if self.articles(row.name) >= fewest}
        if PERSON in kinds:
            listed = self._aliases.bearers.get(key, ())
            found |= {name for name in listed if self._kind_of_alias(name) in (PERSON, OTHER)}
        return found

    def _is_full(self, key: str) -> bool:
        """A company's name without its "Ltd" is a full name too."""
        is_company = any(row.kind == ORGANISATION and row.name.startswith(f"{key} ") for row in self._bearers[key])
        return is_full_name(key) or (is_company and self._kind(key) != PERSON)

    def _kind_of_alias(self, key: str) -> str:
        return self._kind(*map(name_key, self._aliases.groups[self._aliases.owner[key]]))

    def _kind(self, *keys: str) -> str:
        """The kind that these names are given most often."""
        self.load(keys)
        votes: defaultdict[str, int] = defaultdict(int)
        for row in (row for key in keys for row in self._uses[key] if row.kind != OTHER):
            votes[row.kind] += row.articles
        return max(votes, key=lambda kind: (votes[kind], kind == PERSON, kind), default=OTHER)

    def _load(self, keys: list[str]) -> None:
        for key in keys:
            self._uses[key], self._bearers[key], self._forms[key] = [], [], set()
        # A name that only a replaced version of an article used is no longer anyone's rival.
        is_used = or_(*(_is_current_in(table) for table in (entities, quotations)))
        uses = select(names).where(names.c.name.in_(keys), is_used).order_by(names.c.articles.desc(), names.c.kind)
        for row in self._connection.execute(uses):
            self._uses[row.name].append(row)
        for row in self._connection.execute(select(name_forms).where(name_forms.c.name.in_(keys))):
            self._forms[row.name].add(row.form)
        same = (names.c.name == name_forms.c.name) & (names.c.kind == name_forms.c.kind)
        longer = select(name_forms).join(names, same).where(name_forms.c.form.in_(keys), _is_current_in(entities))
        for row in self._connection.execute(longer):
            self._bearers[row.form].append(row)


def _is_current_in(table: Table) -> ColumnElement[bool]:
    return exists().where(
        table.c.name == names.c.name, outcomes.c.seq == table.c.outcome, outcomes.c.current != false()
    )
