"""How much of each desk's everyday vocabulary an article uses."""

import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from parcferme.analyse.text.outgoing import words_of
from parcferme.analyse.text.tokens import fold, tokenise

_FILE = Path(__file__).parent / "data" / "domain_words.toml"
_READ_WORDS = 600
# Chosen on the working half of MasakhaNEWS.
_TITLE_EMPHASIS = 2.0
_HALF_EMPHASIS_WORDS = 300


def desk_counts(title: str, text: str, language: str | None) -> defaultdict[str, float]:
    """For each top level, its words in the article. One counts less the later it comes, and when it comes again."""
    counts: defaultdict[str, float] = defaultdict(float)
    desks_of, seen = _vocabulary(language), Counter[str]()
    heading, body = tokenise(title).folded[:_READ_WORDS], words_of(text).folded[:_READ_WORDS]
    found = [(word, _TITLE_EMPHASIS) for word in heading if word in desks_of]
    found += [(word, 1 / (1 + at / _HALF_EMPHASIS_WORDS)) for at, word in enumerate(body) if word in desks_of]
    for word, emphasis in found:
        seen[word] += 1
        for desk in desks_of[word]:
            counts[desk] += emphasis / seen[word] / len(desks_of[word])
    return counts


@cache
def desk_words() -> dict[str, dict[str, str]]:
    return tomllib.loads(_FILE.read_text(encoding="utf-8"))


@cache
def _vocabulary(language: str | None) -> dict[str, set[str]]:
    lists = {name: fold(words).split() for name, words in desk_words().get(language or "", {}).items()}
    endings = [ending.rpartition(">")[::2] for ending in lists.pop("endings", ())]
    listed: defaultdict[str, set[str]] = defaultdict(set)
    for desk, words in lists.items():
        for word in words:
            listed[word].add(desk)
    return {form: desks for word, desks in listed.items() for form in _forms(word, endings)} | listed


def _forms(word: str, endings: Sequence[tuple[str, str]]) -> Iterator[str]:
    return (word.removesuffix(old) + new for old, new in endings if word.endswith(old))
