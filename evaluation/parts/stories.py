"""Scores a grouping of articles into stories. parcferme does not group them, so only the baseline is scored."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, harmonic_mean

from evaluation.figures import Check, Figure, shares
from evaluation.selection import Selection, grouped
from evaluation.sets import Row, read_jsonl


def figures(selection: Selection) -> Iterator[Figure]:
    """Sets are scored whole, because a half or a sample would break up their stories."""
    for name in selection.set_names("stories"):
        articles = read_jsonl(selection.corpus / "text" / "stories" / f"{name}.jsonl.gz")
        yield from score(f"{name} (every article alone)", articles, {})


def score(name: str, articles: Sequence[Row], grouping: Mapping[str, str]) -> Iterator[Figure]:
    """`grouping` gives a group for each article's id. An article that it leaves out is alone.

    The measure is B-cubed. Precision is the share of an article's group that is in its story, and recall is the share
    of its story that is in its group. Where only pairs are labelled, each pair is right or wrong.
    """
    groups = {article["id"]: grouping.get(article["id"], (article["id"],)) for article in articles}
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
