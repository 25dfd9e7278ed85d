"""Cuts text into the token table's pieces."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from parcferme.analyse.weights.files import Arrays

if TYPE_CHECKING:
    from sentencepiece import SentencePieceProcessor

NOT_LATIN = re.compile(r"[^\x00-\u036f\u1e00-\u1eff\u2000-\u2bff\ufe0f\U0001f000-\U0001faff]")
"""Any character but Latin letters, punctuation, symbols and emoji."""
_UNKNOWN = 0


class Pieces:
    """The pieces in Latin letters load in a third of the time of all, and cut any text that they cover the same way."""

    def __init__(self, arrays: Arrays) -> None:
        self._model, self._latin_model = arrays["vocabulary"].tobytes(), arrays["latin_vocabulary"].tobytes()
        self._latin_ids: list[int] = arrays["latin_ids"].tolist()

    @cached_property
    def whole(self) -> "SentencePieceProcessor":
        return _loaded(self._model)

    @cached_property
    def _latin(self) -> "SentencePieceProcessor":
        return _loaded(self._latin_model)

    def ids(self, text: str) -> list[int]:
        if (own := self._in_latin(text)) is not None:
            return list(map(self._latin_ids.__getitem__, own))
        ids: list[int] = self.whole.encode(text)
        return ids

    def log_probability(self, word: str) -> float:
        if (own := self._in_latin(word)) is not None:
            return float(sum(map(self._latin.get_score, own)))
        return float(sum(map(self.whole.get_score, self.whole.encode(word))))

    def _in_latin(self, text: str) -> list[int] | None:
        """Numbered as in the Latin vocabulary."""
        own: list[int] | None = self._latin.encode(text) if self._may_be_latin(text) else None
        return None if own is None or _UNKNOWN in own else own

    def _may_be_latin(self, text: str) -> bool:
        """Once the whole vocabulary is loaded, it serves for every text."""
        return "whole" not in vars(self) and (text.isascii() or not NOT_LATIN.search(text))


def _loaded(model: bytes) -> "SentencePieceProcessor":
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(model_proto=model)
