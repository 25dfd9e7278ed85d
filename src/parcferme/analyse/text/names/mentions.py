"""From the tagger's probabilities to mentions, made consistent across the article."""

from collections import defaultdict
from itertools import compress, count
from operator import add
from typing import NamedTuple

import numpy as np

from parcferme.analyse.text.names.features import BITS
from parcferme.analyse.text.names.rules import NameRules, name_words
from parcferme.analyse.text.names.runs import Run, runs_of
from parcferme.analyse.text.names.tagger import Tags
from parcferme.analyse.text.tokens import Tokens
from parcferme.model.evidence import EntityKind

Name = tuple[str, ...]

_KINDS: tuple[EntityKind, ...] = ("person", "organisation", "place", "other")
_MIN_PROBABILITY_IF_NAMED = 0.03
"""That a word is in a name, if it is a name or part of a person's elsewhere in the article. By judgement."""
_SURE = 0.8
"""The mean probability above which a name's other uses count as names too. By judgement."""
_SURE_IF_ORDINARY = 0.9
"""The same, for a name of one word that is also an ordinary word."""
_MAYBE = 0.1
"""The probability from which a name takes the kind of its other form: "Lee" for "Ann Lee", "Acme Ltd" for "Acme"."""
_KNOWN = BITS["place"] | BITS["city"] | BITS["organisation"] | BITS["event"]
_ORDINARY = BITS["lower"] | BITS["noun"] | BITS["common"]
_NEVER_ALONE = BITS["title"] | BITS["not_alone"] | BITS["not_a_name"]


class Mention(NamedTuple):
    start: int
    end: int
    kind: EntityKind


def mentions_in(tokens: Tokens, tags: Tags, rules: NameRules) -> tuple[Mention, ...]:
    """People, organisations, places and events, in the order of the text. Products and nationalities are left out."""
    uses, shares = _uses(tokens, tags, rules)
    kinds = {name: _KINDS[share.index(max(share))] for name, share in shares.items()}
    for name in kinds:
        if len(name) == 2 and kinds.get(name[1:]) == "person" and shares[name][0] > _MAYBE * len(uses[name]):
            kinds[name] = "person"
    companies = {name for name in kinds if len(name) > 1 and name[-1].lower() in name_words("company_heads")}
    people = [name for name, kind in kinds.items() if kind == "person" and len(name) > 1 and name not in companies]
    firms = {name[0] for name in companies if len(name) == 2}
    surnames, given = {name[-1] for name in people}, {name[0] for name in people}
    found = []
    for written, runs in uses.items():
        stem = (*written[:-1], written[-1].removesuffix(rules.genitive_ending))
        name = stem if (stem in kinds or stem[-1] in surnames) else written
        (first, end), kind, share = runs[0], kinds.get(name, kinds[written]), shares[written]
        if len(name) > 1:
            kind = _kind_of_phrase(tokens.folded[first:end], kind, tags.lists[first:end])
        elif name[0] in surnames or (name[0] in given and kind != "place" and not tags.lists[first] & BITS["title"]):
            kind = "person"
        elif name[0] in firms and kind != "place" and share[1] > _MAYBE * len(runs):
            kind = "organisation"
        elif name == written:
            is_stray = not tags.lists[first] & _KNOWN and max(share) < rules.min_support
            probability = sum(share) / len(runs)
            kind = "other" if is_stray else _kind_of_word(tokens.folded[first], kind, tags.lists[first], probability)
        if kind != "other":
            ending = len(written[-1]) - len(name[-1])
            found += [Mention(tokens.starts[first], _end_of(tokens, first, end) - ending, kind) for first, end in runs]
    return tuple(sorted(found))


def _uses(tokens: Tokens, tags: Tags, rules: NameRules) -> tuple[dict[Name, list[Run]], dict[Name, list[float]]]:
    """Where each name stands, and the probabilities of each kind summed over those places."""
    probabilities, written = tags.probabilities, tokens.written
    runs = _with_companies(tokens, runs_of(tokens, probabilities, tags.lists, rules), tags.lists)
    by_kind = probabilities[:, 1::2] + probabilities[:, 2::2]
    totals = np.vstack([np.zeros(len(_KINDS)), by_kind.cumsum(axis=0, dtype=np.float64)])
    firsts, ends = np.array(runs, np.intp).reshape(-1, 2).T
    means: list[list[float]] = ((totals[ends] - totals[firsts]) / (ends - firsts)[:, None]).tolist()
    taken = {at for first, end in runs for at in range(first, end)}
    vouched = {
        written[at]
        for (first, end), mean in zip(runs, means, strict=True)
        if (sum(mean) if end - first == 1 else mean[0]) > _SURE
        for at in (first, end - 1)
        if len(written[at]) > 1 and not tags.lists[at] & BITS["common"]
    }
    for at in np.flatnonzero(probabilities[:, 0] < 1 - _MIN_PROBABILITY_IF_NAMED).tolist():
        if at not in taken and written[at] in vouched:
            runs.append((at, at + 1))
            means.append(by_kind[at].tolist())
    uses: defaultdict[Name, list[Run]] = defaultdict(list)
    shares: dict[Name, list[float]] = {}
    for (first, end), mean in zip(runs, means, strict=True):
        name = tuple(written[first:end])
        uses[name].append((first, end))
        shares[name] = list(map(add, shares[name], mean)) if name in shares else mean
    return uses, shares


def _with_companies(tokens: Tokens, runs: list[Run], lists: list[int]) -> list[Run]:
    """A rare word before "Motors" or "Ltd" is a name, though the tagger has never met it."""
    heads = name_words("company_heads")
    if heads.isdisjoint(tokens.folded):
        return runs
    named = {at for first, end in runs for at in range(first, end)}
    ends = {end: place for place, (_, end) in enumerate(runs)}
    for at in compress(count(), map(heads.__contains__, tokens.folded)):
        if not at or at in named or tokens.gaps[at] != " " or not tokens.written[at].istitle():
            continue
        if at in ends:
            runs[ends[at]] = runs[ends[at]][0], at + 1
        elif tokens.written[at - 1].istitle() and not lists[at - 1] & (_ORDINARY | _NEVER_ALONE):
            runs.append((at - 1, at + 1))
        else:
            continue
        named.add(at)
        ends[at + 1] = ends.get(at, len(runs) - 1)
    return runs


def _kind_of_word(word: str, kind: EntityKind, lists: int, probability: float) -> EntityKind:
    if word in name_words("events"):
        return "event"
    if word in name_words("not_names") or word in name_words("event_heads"):
        return "other"
    if lists & BITS["place"] and kind != "person":
        return "place"
    if lists & BITS["organisation"]:
        return "organisation"
    is_doubtful = lists & _ORDINARY and not lists & BITS["city"] and probability < _SURE_IF_ORDINARY
    return "other" if is_doubtful or lists & _NEVER_ALONE else kind


def _kind_of_phrase(name: list[str], kind: EntityKind, lists: list[int]) -> EntityKind:
    has_event_head = not name_words("event_heads").isdisjoint(name)
    if (kind == "other" and has_event_head) or name[-1] in name_words("sure_event_heads"):
        return "event"
    if " ".join(name) in name_words("events"):
        return "event"
    if name[-1] in name_words("company_heads"):
        return "organisation"
    head = lists[name.index("of") - 1 if "of" in name else -1]
    is_body = head & (BITS["organisation_ends"] | BITS["takes_of"]) and not head & BITS["place_ends"]
    return "organisation" if is_body and kind == "other" else kind


def _end_of(tokens: Tokens, first: int, end: int) -> int:
    """The last dot of "U.S." is part of the name."""
    is_dotted = end - first > 1 and tokens.gaps[end - 1] == "." and len(tokens.written[end - 1]) == 1
    return tokens.ends[end - 1] + (is_dotted and tokens.gaps[end].startswith("."))
