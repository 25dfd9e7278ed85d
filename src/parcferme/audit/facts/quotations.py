"""Whether a source holds a quotation's words."""

import re
from functools import cached_property

from parcferme.analyse.text.tokens import Tokens, tokenise

_ENDING = re.compile(r"(?<=\w{4})(?:e?s|ed|ing)$")
_CUT = re.compile(r"\[[^\[\]]*\]|…|[.,;:!?।—–。，](?!\d)")
_CONTRACTIONS = {
    "is": "s",
    "has": "s",
    "are": "re",
    "am": "m",
    "have": "ve",
    "will": "ll",
    "would": "d",
    "had": "d",
    "not": "nt",
    "cannot": "cant",
}


class HeldWords:
    def __init__(self, tokens: Tokens) -> None:
        self._tokens = tokens

    def holds(self, quotation: str) -> bool:
        """Each clause is sought alone, since a quotation may be cut, or joined across "she said"."""
        for clause in _CUT.split(quotation):
            words = tokenise(clause).folded
            # The sheet's own sentence may change the ending of the last word.
            words[-1:] = [_ENDING.sub("", word) for word in words[-1:]]
            if _joined(words) not in self._text:
                return False
        return True

    @cached_property
    def _text(self) -> str:
        return _joined(self._tokens.folded)


def _joined(words: list[str]) -> str:
    """Without spaces, and with "we are" and "we're" spelt alike."""
    text = " ".join(_CONTRACTIONS.get(word, word) for word in words)
    return text.replace("won t", "ll nt").replace("can nt", "cant").replace(" ", "")
