import numpy as np

from parcferme.analyse.text.vectors.static import token_ids
from training.openings import opening_of


def test_each_sentence_gets_its_own_tokens_and_none_of_the_titles():
    sentences = ["The council met on Monday.", "It closed the bridge."]
    opening = opening_of(" ".join(sentences), "Bridge closed", "en")
    assert opening.by_sentence(np.ones(len(opening.ids))).tolist() == [len(token_ids(each)) for each in sentences]
    assert opening.best_sentences(np.array([-1.0, 2.0])) == ((27, 48),)
