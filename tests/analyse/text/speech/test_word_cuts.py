from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.analyse.text.tokens import WORD, fold_case, folded_words


@settings(derandomize=True, max_examples=300)
@given(st.text("aB1_'’-–—“” .\n\0é"))
def test_plain_text_is_cut_like_any_other(text):
    assert folded_words(text) == WORD.findall(fold_case(text))
