"""Puts each report in a story, one report at a time. The result does not depend on how they are cut into steps."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from statistics import fmean

from parcferme.analyse.stories.board import Board
from parcferme.analyse.stories.commonness import Commonness
from parcferme.analyse.stories.keys import index_keys, lookup_keys
from parcferme.analyse.stories.likeness import APART, Comparer
from parcferme.analyse.stories.profile import WEIGHT_BITS, Profile
from parcferme.model.grouping import Change, Group, Grouped, Member, Regrouped
from parcferme.model.inputs import input_id

NEAREST_SHARE = 0.3
"""An article's margin with a story is this much that with its nearest article, and the rest the mean."""
_CANDIDATES, _CANDIDATE_STORIES, _CANDIDATE_FAILURES = 15, 3, 20
_BY_ONE_KEY = 6
"""Past this many candidates, one that shares a single key is not worth comparing."""
_NEAR = -0.03
"""A candidate's story is looked at above this margin, and a story splits only where no pair across reaches it."""
_MOST_CHECKED_FOR_SPLIT = 200
"""A larger story does not hang on one article."""
_ID_CHARS = 16


def regroup(grouped: Grouped | None, commonness: Commonness, reports: Mapping[int, Member | None]) -> Regrouped:
    """`reports` gives what each changed input now is, in order; None if it has no place in any story."""
    grouper = _Grouper(Board(grouped), commonness)
    if grouped:
        grouper.read_ahead(reports)
    for seq, report in reports.items():
        grouper.update(seq, report)
    return grouper.finished()


class _Grouper:
    def __init__(self, board: Board, commonness: Commonness) -> None:
        self._board, self._commonness = board, commonness

    def read_ahead(self, reports: Mapping[int, Member | None]) -> None:
        """Reads in a few queries nearly all that the step will need."""
        board, present = self._board, [report for report in reports.values() if report]
        profiles = [Profile.unpacked(report.profile) for report in present]
        lookups = [lookup_keys(profile) for profile in profiles]
        board.postings([key for keys in (*lookups, *map(index_keys, profiles)) for key in keys])
        near = board.members(
            [*reports, *(seq for keys in lookups for found in self._candidates(keys) for seq in found)]
        )
        ids = [*(member.story for member in near if member.story), *(_story_id(each.record_id) for each in present)]
        board.members([seq for group in board.groups(list(set(ids))) for seq in group.sample])

    def update(self, seq: int, report: Member | None) -> None:
        board = self._board
        earlier = next(iter(board.members([seq])), None)
        former = board.groups([earlier.story])[0] if earlier and earlier.story and not earlier.lost_title else None
        sample = list(former.sample) if former else []
        if earlier:
            report = report and _first_read(report, board.profile(earlier))
            board.drop(earlier)
        if report:
            board.put(report)
        if report and earlier and former and not report.lost_title and self._stays(report, earlier, former):
            board.move(report, former)
            former.sample = sample
            self._gather_lost(report, self._comparer(report), self._candidates(lookup_keys(board.profile(report)))[1])
        else:
            if former:
                self._mend(former)
            if report and report.lost_title:
                self._place_lost(report)
            elif report:
                self._place_article(report, former if former and not former.articles else None)
        if former and not (report and earlier and report.profile == earlier.profile):
            for member in board.members_of(former):
                if member.lost_title:
                    self._place_lost(member)

    def finished(self) -> Regrouped:
        for group in self._board.changed.groups.values():
            group.sample = self._typical_first(group.sample)
        return self._board.changed

    def _candidates(self, keys: Sequence[int]) -> tuple[list[int], list[int]]:
        """The articles and the failed inputs that share most keys. A key that few reports have counts most."""
        votes: defaultdict[int, float] = defaultdict(float)
        repeated = set()
        for posting in self._board.postings(keys):
            vote = 1 / (2 + len(posting))
            for entry in posting:
                if entry in votes:
                    repeated.add(entry)
                votes[entry] += vote
        ranked = sorted(votes, key=votes.__getitem__, reverse=True)
        failures = [-entry for entry in ranked if entry < 0][:_CANDIDATE_FAILURES]
        articles = [entry for entry in ranked if entry > 0][:_CANDIDATES]
        return articles[:_BY_ONE_KEY] + [entry for entry in articles[_BY_ONE_KEY:] if entry in repeated], failures

    def _comparer(self, article: Member) -> Comparer:
        return Comparer(self._board.profile(article), article.site, self._commonness)

    def _margins(self, comparer: Comparer, others: Iterable[Member]) -> list[float]:
        return [comparer.margin(self._board.profile(other), other.site) for other in others]

    def _grouped_articles(self, inputs: Sequence[int]) -> list[Member]:
        return [member for member in self._board.members(inputs) if member.story and not member.lost_title]

    def _stays(self, article: Member, earlier: Member, group: Group) -> bool:
        """A corrected article stays where it is while it is like any other there."""
        if article.profile == earlier.profile:
            return True
        comparer, others = self._comparer(article), self._board.members_of(group)
        return any(self._margins(comparer, [other])[0] > 0 for other in others if not other.lost_title)

    def _place_article(self, article: Member, emptied: Group | None) -> None:
        board, comparer = self._board, self._comparer(article)
        candidates, failures = self._candidates(lookup_keys(board.profile(article)))
        fitting = self._fitting_groups(comparer, self._grouped_articles(candidates))
        if not fitting:
            if not emptied:
                self._commonness.add(board.profile(article))
            board.move(article, emptied or self._new_group(article))
        else:
            group = fitting[0]
            board.move(article, group)
            for other in fitting[1:]:
                if self._are_one(group, other):
                    group = self._merge(*sorted((group, other), key=lambda each: (-each.articles, min(each.sample))))
            if emptied:
                self._merge(group, emptied)
        self._gather_lost(article, comparer, failures)

    def _fitting_groups(self, comparer: Comparer, candidates: Sequence[Member]) -> list[Group]:
        """The stories that the article could join, the best first."""
        margins = dict(zip((each.input for each in candidates), self._margins(comparer, candidates), strict=True))
        nearest: dict[str, float] = {}
        for candidate in sorted(candidates, key=lambda each: -margins[each.input]):
            if candidate.story and margins[candidate.input] > _NEAR:
                nearest.setdefault(candidate.story, margins[candidate.input])
        fits = []
        for group in self._board.groups(list(nearest)[:_CANDIDATE_STORIES]):
            sample = self._board.members(group.sample)
            if any(comparer.was_read_apart_from(self._board.profile(each)) for each in sample):
                continue
            unseen = [each for each in sample if each.input not in margins]
            sampled = [margins[seq] for seq in group.sample if seq in margins] + self._margins(comparer, unseen)
            fits.append(
                (NEAREST_SHARE * max(nearest[group.id], *sampled) + (1 - NEAREST_SHARE) * fmean(sampled), group)
            )
        return [group for fit, group in sorted(fits, key=lambda each: -each[0]) if fit > 0]

    def _are_one(self, group: Group, other: Group) -> bool:
        few, many = sorted((self._board.members(sorted(each.sample)) for each in (group, other)), key=len)
        comparers = list(map(self._comparer, few))
        if any(each.was_read_apart_from(self._board.profile(member)) for each in comparers for member in many):
            return False
        return fmean(margin for each in comparers for margin in self._margins(each, many)) > 0

    def _merge(self, kept: Group, gone: Group) -> Group:
        for member in self._board.members_of(gone):
            self._board.move(member, kept)
        gone.merged_into = kept.id
        self._board.changed.changes.append(Change("merge", kept.id, gone.id))
        return kept

    def _mend(self, group: Group) -> None:
        """After an article has left, split the story if that article alone held it together."""
        board = self._board
        articles = [member for member in board.members_of(group) if not member.lost_title]
        parts = self._connected(articles) if len(articles) <= _MOST_CHECKED_FOR_SPLIT else []
        for part in sorted(parts, key=len, reverse=True)[1:]:
            made = self._new_group(part[0])
            for member in part:
                board.move(member, made)
            board.changed.changes.append(Change("split", group.id, made.id))
        board.resample(group)

    def _connected(self, articles: list[Member]) -> list[list[Member]]:
        parts = []
        while articles:
            part, articles = articles[:1], articles[1:]
            for member in part:  # It grows as it is read.
                if not articles:
                    break
                near = [margin > _NEAR for margin in self._margins(self._comparer(member), articles)]
                part += [each for each, is_near in zip(articles, near, strict=True) if is_near]
                articles = [each for each, is_near in zip(articles, near, strict=True) if not is_near]
            parts.append(part)
        return parts

    def _new_group(self, founder: Member) -> Group:
        """Its id comes from its first article's. A story that lost all its articles returns with that one."""
        for clashes in count():
            story = _story_id(founder.record_id, clashes)
            group = next(iter(self._board.groups([story])), Group(story))
            if not (group.articles or group.merged_into):
                break
        return group

    def _place_lost(self, failed: Member) -> None:
        board = self._board
        candidates = self._candidates(lookup_keys(board.profile(failed)))[0]
        margin, story = self._best_for(failed, [*candidates, *self._sample_of(failed.story)])
        board.move(failed, board.groups([story])[0] if margin > 0 else None)

    def _gather_lost(self, article: Member, comparer: Comparer, failures: Sequence[int]) -> None:
        """Takes in the earlier failures that fit this article better than their own story."""
        for failed in self._board.members(failures):
            if not failed.lost_title or not article.story or failed.story == article.story:
                continue
            margin = comparer.title_margin(self._board.profile(failed))
            if margin > 0 and margin > self._best_for(failed, self._sample_of(failed.story))[0]:
                self._board.move(failed, self._board.groups([article.story])[0])

    def _best_for(self, failed: Member, inputs: Sequence[int]) -> tuple[float, str]:
        title = self._board.profile(failed)
        margins = (
            (self._comparer(each).title_margin(title), str(each.story)) for each in self._grouped_articles(inputs)
        )
        return max(margins, default=(APART, ""))

    def _sample_of(self, story: str | None) -> list[int]:
        return self._board.groups([story])[0].sample if story else []

    def _typical_first(self, sample: Sequence[int]) -> list[int]:
        """By how many of the others' main words each article has; the earliest first among equals."""
        if len(sample) < 3:
            return sorted(sample)
        members = self._board.members(sorted(sample))
        words = {each.input: [term >> WEIGHT_BITS for term in self._board.profile(each).words[:12]] for each in members}
        uses = Counter(word for each in words.values() for word in each)
        return sorted(words, key=lambda seq: -sum(uses[word] for word in words[seq]))


def _story_id(record_id: str, clashes: int = 0) -> str:
    return input_id("story", record_id, *[""] * clashes)[:_ID_CHARS]


def _first_read(report: Member, earlier: Profile) -> Member:
    """Reading an input again does not make it news again."""
    profile = Profile.unpacked(report.profile)
    read_at = min(profile.read_at, earlier.read_at)
    profile = profile._replace(read_at=read_at, at=profile.at if profile.is_dated else read_at)
    return replace(report, at=profile.moment, profile=profile.packed())
