"""The names in a sheet. It is short, so its capitals count for more than they would in an article."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from parcferme.analyse.text.language import Language
from parcferme.analyse.text.lexicon import lexicon_of
from parcferme.analyse.text.names.features import BITS
from parcferme.analyse.text.names.rules import name_rules, name_words
from parcferme.analyse.text.names.tagger import KINDS, tagger
from parcferme.analyse.text.tokens import tokenise

MIN_PROBABILITY = 0.5
"""That a word is in a name, where its capital does not show it."""
MIN_OPENING_PROBABILITY = 0.9
"""The same for a word that opens a sentence and is followed by no other capital."""
MAX_PLAIN_PROBABILITY = 0.15
"""Below this, a capitalised word is a plain one, as in "Key Result"."""

GAPS_IN_NAMES = {" ", "-", "\xa0", "'", "’"}
_INITIALS = re.compile(r"\b(?:[A-Z]\.){2,}|(?<=[a-z] )[A-Z]\.(?= [A-Z])")
_OPENS_CLAUSE = re.compile(r"[.!?:“(|•]")
_PERSON = slice(1 + 2 * KINDS.index("PER"), 3 + 2 * KINDS.index("PER"))
_PROPER_BITS = BITS["place"] | BITS["city"] | BITS["organisation"]
_NAME_BITS = _PROPER_BITS | BITS["given"] | BITS["surname"]
_COMMON_BITS = (
    BITS["common"] | BITS["lower"] | BITS["title"] | BITS["not_a_name"] | BITS["not_alone"] | BITS["organisation_ends"]
)


class Word(NamedTuple):
    written: str
    folded: str
    is_common: bool
    is_of_person: bool
    is_tagged: bool
    is_listed: bool
    """It is a known place or organisation, and so no misspelling of another."""


def names_in(text: str, language: Language) -> Iterator[tuple[str, list[Word]]]:
    rules, text = name_rules(language), _INITIALS.sub(lambda found: found[0].replace(".", ""), text)
    tokens = tokenise(text)
    if not tokens:
        return
    tags = tagger(rules.tagger).read(tokens, language)
    # A capital shows a name, unless nouns have one too or the text is in title case.
    capitals = sum(word[0].isupper() for word in tokens.written)
    is_title_case = len(tokens) > 4 and capitals > 0.8 * len(tokens)
    has_capital_nouns = lexicon_of(language).capital_nouns
    trusts_capitals = rules.has_capitals and not has_capital_nouns and not is_title_case
    runs: list[list[tuple[int, Word]]] = []
    for at, (written, word, gap) in enumerate(zip(tokens.written, tokens.folded, tokens.gaps, strict=False)):
        opens, bits = at == 0 or bool(_OPENS_CLAUSE.search(gap)), tags.lists[at]
        is_alone = rules.has_capitals and not "".join(tokens.written[at + 1 : at + 2])[:1].isupper()
        is_doubtful = opens and is_alone and not bits & _NAME_BITS
        is_tagged = 1 - tags.probabilities[at, 0] >= (MIN_OPENING_PROBABILITY if is_doubtful else MIN_PROBABILITY)
        goes_on = bool(runs) and gap in GAPS_IN_NAMES and runs[-1][-1][0] == at - 1
        is_shown = trusts_capitals and not opens
        is_link = goes_on and word in name_words("small") and is_tagged
        is_of_person = bool(tags.probabilities[at, _PERSON].sum() >= MIN_PROBABILITY)
        can_be_name = not written.islower() and not written[0].isdigit() and rules.is_written_in(written)
        can_be_name &= not is_title_case or bool(bits & _NAME_BITS) or is_of_person
        if word and (is_link or (can_be_name and (is_tagged or is_shown))):
            is_common = is_link or (bool(bits & _COMMON_BITS) and not bits & _PROPER_BITS)
            is_common |= tags.probabilities[at, 0] > 1 - MAX_PLAIN_PROBABILITY and not bits & _NAME_BITS
            is_common |= goes_on and has_capital_nouns and not bits & _NAME_BITS
            if not goes_on:
                runs.append([])
            runs[-1].append(
                (at, Word(written, word, bool(is_common), is_of_person, bool(is_tagged), bool(bits & _PROPER_BITS)))
            )
    for run in runs:
        yield text[tokens.starts[run[0][0]] : tokens.ends[run[-1][0]]], [word for _, word in run]
