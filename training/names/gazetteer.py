"""Counts the kinds of the names in the training sets and the word lists."""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from parcferme.analyse.text.names.features import word_hashes
from parcferme.analyse.text.names.gazetteer import entries
from parcferme.analyse.text.names.rules import SCRIPTS
from parcferme.analyse.text.names.tagger import KINDS
from parcferme.analyse.text.tokens import key_of
from training.datasets import NAME_SETS
from training.names.examples import labelled
from training.names.lists import word_lists

_NO_NAME = len(KINDS)
_LISTED = {
    "organisation": ("ORG", 4),
    "place": ("LOC", 4),
    "city": ("LOC", 2),
    "town": ("LOC", 1),
    "event": ("MISC", 4),
}
"""The kind of each list of whole names, and how many uses an entry counts for."""
_LISTED_WORDS = {
    "given": ("{} *", "PER"),
    "surname": ("* {}", "PER"),
    "organisation_starts": ("{} *", "ORG"),
    "organisation_ends": ("* {}", "ORG"),
    "place_starts": ("{} *", "LOC"),
    "place_ends": ("* {}", "LOC"),
}
_MIN_ORDINARY_USES = 4


def gazetteer_arrays(corpus: Path) -> dict[str, np.ndarray]:
    names: Counter[tuple[str, str]] = Counter()
    ordinary: Counter[str] = Counter()
    for row in (row for name in NAME_SETS for row in labelled(corpus, name.rpartition("/")[2])):
        edges = [0, *(edge for name in row.names for edge in name[:2]), len(row.text)]
        names.update({(key_of(row.text[start:end]), kind) for start, end, kind in row.names})
        ordinary.update(key_of(" ".join(map(row.text.__getitem__, map(slice, edges[::2], edges[1::2])))).split())
    counts: defaultdict[str, list[float]] = defaultdict(lambda: [0] * (_NO_NAME + 1))
    for groups in map(word_lists, SCRIPTS):
        for group, (kind, uses) in _LISTED.items():
            names.update({(key_of(entry), kind): uses for entry in groups[group]})
        for group, (pattern, kind) in _LISTED_WORDS.items():
            for word in set(map(key_of, groups[group])):
                counts[pattern.format(word)][KINDS.index(kind)] += 2
    for (name, kind), uses in names.items():
        counts[name][KINDS.index(kind)] += uses
        for entry in entries(name.split())[1:] if " " in name else ():
            counts[entry][KINDS.index(kind)] += 1
    for word, uses in ordinary.items():
        for entry in entries([word]) if uses >= _MIN_ORDINARY_USES else ():
            counts[entry][_NO_NAME] += uses**0.5
    keys, firsts = np.unique(word_hashes(list(counts)), return_index=True)
    table = np.vstack([np.array(list(counts.values()))[firsts], np.zeros(_NO_NAME + 1)])
    shares = table / (table.sum(axis=1, keepdims=True) + 1)
    return {"known_keys": keys, "known_shares": np.round(shares * 255).astype(np.uint8)}
