"""Tells a statement from a question, a call to the reader, a credit or noise."""

import re

from parcferme.analyse.deconstruct.points.figures import DIGIT
from parcferme.analyse.text.language import Language
from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.sentences import sentence_spans
from parcferme.analyse.text.tokens import folded_words

MIN_WORDS = 4
MIN_UNPUNCTUATED_WORDS = 7
MAX_UNPUNCTUATED_WORDS = 60
MAX_WORDS = 200
MIN_DISTINCT_CHARS = 9
MIN_DISTINCT_WORD_SHARE = 0.45
MAX_PLACEHOLDER_SHARE = 0.6
MAX_WORDS_WITHOUT_GRAMMAR = 12
MIN_LOWER_CASE_SHARE = 0.75
"""With no full stop and no word lists, this tells a sentence from a menu or a product's name. By judgement."""

_WRAPPING = " \xa0\u202f\u200b'’“”)）*"
_STOPS = tuple(".!。！।॥۔።။։|．។")
_ASKS_OR_TRAILS_OFF = (*"?？؟:：…", "?!", "...")
_TRAILING_NOTE = re.compile(r"(?<=[.。।]) ?(?:\[[^\[\]]{1,20}\]|\([^()]{1,30}\))$")
_NO_FULL_STOPS = re.compile(r"[\u0e01-\u0eff]")
_LETTERS = re.compile(r"[^\W\d_]{2}|[\u0900-\u0eff]")
_QUOTED_QUESTION = re.compile(r"""“[^.!।“”]+\?”[^“”]{1,60}""")
_LINK = re.compile(r"(?<![\w.-])(?:https?://|[a-z\d.-]{1,60}\.[a-z]{2,6}/)\S*")
_EMAIL = re.compile(r"\w@[\w-]{1,63}\.\w")
_NAVIGATION = re.compile(r"[|>»›•·](?<= .) .{1,40} [|>»›•·] ")


def is_statement(text: str, words: list[str], lexicon: Lexicon, *, quoted: bool) -> bool:
    """Whether a passage says something of the story.

    What is `quoted` may address its hearers as it likes, and may end in a question if it has stated something first.
    """
    if not MIN_WORDS <= len(words) <= MAX_WORDS or is_noise(text, words, lexicon):
        return False
    if not quoted and _is_page_furniture(text, words, lexicon):
        return False
    body = (_TRAILING_NOTE.sub("", text) if text.endswith(("]", ")")) else text).rstrip(_WRAPPING)
    if _QUOTED_QUESTION.fullmatch(text):
        return False
    if body.endswith(_ASKS_OR_TRAILS_OFF):
        return quoted and not body.endswith((":", "：")) and _holds_a_statement(text)
    grammatical = not lexicon.function_words.isdisjoint(words)
    if body.endswith(_STOPS) or (quoted and body != text):
        if not lexicon.covered:
            return not (text[0].islower() and text.isascii() and text.islower())
        terse = len(words) <= MAX_WORDS_WITHOUT_GRAMMAR
        return grammatical or (terse and (lexicon.has_verb(words) or bool(DIGIT.search(text))))
    if _NO_FULL_STOPS.search(text):
        return len(words) >= 2 * MIN_UNPUNCTUATED_WORDS
    if not MIN_UNPUNCTUATED_WORDS <= len(words) <= MAX_UNPUNCTUATED_WORDS or text[0].islower() or text.istitle():
        return False
    if _EMAIL.search(text):  # a byline
        return False
    if not lexicon.covered:
        return sum(word.islower() for word in text.split()) >= MIN_LOWER_CASE_SHARE * len(words)
    return grammatical and lexicon.has_verb(words[-2:] if lexicon.verb_last else words)


def _holds_a_statement(quotation: str) -> bool:
    sentences = (quotation[start:end].rstrip(_WRAPPING) for start, end in sentence_spans(quotation, Language(None)))
    return any(
        each.endswith(_STOPS) and not each.endswith(_ASKS_OR_TRAILS_OFF) and len(folded_words(each)) >= MIN_WORDS
        for each in sentences
    )


def is_noise(text: str, words: list[str], lexicon: Lexicon) -> bool:
    distinct = set(words)
    return (
        len(distinct) < max(MIN_WORDS, MIN_DISTINCT_WORD_SHARE * min(len(words), MAX_UNPUNCTUATED_WORDS))
        or len(distinct & lexicon.placeholder) >= MAX_PLACEHOLDER_SHARE * len(distinct)
        or (len(distinct) < MIN_DISTINCT_CHARS and len(set(text)) < MIN_DISTINCT_CHARS)
        or not _LETTERS.search(_LINK.sub("", text) if "/" in text else text)
        or (not words[0].strip(words[0][0]) and all(len(set(word)) == 1 for word in distinct))
    )


def _is_page_furniture(text: str, words: list[str], lexicon: Lexicon) -> bool:
    if lexicon.boilerplate.starts(words) or _NAVIGATION.search(text) or lexicon.marks.search(text.lower()):
        return True
    length = lexicon.calls.length_at(words)
    if length != 1:
        return length > 1
    # One word may as well open a sentence of the story: "Credit Suisse lost...", "Copyright law was changed...".
    rest = text.lstrip("([")[len(words[0]) :].lstrip()
    addresses_reader = not (lexicon.personal.isdisjoint(words) and lexicon.collective.isdisjoint(words))
    told = lexicon.has_verb(words[1:]) or not lexicon.cue_words.isdisjoint(words)
    return rest.startswith((":", "|")) or addresses_reader or not told
