"""The part of the stored grouping that one step has read, with that step's changes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from parcferme.analyse.stories.keys import index_keys
from parcferme.analyse.stories.profile import Profile
from parcferme.model.grouping import Group, Grouped, Member, Regrouped

POSTINGS = 10
"""A key keeps this many inputs, so the work for an article does not grow with the store."""
_FIRST_SAMPLED, _LAST_SAMPLED = 3, 5
"""A story's first articles stay in its sample, which keeps it from drifting to another event."""


class Board:
    def __init__(self, grouped: Grouped | None) -> None:
        """Without `grouped`, nothing was grouped before."""
        self._grouped = grouped
        self.changed = Regrouped()
        self._postings: dict[int, Sequence[int]] = {}
        self._members: dict[int, Member | None] = {}
        self._groups: dict[str, Group | None] = {}
        self._profiles: dict[int, Profile] = {}
        self._by_story: defaultdict[str | None, set[int]] = defaultdict(set)
        self._read_whole: set[str] = set()

    def postings(self, keys: Sequence[int]) -> list[Sequence[int]]:
        if missing := set(keys).difference(self._postings):
            self._postings.update(dict.fromkeys(missing, ()))
            self._postings.update(self._grouped.postings(missing) if self._grouped else {})
        return [posting for posting in map(self._postings.__getitem__, keys) if posting]

    def members(self, inputs: Sequence[int]) -> list[Member]:
        if missing := set(inputs).difference(self._members):
            self._keep(self._grouped.members(missing) if self._grouped else ())
            self._members.update(dict.fromkeys(missing.difference(self._members)))
        return [member for member in map(self._members.__getitem__, inputs) if member]

    def groups(self, ids: Sequence[str]) -> list[Group]:
        if missing := set(ids).difference(self._groups):
            self._groups.update(dict.fromkeys(missing))
            self._groups.update({group.id: group for group in (self._grouped.groups(missing) if self._grouped else ())})
        return [group for group in map(self._groups.__getitem__, ids) if group]

    def members_of(self, group: Group) -> list[Member]:
        """Its articles and its lost reports, in order of admission."""
        if self._grouped and group.id not in self._read_whole:
            self._read_whole.add(group.id)
            self._keep(self._grouped.members_of(group.id))
        return self.members(sorted(self._by_story[group.id]))

    def profile(self, member: Member) -> Profile:
        if member.input not in self._profiles:
            self._profiles[member.input] = Profile.unpacked(member.profile)
        return self._profiles[member.input]

    def put(self, member: Member) -> None:
        """Add a member that is in no story yet, and index it."""
        self._members[member.input] = self.changed.members[member.input] = member
        self._profiles.pop(member.input, None)
        keys, entry = index_keys(self.profile(member)), -member.input if member.lost_title else member.input
        self.postings(keys)
        for key in keys:
            if entry not in (posting := self._postings[key]):
                self._postings[key] = self.changed.postings[key] = (entry, *posting[: POSTINGS - 1])

    def drop(self, member: Member) -> None:
        """Its entries stay in the index until newer ones push them out."""
        self.move(member, None)
        self._members[member.input] = self.changed.members[member.input] = None

    def move(self, member: Member, group: Group | None) -> None:
        if member.story and not member.lost_title:
            (left,) = self.groups([member.story])
            left.articles -= 1
            left.sample = [each for each in left.sample if each != member.input]
            self.changed.groups[left.id] = left
            self.changed.recount.add(left.id)
        self._by_story[member.story].discard(member.input)
        member.story = group.id if group else None
        self._by_story[member.story].add(member.input)
        self.changed.members[member.input] = member
        if group and not member.lost_title:
            group.articles += 1
            group.sample = _sampled([*group.sample, member.input])
            self._groups[group.id] = self.changed.groups[group.id] = group

    def resample(self, group: Group) -> None:
        group.sample = _sampled(member.input for member in self.members_of(group) if not member.lost_title)

    def _keep(self, members: Iterable[Member]) -> None:
        for member in members:
            if member.input not in self._members:
                self._members[member.input] = member
                self._by_story[member.story].add(member.input)


def _sampled(inputs: Iterable[int]) -> list[int]:
    ordered = sorted(inputs)
    return ordered[:_FIRST_SAMPLED] + ordered[_FIRST_SAMPLED:][-_LAST_SAMPLED:]
