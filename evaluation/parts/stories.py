"""Scores the grouping of articles into stories, in memory, with the code that decides for a store."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from statistics import fmean, harmonic_mean

import parcferme
from evaluation.figures import Check, Figure, shares
from evaluation.selection import Selection, grouped
from evaluation.sets import Half, Row, half_of, read_jsonl
from parcferme.analyse.stories.articles import profile_of
from parcferme.analyse.stories.commonness import Commonness
from parcferme.analyse.stories.failures import title_profile
from parcferme.analyse.stories.grouping import regroup
from parcferme.analyse.stories.profile import Profile, timed
from parcferme.formats.times import utc_now
from parcferme.model.grouping import Member

LOST_EVERY = 4
"""For the figures on lost reports, one article in this many is known only by its title."""


def figures(selection: Selection) -> Iterator[Figure]:
    """A set is grouped whole, oldest first, and the stories of one half are scored. A sample would break them up."""
    for name in selection.set_names("stories"):
        rows = labelled_stories(selection.corpus, name)
        yield from set_figures(name, rows, [profile_of_row(row) for row in rows], selection.half)


def labelled_stories(corpus: Path, name: str, half: Half | None = None) -> list[Row]:
    rows = read_jsonl(corpus / "text" / "stories" / f"{name}.jsonl.gz")
    return sorted((row for row in rows if half in (None, _half_of(row))), key=lambda row: row["published"] or "")


def profile_of_row(row: Row) -> Profile | None:
    profile = profile_of(parcferme.deconstruct_text(row["text"], row["title"]))
    times = timed(_published(row), utc_now())
    return profile and profile._replace(is_dated=times.is_dated, at=times.at)


def set_figures(name: str, rows: Sequence[Row], profiles: Sequence[Profile | None], half: Half) -> Iterator[Figure]:
    if not (scored := [row for row in rows if _half_of(row) == half]):
        return
    members = [
        profile and _member(seq, row, profile) for seq, (row, profile) in enumerate(zip(rows, profiles, strict=True), 1)
    ]
    alone = {figure.name: figure.value for figure in score(name, scored, {})}
    for figure in score(name, scored, group(members), among=rows):
        yield replace(figure, beside={"every article alone": alone[figure.name]})
    if "pair" not in rows[0]:
        yield from _lost_figures(name, rows, members, half)


def group(members: Sequence[Member | None]) -> dict[str, str]:
    """The story of each record that is in one."""
    changed = regroup(None, Commonness(), {member.input: replace(member) for member in members if member})
    return {member.record_id: member.story for member in changed.members.values() if member and member.story}


def _lost_figures(name: str, rows: Sequence[Row], members: Sequence[Member | None], half: Half) -> Iterator[Figure]:
    lost = {seq: row for seq, row in enumerate(rows, 1) if row["title"] and not seq % LOST_EVERY}
    found = group([_lost(seq, lost[seq]) if seq in lost else member for seq, member in enumerate(members, 1)])
    kept = [row for seq, row in enumerate(rows, 1) if seq not in lost and row["id"] in found]
    together, told = {(row["story"], found[row["id"]]) for row in kept}, {row["story"] for row in kept}
    checks = []
    for row in (row for row in lost.values() if _half_of(row) == half):
        is_right = (row["story"], found.get(row["id"])) in together
        checks += [Check("lost_precision", is_right, row["title"])] if row["id"] in found else []
        checks += [Check("lost_recall", is_right, row["title"])] if row["story"] in told else []
    yield from shares(name, checks)


def _member(seq: int, row: Row, profile: Profile, lost_title: str | None = None) -> Member:
    return Member(seq, row["id"], row["source"] or "", profile.moment, profile.packed(), lost_title)


def _lost(seq: int, row: Row) -> Member:
    return _member(seq, row, title_profile(row["title"], _published(row), utc_now()), row["title"])


def _published(row: Row) -> date | None:
    return date.fromisoformat(row["published"]) if row["published"] else None


def _half_of(row: Row) -> Half:
    return half_of(row.get("pair") or row["story"])


def score(
    name: str, articles: Sequence[Row], grouping: Mapping[str, str], among: Sequence[Row] = ()
) -> Iterator[Figure]:
    """`grouping` gives a group for each article's id. An article that it leaves out is alone.

    Only `articles` are scored, but their groups are counted `among` all that were grouped.

    The measure is B-cubed. Precision is the share of an article's group that is in its story, and recall is the share
    of its story that is in its group. Where only pairs are labelled, each pair is right or wrong.
    """
    groups = {article["id"]: grouping.get(article["id"], (article["id"],)) for article in among or articles}
    if "pair" in articles[0]:
        checks = (
            Check("pairs_right", (one["story"] == other["story"]) == (groups[one["id"]] == groups[other["id"]]), pair)
            for pair, (one, other) in grouped(articles, "pair").items()
        )
        yield from shares(name, checks)
        return
    placed = {article["id"]: (article["story"], groups[article["id"]]) for article in articles}
    shared, group_sizes = Counter(placed.values()), Counter(groups.values())
    story_sizes = Counter(article["story"] for article in articles)
    precisions = {key: shared[story, group] / group_sizes[group] for key, (story, group) in placed.items()}
    recalls = {key: shared[story, group] / story_sizes[story] for key, (story, group) in placed.items()}
    for figure, values in (("precision", precisions), ("recall", recalls)):
        errors = [f"{key}: {value:.2f}" for key, value in values.items() if value < 1]
        yield Figure(name, figure, fmean(values.values()), len(articles), errors=errors)
    yield Figure(name, "f1", harmonic_mean([fmean(precisions.values()), fmean(recalls.values())]), len(articles))
