"""The spellings that may be names, each with what all its uses in the article say about it."""

from collections import Counter, defaultdict
from math import log
from typing import NamedTuple

import numpy as np

from parcferme.analyse.text.names.features import BITS
from parcferme.analyse.text.names.models import logit
from parcferme.analyse.text.names.rules import NameRules, name_words
from parcferme.analyse.text.names.runs import Run, runs_of
from parcferme.analyse.text.names.tagger import KINDS, Tags
from parcferme.analyse.text.tokens import Tokens

Name = tuple[str, ...]

_MIN_PROBABILITY_IF_NAMED = 0.03
"""That a word is in a name, if it is a name or part of a person's elsewhere in the article. By judgement."""
_SURE = 0.7
"""The mean probability above which a name's other uses count as names too. By judgement."""
_WHOLE_LISTS = [BITS[group] for group in ("place", "city", "organisation", "given", "surname", "title", "not_alone")]
_HEAD_LISTS = [BITS[group] for group in ("organisation_ends", "place_ends", "event_ends")]
_NO_SHARES = [0.0] * len(KINDS)


class Candidate(NamedTuple):
    name: Name
    runs: list[Run]
    features: list[float]


def candidates_in(tokens: Tokens, tags: Tags, rules: NameRules) -> list[Candidate]:
    by_kind = tags.probabilities[:, 1::2] + tags.probabilities[:, 2::2]
    totals = np.vstack([np.zeros(len(KINDS)), by_kind.cumsum(axis=0, dtype=np.float64)])
    runs = runs_of(tokens, tags.probabilities, tags.lists, rules)
    runs += _other_uses(tokens, tags, runs, _means(totals, runs))
    written = {tuple(tokens.written[first:end]) for first, end in runs}
    last_words = {name[-1] for name in written}
    uses: defaultdict[Name, list[Run]] = defaultdict(list)
    means: defaultdict[Name, list[list[float]]] = defaultdict(list)
    for (first, end), mean in zip(runs, _means(totals, runs), strict=True):
        *rest, last = tokens.written[first:end]
        stem = last.removesuffix(rules.genitive_ending)
        name = (*rest, stem if stem in last_words else last)
        uses[name].append((first, end))
        means[name].append(mean)
    shares = {name: [sum(column) / len(rows) for column in zip(*rows, strict=True)] for name, rows in means.items()}
    kin, counts = _kin(shares), Counter(tokens.written)
    inside, going_on = (1 - tags.probabilities[:, 0]).tolist(), tags.probabilities[:, 2::2].sum(axis=1).tolist()
    inside.append(0)
    going_on.append(0)
    found = []
    for name, places in uses.items():
        (first, end), share, is_word = places[0], shares[name], len(name) == 1
        lists, folded, named = tags.lists[first:end], tokens.folded[first:end], min(sum(share), 1)
        features = [
            *map(logit, share),
            *share,
            *(map(max, zip(*means[name], strict=True))),
            *kin[name],
            logit(named),
            logit(max(min(inside[first:end]) for first, end in places)),
            # How sure the tagger is of where the name starts and ends, and that it is one name.
            min(going_on[first] for first, _ in places),
            min(going_on[end] for _, end in places),
            min(inside[first - 1] * (tokens.gaps[first] == " ") for first, _ in places),
            min(inside[end] * (tokens.gaps[end] == " ") for _, end in places),
            max(min(going_on[first + 1 : end], default=1) for first, end in places),
            log(len(places)),
            log(max(min(counts[word] for word in name) / len(places), 1)),
            is_word,
            log(len(name)),
            is_word and name[0].isupper(),
            is_word and len(name[0]) < 3,
            is_word and rules.has_capitals and name[0].lower() in counts,
            all(not first or tokens.gaps[first].strip(" ,") for first, _ in places),
            any(first and tokens.folded[first - 1] == "the" for first, _ in places),
            all(tokens.gaps[end] == "-" for _, end in places),
            any(map(str.isdigit, name)),
            is_word
            and (folded[0] in name_words("not_names") or bool(lists[0] & (BITS["not_a_name"] | BITS["common"]))),
            folded[-1] in name_words("company_heads"),
            *(is_word and bool(lists[0] & bit) for bit in _WHOLE_LISTS),
            *(not is_word and bool(lists[-1] & bit) for bit in _HEAD_LISTS),
            rules.has_capitals,
            rules.has_capitals * logit(named),
        ]
        found.append(Candidate(name, places, features))
    return found


def _means(totals: np.ndarray, runs: list[Run]) -> list[list[float]]:
    """For each run, the mean probability of each kind."""
    firsts, ends = np.array(runs, np.intp).reshape(-1, 2).T
    means: list[list[float]] = ((totals[ends] - totals[firsts]) / (ends - firsts)[:, None]).clip(0, 1).tolist()
    return means


def _other_uses(tokens: Tokens, tags: Tags, runs: list[Run], means: list[list[float]]) -> list[Run]:
    """Words that the tagger passed over, though it is sure of them elsewhere."""
    taken = {at for first, end in runs for at in range(first, end)}
    vouched = {
        tokens.written[at]
        for (first, end), mean in zip(runs, means, strict=True)
        if (sum(mean) if end - first == 1 else mean[0]) > _SURE
        for at in (first, end - 1)
        if len(tokens.written[at]) > 1 and not tags.lists[at] & BITS["common"]
    }
    possible = np.flatnonzero(tags.probabilities[:, 0] < 1 - _MIN_PROBABILITY_IF_NAMED).tolist()
    return [(at, at + 1) for at in possible if at not in taken and tokens.written[at] in vouched]


def _kin(shares: dict[Name, list[float]]) -> dict[Name, list[float]]:
    """For each name, the kinds of longer names that end or start with it, and of its own last and first word."""
    ending: dict[Name, list[float]] = {}
    starting: dict[Name, list[float]] = {}
    for name, share in shares.items():
        for size in range(1, len(name)):
            for longer, part in (ending, name[-size:]), (starting, name[:size]):
                if part in shares:
                    longer[part] = list(map(max, longer.get(part, _NO_SHARES), share))
    return {
        name: [
            *ending.get(name, _NO_SHARES),
            *starting.get(name, _NO_SHARES),
            *(shares.get(name[-1:], _NO_SHARES) if len(name) > 1 else _NO_SHARES),
            *(shares.get(name[:1], _NO_SHARES) if len(name) > 1 else _NO_SHARES),
        ]
        for name in shares
    }
