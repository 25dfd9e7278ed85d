import numpy as np
import pytest

from parcferme.analyse.text.vectors.pieces import Pieces
from parcferme.analyse.text.vectors.static import table
from parcferme.analyse.weights.manifest import FOLDER


@pytest.mark.parametrize(
    ("text", "needs_whole"),
    [
        ("", False),
        ("“We won €3.5m,” said Pérez… Đội tuyển Việt Nam", False),
        ("A dose of 5 µg", True),  # The sign is folded to a Greek letter.
        ("Mayor Кличко spoke", True),
        ("बंदरगाह की दीवार", True),
    ],
)
def test_the_latin_vocabulary_cuts_as_the_whole_one_does(text, needs_whole):
    whole = table().pieces.whole
    ids = whole.encode(text)
    expected = {Pieces.ids: ids, Pieces.log_probability: sum(map(whole.get_score, ids))}
    for method, value in expected.items():
        with np.load(FOLDER / "tokens.npz") as arrays:
            pieces = Pieces(arrays)
        assert method(pieces, text) == value
        assert ("whole" in vars(pieces)) == needs_whole
