import numpy as np
import pytest

from parcferme.analyse.deconstruct.domain.model import head
from parcferme.analyse.text.vectors.static import table, token_ids
from parcferme.analyse.text.vectors.votes import Votes, vote_weights


def test_repeats_count_as_the_root_of_their_number():
    weights = vote_weights(np.array([7, 7, 5, 7, 7]))
    assert weights[[0, 1, 3, 4]].sum() == pytest.approx(2 * weights[2])


def test_a_labels_score_is_the_sum_of_its_weighted_votes():
    votes = Votes(np.array([[0, 0], [127, -128], [127, 4]], dtype=np.int8), 0.5)
    ids, weights = np.array([1, 2]), np.array([1, 2], dtype=np.float32)
    assert votes.total(ids, weights).tolist() == [190.5, -60]
    assert votes.for_label(ids, 1).tolist() == [-64, 2]


def test_no_text_and_unknown_letters_vote_for_nothing():
    assert len(head().votes.steps) == len(table())
    for ids in (token_ids(""), np.zeros(3, dtype=np.intp)):
        assert not head().votes.total(ids, vote_weights(ids)).any()


@pytest.mark.parametrize(("word", "desk"), [("hôpital", "health"), ("futbol", "sport"), ("terremoto", "disaster")])
def test_a_word_votes_for_its_desk_in_several_languages(word, desk):
    ids = token_ids(word)
    assert head().desks[head().votes.total(ids, vote_weights(ids)).argmax()] == desk
