"""Decides which of the store's names are one person or organisation. Where two could be meant, it does not guess."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, Table, exists, func, or_, select

from parcferme.store.ledger.rows import AnyRow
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
from parcferme.store.queries.person import Person, Sharing, ShortName
from parcferme.store.queries.selection import IS_CURRENT_UNINDEXED

_AT_ONCE = 500
_MOST_BEARERS = 25
"""Of the names that share a short form, only the most used are loaded. A common surname has thousands."""
_MOST_USES_PER_FULL_NAME = 5
"""Initials match by chance. Unless an article joins the two, an acronym is not given to a name that is this many times
rarer than itself, or than a name that an article does join it to. Chosen by judgement, not measured."""
_MAY_STAND_FOR = {PERSON: (PERSON, OTHER), ORGANISATION: (ORGANISATION,), OTHER: (PERSON, ORGANISATION)}
"""For the kind of a short name, the kinds of the full names that it may stand for."""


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

    def load_forms(self, keys: Iterable[str]) -> None:
        """Read ahead what `person` will need for each of these names, which are loaded."""
        self.load(form for key in keys for form in self._forms.get(key, ()))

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
        kind = self.kind(*keys)
        short_names = [short for form in sorted(forms - keys) if (short := self._short_name(form, root, keys, forms))]
        own = [*sorted(keys, key=lambda key: (-self.articles(key), key))]
        own += [short.key for short in short_names if not short.sharing]
        written = {name_key(name): name for name in aliases}
        written |= {key: self._uses[key][0].written for key in own if key not in written and self._uses[key]}
        spellings = tuple(written.values()) or (root,)
        return Person(spellings[0], kind, spellings, tuple(sorted(keys)), tuple(short_names))

    def _short_name(self, form: str, root: str, keys: set[str], forms: set[str]) -> ShortName | None:
        """`keys` are the entity's own names, and `forms` their short forms."""
        kind = self.kind(*keys)
        if form in self._aliases.owner or self._is_full(form) or kind not in _MAY_STAND_FOR:
            return None
        roots = self.roots(form)
        if roots == {root}:
            return ShortName(form, (PERSON, ORGANISATION, OTHER))
        if kind == ORGANISATION and not is_acronym(self._uses[form][0].written):
            return None
        # If it is mostly something else's whole name, as "Ferrari" is, a use of unknown kind is not a surname.
        is_surname = root in roots or (len(roots) > 1 and kind == PERSON and self.kind(form) in (PERSON, OTHER))
        return ShortName(form, (kind, OTHER) if is_surname else (kind,), self._sharing(form, root, keys, forms))

    def _sharing(self, form: str, root: str, keys: set[str], forms: set[str]) -> Sharing:
        bearers = {row.name for row in self._bearers[form]} | set(self._aliases.bearers.get(form, ()))
        own = {name for name in keys | forms | bearers if root in self.roots(name)}
        rivals = {other for name in bearers - own for other in self.roots(name)}
        aliased = {name_key(name) for rival in rivals for name in self._aliases.groups.get(rival, ())}
        return Sharing(tuple(sorted(own)), tuple(sorted(aliased)), self.articles(form) > sum(map(self.articles, keys)))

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
        uses, kinds = self._uses[key], _MAY_STAND_FOR.get(self.kind(key), ())
        rows = [row for row in self._bearers[key] if row.kind in kinds and row.kind == self.kind(row.name)]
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
        return is_full_name(key) or (is_company and self.kind(key) != PERSON)

    def _kind_of_alias(self, key: str) -> str:
        return self.kind(*map(name_key, self._aliases.groups[self._aliases.owner[key]]))

    def kind(self, *keys: str) -> str:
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
        is_used = or_(*(_is_current_in(table, names.c.name) for table in (entities, quotations)))
        uses = select(names).where(names.c.name.in_(keys), is_used).order_by(names.c.articles.desc(), names.c.kind)
        for row in self._connection.execute(uses):
            self._uses[row.name].append(row)
        for row in self._connection.execute(select(name_forms).where(name_forms.c.name.in_(keys))):
            self._forms[row.name].add(row.form)
        same = (names.c.name == name_forms.c.name) & (names.c.kind == name_forms.c.kind)
        rank = func.row_number().over(partition_by=name_forms.c.form, order_by=(names.c.articles.desc(), names.c.name))
        longer = select(name_forms, rank.label("rank")).join(names, same).where(name_forms.c.form.in_(keys))
        ranked = longer.subquery()
        most_used = select(ranked).where(ranked.c.rank <= _MOST_BEARERS, _is_current_in(entities, ranked.c.name))
        for row in self._connection.execute(most_used):
            self._bearers[row.form].append(row)


def _is_current_in(table: Table, name: ColumnElement[str]) -> ColumnElement[bool]:
    return exists().where(table.c.name == name, outcomes.c.seq == table.c.outcome, IS_CURRENT_UNINDEXED)
