"""Finds the name in the words that denote a speaker: "Red Bull boss Christian Horner" gives "Christian Horner"."""

import re

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.tokens import WORD, fold_case

MAX_NAME_WORDS = 3
"""The most words in a person's name, without particles. A longer run includes a title that is not listed."""
MAX_FIRST_NAME_CHARS = 10

_TOKEN = re.compile(rf"(?:[A-Z]\.)+|{WORD.pattern}|&")
_DOUBLE_PARTICLES = frozenset({("von", "der"), ("van", "der"), ("van", "den"), ("van", "de")})
_ASIDE = re.compile(r"\([^()]{0,60}\)?")


def name_in(phrase: str, lexicon: Lexicon) -> str | None:
    """The name that heads a noun phrase. "A spokesman for Ferrari" and "Hamilton's father" have none."""
    first, _, rest = _ASIDE.sub("", phrase).partition(",")
    if lexicon.verb_last:
        return _name_at_end(_TOKEN.findall(first), lexicon)
    # In "the mayor, Ana Ruiz" the name stands second; in "Ana Ruiz, Madrid Mayor", first.
    name = _heading_name(_TOKEN.findall(first), lexicon)
    second = _TOKEN.findall(rest.partition(",")[0])
    described = name is None or is_title(first.rpartition(" ")[2], lexicon)
    if described and 2 <= len(second) <= MAX_NAME_WORDS and all(word[0].isupper() for word in second):
        name = _heading_name(second, lexicon)
        return name if name and is_personal(name, lexicon) else None
    return name


def is_title(word: str, lexicon: Lexicon) -> bool:
    word = fold_case(word)
    return word in lexicon.titles or word.endswith(lexicon.title_endings)


def is_personal(name: str, lexicon: Lexicon) -> bool:
    """Whether a name has the shape of a person's full name."""
    words = name.split()
    if not lexicon.organisations.isdisjoint(fold_case(name).split()) or words[-1].isupper():
        return False
    return len(words) >= 2 or lexicon.verb_last


def without_titles(words: list[str], lexicon: Lexicon) -> list[str]:
    """What follows the last title or possessive in a run of capitalised words."""
    if fold_case(words[-1]) in lexicon.organisations and not any(word.endswith(("'s", "’s")) for word in words):
        return words
    for index in range(len(words) - 1, -1, -1):
        word = fold_case(words[index])
        is_grammar = word in lexicon.function_words or word in lexicon.source_before.first_words
        opener = index == 0 and is_grammar and word not in lexicon.particles
        if opener or is_title(word, lexicon) or word.endswith("'s") or word in lexicon.days:
            return words[index + 1 :]
    return words


def _heading_name(words: list[str], lexicon: Lexicon) -> str | None:
    folded = [fold_case(word) for word in words]
    start = 0
    while start < len(words) and (folded[start] in lexicon.conjunctions or folded[start] in lexicon.adverbs):
        start += 1
    if start == len(words) or folded[start] in lexicon.prepositions or folded[start] in lexicon.pronouns:
        return None
    determined = folded[start] in lexicon.determiners
    start += determined
    end = _end_of_head(words, folded, start, lexicon)
    following = "".join(folded[end : end + 1])
    is_pair = following in lexicon.joiners and "".join(words[end + 1 : end + 2])[:1].isupper()  # The first is named.
    if (following in lexicon.conjunctions and not is_pair) or (
        following in lexicon.auxiliaries and not lexicon.verb_second
    ):
        return None
    while lexicon.inverts and end > start and words[end - 1].islower() and words[start][0].isupper():
        end -= 1
    first = end
    while first > start and (
        _is_capitalised(words[first - 1]) or (first < end and folded[first - 1] in _links(lexicon))
    ):
        first -= 1
    if first == end or (not lexicon.capital_nouns and lexicon.has_verb([w for w in words[start:first] if w.islower()])):
        return None
    return _name_in_run(words[first:end], lexicon, determined=determined)


def _name_in_run(run: list[str], lexicon: Lexicon, *, determined: bool) -> str | None:
    name = without_titles(run, lexicon)
    if lexicon.capital_nouns and determined and name == run and not run[0].isupper():
        name = name[1:] if len(name) > 2 else []  # after an article comes a common noun
    if not name or not (_is_capitalised(name[0]) or name[0] in ("van", "von")):
        return None
    if determined and len(name) == 1 and name == run and not name[0].isupper():
        return None  # "the Dutchman"
    if lexicon.capital_nouns and len(name) == 3 and len(name[0]) > MAX_FIRST_NAME_CHARS:
        name = name[1:]
    institution = not lexicon.organisations.isdisjoint(map(fold_case, name))
    if not institution and (
        "of" in name or sum(_is_capitalised(word) and word[-1] != "." for word in name) > MAX_NAME_WORDS
    ):
        name = name[: name.index("of")] if "of" in name[2:] else []
    return " ".join(name) or None


def _links(lexicon: Lexicon) -> frozenset[str]:
    return lexicon.particles | {"of", "&"}


def _is_capitalised(word: str) -> bool:
    return word[0].isupper() or (word[0].islower() and not word.islower() and "'" not in word and "’" not in word)


def _end_of_head(words: list[str], folded: list[str], start: int, lexicon: Lexicon) -> int:
    """Where the noun phrase's head ends: at the first function word that is not inside a name."""
    for index in range(start, len(words)):
        if folded[index] in lexicon.days and index > start:
            return index
        is_function_word = folded[index] in lexicon.function_words and words[index].islower()
        if is_function_word and not (start < index < len(words) - 1 and _is_inside_name(words, index, lexicon)):
            return index
    return len(words)


def _is_inside_name(words: list[str], index: int, lexicon: Lexicon) -> bool:
    before, word, after = words[index - 1 : index + 2]
    if (word, after) in _DOUBLE_PARTICLES:
        # After a full name, "von der" brings in an employer.
        earlier = words[index - 2] if index > 1 else "-"
        return not earlier[0].isupper() or is_title(earlier, lexicon)
    if (before, word) in _DOUBLE_PARTICLES:
        return True
    if not (before[0].isupper() and after[0].isupper()):
        return False
    if word == "of":
        return is_title(before, lexicon) or fold_case(before) in lexicon.organisations
    return word in lexicon.particles and not lexicon.verb_second


def _name_at_end(words: list[str], lexicon: Lexicon) -> str | None:
    """Without capitals, a name is the few words between a title or a function word and the end of the phrase."""
    start = len(words)
    while start and not _ends_a_name(words[start - 1], lexicon):
        start -= 1
    name = words[start:]
    if not name or len(name) > MAX_NAME_WORDS + (fold_case(name[-1]) in lexicon.organisations):
        return None
    if len(name) == 1 and fold_case(name[0]) in lexicon.organisations:
        return None
    if start and fold_case(words[start - 1]) in lexicon.determiners:
        return None
    return " ".join(name)


def _ends_a_name(word: str, lexicon: Lexicon) -> bool:
    folded = fold_case(word)
    return (
        folded in lexicon.function_words
        or folded in lexicon.days
        or folded in lexicon.past
        or word[0].isdigit()
        or is_title(word, lexicon)
    )
