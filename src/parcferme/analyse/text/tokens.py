"""The tokeniser, and the folded spelling in which words are compared.

A token is a run of letters and digits. A word is one token, or several joined by hyphens or apostrophes.
"""

import re
import unicodedata
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

# `\w` leaves out combining marks, and so would cut Indic, Thai and Arabic words at every vowel sign.
_MARKS = (
    r"\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0971-\u0dff\u0e31-\u0e4e\u0eb1-\u0ecd"
    r"\u102b-\u103e\u17b4-\u17d3"
)
_LETTERS = rf"a-zA-Z\w{_MARKS}\u200c\u200d"
"""`\\w` holds the ASCII letters too, but the engine finds them faster when they are named."""
LETTER = f"[{_LETTERS}]"
_RUN = f"{LETTER}{LETTER}*+"
"""With `++`, the engine would try a whole match at each character between words."""
WORD = re.compile(rf"{_RUN}(?:['’\xad-]{LETTER}++)*")
UNSPACED = re.compile(r"[\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]+")
"""Scripts that put no space between words."""

_TOKEN = re.compile(f"({_RUN})")
_BETWEEN_WORDS = re.compile(rf"[^ {_LETTERS}](?:(?<!{LETTER}['’\xad-])|(?!{LETTER}))")
_ACCENTS = re.compile(r"[\u0300-\u036f]")
_VARIANTS = (("’", "'"), ("\xa0", " "), ("\u093c", ""), ("\u0901", "\u0902"), ("\u200c", ""), ("\u200d", ""))
_NORMALISED_CHARS = 256
"""Text is normalised in pieces of this size, because the time to sort a run of combining marks is quadratic."""
_PIECE = re.compile(rf".{{1,{_NORMALISED_CHARS}}}[{_MARKS}]{{0,8}}", re.DOTALL)


@dataclass(frozen=True, slots=True, eq=False)
class Tokens:
    written: list[str]
    folded: list[str]
    gaps: list[str]
    """What stands before each token, and lastly what ends the text."""
    starts: list[int]
    ends: list[int]

    def __len__(self) -> int:
        return len(self.written)


def tokenise(text: str, token: re.Pattern[str] = _TOKEN) -> Tokens:
    """`token` has one group, which holds all of a token."""
    parts = token.split(text)
    offsets = list(accumulate(map(len, parts)))
    written = parts[1::2]
    folded = fold(" ".join(written)).split(" ") if written else []
    return Tokens(written, folded, parts[::2], offsets[:-1:2], offsets[1::2])


def fold_case(text: str) -> str:
    """Lower case, with one apostrophe, one space and one spelling of the Devanagari signs that writers vary.

    Accents stay, as grammar needs them: French "a" is a verb and "à" is not.
    """
    if text.isascii():
        return text.lower()
    return _without_variants(_normalised("NFC", text.lower()))


def fold(text: str) -> str:
    """Like `fold_case`, and without accents. Names, cues and the models' vocabularies are compared in this form."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", _without_variants(_normalised("NFD", text.casefold())))


def key_of(name: str) -> str:
    """One spelling for `Formula-1`, `formula_1` and `Formula 1`."""
    if name.isascii() and name.isalpha():
        return name.lower()
    return " ".join(_TOKEN.findall(fold(name).replace("_", " ")))


def folded_words(text: str) -> list[str]:
    """The words of a text, through `fold_case`. In a script without spaces, each pair of characters is a word."""
    text = fold_case(text)
    # The same as `WORD.findall`, but quicker: marks are far fewer than words.
    return _BETWEEN_WORDS.sub(" ", text if text.isascii() else UNSPACED.sub(_in_pairs, text)).split()


def _in_pairs(match: re.Match[str]) -> str:
    run = match[0]
    return f" {' '.join(run[index : index + 2] for index in range(0, len(run), 2))} "


def _without_variants(text: str) -> str:
    # Many times quicker than `str.translate`, which looks up every character.
    for variant, plain in _VARIANTS:
        if variant in text:
            text = text.replace(variant, plain)
    return text


def _normalised(form: Literal["NFC", "NFD"], text: str) -> str:
    if len(text) <= _NORMALISED_CHARS:
        return unicodedata.normalize(form, text)
    return "".join(unicodedata.normalize(form, piece) for piece in _PIECE.findall(text))
