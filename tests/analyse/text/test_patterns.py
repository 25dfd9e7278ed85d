"""The quick ways of finding words and phrases find what the plain ways do."""

import re
from random import Random

from parcferme.analyse.parse.vocabulary import any_of
from parcferme.analyse.text.tokens import WORD, fold_case, folded_words


def test_folded_words_are_the_matches_of_the_word_pattern():
    random = Random(0)
    for _ in range(3000):
        text = "".join(random.choices("aÉ9_कि -'’\xad.\n\xa0“", k=random.randrange(12)))
        assert folded_words(text) == WORD.findall(fold_case(text))


def test_a_hyphen_before_an_unspaced_script_is_no_part_of_a_word():
    assert folded_words("AI-技術の話") == ["ai", "技術", "の話"]


def test_any_of_matches_the_longest_phrase():
    random = Random(0)
    for _ in range(300):
        phrases = ["".join(random.choices("ab.(", k=random.randint(1, 3))) for _ in range(random.randint(1, 6))]
        text = "".join(random.choices("ab.(", k=4))
        found = re.match(any_of(phrases), text)
        assert (found and found[0]) == max(filter(text.startswith, phrases), key=len, default=None)
