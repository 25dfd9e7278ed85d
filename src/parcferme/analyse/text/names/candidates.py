"""The spellings that may be names, each with what all its uses in the article say about it."""

from collections import Counter, defaultdict
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.text.names.bounds import Run
from parcferme.analyse.text.names.features import BITS, GOING_ON
from parcferme.analyse.text.names.gazetteer import gazetteer
from parcferme.analyse.text.names.models import logit
from parcferme.analyse.text.names.rules import NameRules, name_words
from parcferme.analyse.text.names.runs import runs_of
from parcferme.analyse.text.names.tagger import KINDS, Tags
from parcferme.analyse.text.tokens import Tokens

Name = tuple[str, ...]
Table = NDArray[np.float64]

_MIN_PROBABILITY_IF_NAMED = 0.03
"""The least probability for a word that is a name, or part of a person's, elsewhere in the article. By judgement."""
_SURE = 0.7
"""The mean probability above which a name's other uses count as names too. By judgement."""
_SPORT_WORDS = 4
"""So many different words of sport surely show a report on it. By judgement."""
_WHOLE_LISTS = [BITS[group] for group in ("place", "city", "organisation", "given", "surname", "title", "not_alone")]
_HEAD_LISTS = [
    *(BITS[group] for group in ("organisation_ends", "place_ends", "event_ends")),
    *(BITS[group] << GOING_ON for group in ("place", "city", "organisation")),
]
_WHOLE_BITS, _HEAD_BITS, _NO_NAME_BITS = sum(_WHOLE_LISTS), sum(_HEAD_LISTS), BITS["not_a_name"] | BITS["common"]


class Candidate(NamedTuple):
    name: Name
    runs: list[Run]
    features: Table


def candidates_in(tokens: Tokens, tags: Tags, rules: NameRules) -> list[Candidate]:
    by_kind = tags.probabilities[:, 1::2] + tags.probabilities[:, 2::2]
    totals = np.vstack([np.zeros(len(KINDS)), by_kind.cumsum(axis=0, dtype=np.float64)])
    runs = runs_of(tokens, tags.probabilities, tags.lists, rules)
    if not runs:
        return []
    runs += _other_uses(tokens, tags, runs, _means(totals, np.array(runs)).tolist())
    last_words = {tokens.written[end - 1] for _, end in runs}
    uses: defaultdict[Name, list[Run]] = defaultdict(list)
    for first, end in runs:
        *rest, last = tokens.written[first:end]
        stem = last.removesuffix(rules.genitive_ending)
        uses[*rest, stem if stem in last_words else last].append((first, end))
    features = np.hstack(
        [_use_features(tokens, tags, totals, uses, rules), _spelling_features(tokens, tags, uses, rules)]
    )
    return list(map(Candidate, uses, uses.values(), features))


def _use_features(tokens: Tokens, tags: Tags, totals: Table, uses: dict[Name, list[Run]], rules: NameRules) -> Table:
    """A row for each name: what the tagger says of its uses, and what stands beside them."""
    runs = np.array([run for own in uses.values() for run in own])
    sizes = np.fromiter(map(len, uses.values()), np.intp, len(uses))
    groups, (firsts, ends), gaps = sizes.cumsum() - sizes, runs.T, tokens.gaps
    inside = np.append(1 - tags.probabilities[:, 0], 0)
    going_on = np.append(tags.probabilities[:, 2::2].sum(axis=1), [0, 0])
    space_before, space_after, opens, has_hyphen, has_article = np.array(
        [
            (
                gaps[first] == " ",
                gaps[end] == " ",
                not first or gaps[first].strip(" ,") != "",
                gaps[end] == "-",
                first > 0 and tokens.folded[first - 1] == "the",
            )
            for first, end in runs.tolist()
        ]
    ).T
    means = _means(totals, runs)
    shares = np.add.reduceat(means, groups) / sizes[:, None]
    named = logit(np.minimum(shares.sum(axis=1), 1))
    # How sure the tagger is of where the name starts and ends, and that it is one name.
    edges = going_on[firsts], going_on[ends], inside[firsts - 1] * space_before, inside[ends] * space_after
    weakest_word = np.minimum.reduceat(inside, runs.ravel())[::2]
    weakest_joint = np.where(
        ends - firsts > 1, np.minimum.reduceat(going_on, np.ravel(runs + np.array([1, 0])))[::2], 1
    )
    sport = min(len(name_words("sport").intersection(tokens.folded)), _SPORT_WORDS) / _SPORT_WORDS
    return np.column_stack(
        [
            shares * sport**2,
            logit(shares),
            shares,
            _kin(list(uses), shares),
            named,
            named * rules.has_capitals,
            np.log(sizes),
            np.maximum.reduceat(np.column_stack([means, logit(weakest_word), weakest_joint, has_article]), groups),
            np.minimum.reduceat(np.column_stack([*edges, opens, has_hyphen]), groups),
        ]
    )


def _spelling_features(tokens: Tokens, tags: Tags, uses: dict[Name, list[Run]], rules: NameRules) -> Table:
    counts, not_names, heads = Counter(tokens.written), name_words("not_names"), name_words("company_heads")
    rows, last_lists = [], []
    for name, places in uses.items():
        last, is_word = places[0][1] - 1, len(name) == 1
        last_lists.append(tags.lists[last] & (_WHOLE_BITS if is_word else _HEAD_BITS))
        rows.append(
            (
                log(max(min(map(counts.__getitem__, name)) / len(places), 1)),
                is_word,
                log(len(name)),
                is_word and name[0].isupper(),
                is_word and len(name[0]) < 3,
                is_word and rules.has_capitals and name[0].lower() in counts,
                any(map(str.isdigit, name)),
                not is_word and any(map(str.islower, name)),
                is_word and (tokens.folded[last] in not_names or tags.lists[last] & _NO_NAME_BITS > 0),
                tokens.folded[last] in heads,
                tokens.folded[last].endswith(rules.heads),
                rules.has_capitals,
            )
        )
    known = gazetteer().shares([tokens.folded[slice(*places[0])] for places in uses.values()])
    table = np.array(rows, float)
    return np.hstack(
        [table, known, known * table[:, 1:2], np.array(last_lists)[:, None] & (_WHOLE_LISTS + _HEAD_LISTS) > 0]
    )


def _means(totals: Table, runs: NDArray[np.intp]) -> Table:
    """For each run, the mean probability of each kind."""
    firsts, ends = runs.T
    means: Table = ((totals[ends] - totals[firsts]) / (ends - firsts)[:, None]).clip(0, 1)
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
    others = (at for at in possible if at not in taken and tokens.written[at] in vouched)
    return [(at, at + 1) for at in others if tokens.gaps[at] or not at]  # A case ending has no gap before it.


def _kin(names: list[Name], shares: Table) -> Table:
    """For each name, the kinds of longer names that end or start with it, and of its own last and first word."""
    rows = {name: row for row, name in enumerate(names)}
    links = []
    for row, name in enumerate(names):
        for size in range(1, len(name)):
            for side, part in enumerate((name[-size:], name[:size])):
                if part in rows:
                    links.append((rows[part], side, row))
                    if size == 1:
                        links.append((row, side + 2, rows[part]))
    own, sides, others = np.array(links, np.intp).reshape(-1, 3).T
    kin = np.zeros((len(names), 4, len(KINDS)))
    np.maximum.at(kin, (own, sides), shares[others])
    return kin.reshape(len(names), -1)
