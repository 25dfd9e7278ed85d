"""The words for a speaker who has no name: "the company", "a spokesman for Ferrari"."""

import re

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.speech.names import is_title
from parcferme.analyse.text.tokens import WORD, fold_case

MAX_HEAD_WORDS = 7
MAX_OWNER_WORDS = 5

_TOKEN = re.compile(rf"(?:[A-Z]\.)+|{WORD.pattern}")
_BREAK = re.compile(r"[,(:;—\ue000]")


def description_in(phrase: str, lexicon: Lexicon) -> str | None:
    """The noun phrase that opens `phrase`, if the lists know its head as somebody or something that can be cited."""
    text = _BREAK.split(phrase, maxsplit=1)[0]
    tokens = list(_TOKEN.finditer(text))
    written = [token[0] for token in tokens]
    kept = _closing(written, lexicon) if lexicon.verb_last else _opening(written, lexicon)
    return " ".join(text[tokens[kept[0]].start() : tokens[kept[-1]].end()].split()) if kept else None


def can_be_cited(word: str, lexicon: Lexicon) -> bool:
    folded = fold_case(word)
    return folded.endswith(lexicon.source_endings) or any(
        form in lexicon.sources or form in lexicon.organisations or is_title(form, lexicon)
        for form in (folded, folded.removesuffix("s"))
    )


def _opening(written: list[str], lexicon: Lexicon) -> range | None:
    words = [fold_case(word) for word in written]
    start = 0
    while start < len(words) and (words[start] in lexicon.conjunctions or words[start] in lexicon.adverbs):
        start += 1
    noun = start + (start < len(words) and words[start] in lexicon.determiners)
    end = noun
    while end < len(words) and words[end] not in lexicon.function_words and words[end] not in lexicon.days:
        end += 1
    if noun > start and words[noun : noun + 1] == ["of"]:  # "some of her allies"
        rest = _opening(written[noun + 1 : noun + MAX_HEAD_WORDS], lexicon)
        return range(start, noun + 1 + rest.stop) if rest else None
    heads = [index for index in range(noun, min(end, start + MAX_HEAD_WORDS)) if can_be_cited(words[index], lexicon)]
    if not heads or words[start].startswith("0"):  # the end of "2,000"
        return None
    if words[start] in lexicon.oblique or (lexicon.capital_nouns and start == noun):  # "nach eigenen Angaben"
        return None
    if lexicon.inverts:  # The object may follow with nothing between, so the first noun ends the phrase.
        head = heads[0]
        nouns_before = lexicon.capital_nouns and any(word[0].isupper() for word in written[start + 1 : head])
        cut_short = start == head and head + 1 < end  # a title whose holder we could not read
        if nouns_before or cut_short or (head > noun + 1 and not lexicon.capital_nouns):
            return None
    else:
        verbs = [
            index
            for index in range(heads[0] + 1, end)
            if words[index] in lexicon.cue_words or words[index] in lexicon.past
        ]
        head = max(index for index in heads if index < min(verbs, default=end))
        if head + 1 < end and not (words[head + 1] in lexicon.qualifiers or lexicon.has_verb([words[head + 1]])):
            return None
    return range(start, _end_of_owner(written, head + 1, lexicon))


def _end_of_owner(written: list[str], start: int, lexicon: Lexicon) -> int:
    """Where "for the Harbour Authority" ends, or `start` if no named owner follows."""
    if start == len(written) or written[start] not in lexicon.genitives:
        return start
    first = start + 1 + ("".join(written[start + 1 : start + 2]) in lexicon.determiners)
    end = first
    while end < len(written) and written[end][0].isupper() and fold_case(written[end]) not in lexicon.days:
        end += 1
    return end if 0 < end - first <= (1 if lexicon.capital_nouns else MAX_OWNER_WORDS) else start


def _closing(written: list[str], lexicon: Lexicon) -> range | None:
    """Where the verb comes last, the head does too."""
    words = [fold_case(word) for word in written]
    if not words or not can_be_cited(words[-1], lexicon):
        return None
    start = len(words) - 1
    while start and _is_in_noun_phrase(words[start - 1], lexicon):
        start -= 1
    while words[start] in lexicon.genitives:
        start += 1
    return range(start, len(words)) if len(words) - start <= MAX_HEAD_WORDS else None


def _is_in_noun_phrase(word: str, lexicon: Lexicon) -> bool:
    if word in lexicon.genitives or word in lexicon.determiners:
        return True
    return not (word in lexicon.function_words or word in lexicon.days or word in lexicon.past)
