import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.analyse.text.names.features import Index, piece_hashes, pieces_of

HASHES = st.integers(0, 20) | st.integers(0, 2**32 - 1) | st.just(2**32 - 1)


@settings(derandomize=True)
@given(st.sets(HASHES), st.lists(HASHES))
def test_an_index_finds_each_known_hash_and_no_other(known, others):
    known = sorted(known)
    keys = known + others
    rows = Index(np.array(known, np.uint32)).rows_of(np.array(keys, np.uint32))
    assert rows.tolist() == [known.index(key) if key in known else len(known) for key in keys]


def test_a_words_pieces_are_its_longest_known_start_and_end():
    known = sorted(["Um", "Umwelt", "umwelt", "amt", "bundesamt"], key=lambda word: piece_hashes([word])[0])
    rows, _ = pieces_of(["Umweltbundesamt", "UMWELT", "x"], Index(piece_hashes(known)))
    found = [[[*known, None][row] for row in word] for word in rows]
    assert found == [["Umwelt", "umwelt", "bundesamt"], ["Umwelt", "umwelt", None], [None, None, None]]
