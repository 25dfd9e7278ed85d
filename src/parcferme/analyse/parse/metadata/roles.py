"""Recognising people who are credited with something other than the writing, such as editing or photographs."""

from parcferme.analyse.parse.metadata.lines import MAX_LINE_CHARS, Line
from parcferme.analyse.parse.metadata.names import grammar
from parcferme.analyse.parse.metadata.strings import key


class OtherRoles:
    """The names that appear only in such credits. A writer who also took the photographs is not among them."""

    def __init__(self, lines: list[Line]) -> None:
        short = (line for line in lines if len(line.text) <= MAX_LINE_CHARS)
        text = "\n\n".join("\n".join(piece.text for piece in line.pieces) for line in short)
        self._credits: list[str] = []
        self._rest = ""
        if grammar().role.search(text):
            text = grammar().joint_credit.sub("| ", text)  # The bar ends any credit that comes before.
            self._credits = [key(found[0]) for found in grammar().role_credit.finditer(text)]
            self._rest = key(grammar().role_credit.sub("", text)) if self._credits else ""

    def __contains__(self, name: str) -> bool:
        return any(key(name) in credit for credit in self._credits) and key(name) not in self._rest
