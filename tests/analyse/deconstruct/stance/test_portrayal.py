import tomllib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.analyse.deconstruct.stance.portrayal import LABELS, Target, can_portray, portrayals
from parcferme.analyse.text.language import Language, codes_with
from parcferme.analyse.text.vectors.encoder import encoder_for
from parcferme.analyse.text.vectors.location import fetch_models
from parcferme.settings.schema import Settings

ENGLISH = Language("en")
SENTENCES = tomllib.loads((Path(__file__).parent / "portrayals.toml").read_text("utf-8"))


@pytest.fixture(scope="module", params=["default", "models"])
def encoder(request):
    if request.param == "models":
        fetch_models(Settings(tier="models"))
    return encoder_for(Settings(tier=request.param))


def aimed(sentence, name="Reed"):
    start = sentence.index("*")
    return Target(sentence.replace("*", name), (start, start + len(name)))


@pytest.mark.parametrize("language", codes_with("stance"))
def test_plain_portrayals_are_read_in_every_covered_language(language, encoder):
    targets = [aimed(line, "शर्मा" if language == "hi" else "Reed") for line in SENTENCES[language].splitlines()]
    found = portrayals(targets, Language(language), encoder).argmax(axis=1)
    truths = np.repeat(range(len(LABELS)), 4)
    assert (found == truths).sum() >= 10
    if encoder or language == "en":
        assert abs(found - truths).max() < 2, "praise was taken for blame, or the reverse"


def test_a_language_without_a_word_table_is_not_portrayed_by_the_default_tier():
    assert [can_portray(Language(code), None) for code in ("hi", "mr")] == [True, False]


def test_two_people_in_one_sentence_are_told_apart(encoder):
    text = "Reed is an honest and brave leader, while the other candidate, Stone, lied and stole from the poor."
    stone = text.index("Stone")
    probabilities = portrayals([Target(text, (0, 4)), Target(text, (stone, stone + 5))], ENGLISH, encoder)
    assert [LABELS[row.argmax()] for row in probabilities] == ["positive", "negative"]


def test_who_the_target_is_does_not_sway_the_default_tier():
    first, second = portrayals([aimed("* signed the bill.", name) for name in ("Donald Trump", "Hope Love")], ENGLISH)
    assert first == pytest.approx(second, abs=1e-5)


@pytest.mark.parametrize("span", [(3, 3), (-1, 2), (5, 99), (4, 5)])
def test_a_span_that_holds_no_target_is_refused(span):
    with pytest.raises(ValueError, match="holds no target"):
        portrayals([Target("Reed spoke.", span)], ENGLISH)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.text(max_size=40), st.text(max_size=40)), min_size=1, max_size=4))
def test_an_answer_is_a_distribution_that_its_neighbours_do_not_change(encoder, sides):
    targets = [Target(f"{before}Reed{after}", (len(before), len(before) + 4)) for before, after in sides]
    together = portrayals(targets, ENGLISH, encoder)
    assert together.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert together == pytest.approx(
        np.vstack([portrayals([target], ENGLISH, encoder) for target in targets]), abs=1e-4
    )
