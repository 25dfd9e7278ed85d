from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.analyse.text.speech.words import WORD, fold, words_of


@settings(derandomize=True, max_examples=300)
@given(st.text("aB1_'’-–—“” .\n\0é"))
def test_plain_text_is_cut_like_any_other(text):
    assert words_of(text) == WORD.findall(fold(text))
