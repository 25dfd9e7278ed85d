"""How many of each top-level domain's everyday words an article uses."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from parcferme.analyse.text.language import Language
from parcferme.analyse.text.tokens import Tokens, fold

_READ_WORDS = 600
# Chosen on the working half of MasakhaNEWS.
_TITLE_EMPHASIS = 2.0
_HALF_EMPHASIS_WORDS = 300


def word_counts(title: Tokens, text: Tokens, language: Language) -> defaultdict[str, float]:
    """For each top level, its words in the article. One counts less the later it comes, and when it comes again."""
    counts: defaultdict[str, float] = defaultdict(float)
    domains_of, seen = _vocabulary(language), defaultdict[str, int](int)
    heading, body = title.folded[:_READ_WORDS], text.folded[:_READ_WORDS]
    found = [(word, _TITLE_EMPHASIS) for word in heading if word in domains_of]
    found += [(word, 1 / (1 + at / _HALF_EMPHASIS_WORDS)) for at, word in enumerate(body) if word in domains_of]
    for word, emphasis in found:
        seen[word] += 1
        for domain in domains_of[word]:
            counts[domain] += emphasis / seen[word] / len(domains_of[word])
    return counts


@cache
def _vocabulary(language: Language) -> dict[str, set[str]]:
    lists = {name: fold(words).split() for name, words in language.lists("domain_words").items()}
    endings = [ending.rpartition(">")[::2] for ending in lists.pop("endings", ())]
    listed: defaultdict[str, set[str]] = defaultdict(set)
    for domain, words in lists.items():
        for word in words:
            listed[word].add(domain)
    return {form: domains for word, domains in listed.items() for form in _forms(word, endings)} | listed


def _forms(word: str, endings: Sequence[tuple[str, str]]) -> Iterator[str]:
    return (word.removesuffix(old) + new for old, new in endings if word.endswith(old))
