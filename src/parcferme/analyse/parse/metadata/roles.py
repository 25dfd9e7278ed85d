"""Recognising people who are credited with something other than the writing, such as editing or photographs."""

from functools import cached_property

from parcferme.analyse.parse.metadata.lines import MAX_LINE_CHARS, Line
from parcferme.analyse.parse.metadata.names import grammar, has_role_word
from parcferme.analyse.parse.metadata.strings import key

REACH_CHARS = 100
"""How far before a name its role may stand, with other names between."""


class OtherRoles:
    """The names that appear only in such credits. A writer who also took the photographs is not among them."""

    def __init__(self, lines: list[Line]) -> None:
        short = (line for line in lines if len(line.text) <= MAX_LINE_CHARS)
        self._text = "\n\n".join(["\n".join([piece.text for piece in line.pieces]) for line in short])
        self._lower = self._text.lower()

    def __contains__(self, name: str) -> bool:
        if self.shows_plainly(name) or not has_role_word(self._text):
            return False
        credits, rest = self._keys
        return any(key(name) in credit for credit in credits) and key(name) not in rest

    def shows_plainly(self, name: str) -> bool:
        """Whether the lines show the name with no role beside it."""
        before, found, after = self._lower.partition(name.lower())
        return bool(found) and not has_role_word(f"{before[-REACH_CHARS:]}{found}{after[: REACH_CHARS // 2]}")

    @cached_property
    def _keys(self) -> tuple[list[str], str]:
        """Of each credit, and of the text outside them."""
        text = grammar().joint_credit.sub("| ", self._text)  # The bar ends any credit that comes before.
        return list(map(key, grammar().role_credit.findall(text))), key(grammar().role_credit.sub("", text))
