import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parcferme.analyse.deconstruct.vectors.static import OPENING_CHARS, OPENING_TOKENS, Tokens, text_vector, tokens_of

TOPICS = ["Voters chose a new parliament.", "The doctor treated the patient.", "The team won the football match."]


@pytest.mark.parametrize(
    ("text", "topic"),
    [
        ("डॉक्टर ने मरीज का इलाज किया।", 1),
        ("Les électeurs ont élu un nouveau parlement.", 0),
        ("Die Mannschaft gewann das Fußballspiel.", 2),
        ("Врач лечил пациента.", 1),
        ("Takım futbol maçını kazandı.", 2),
        ("医生治疗了病人。", 1),
        ("দল ফুটবল ম্যাচ জিতেছে।", 2),
    ],
)
def test_a_translation_lies_nearest_its_original(text, topic):
    assert np.argmax([text_vector(text) @ text_vector(english) for english in TOPICS]) == topic


def test_letter_case_does_not_matter():
    assert np.array_equal(text_vector("MINISTER Resigns"), text_vector("minister resigns"))


def test_offsets_are_code_points():
    text = "😀 Prime\n\nमंत्री resigned"
    tokens = Tokens(text)
    part = tokens.within(text.index("मंत्री"), text.index(" resigned"))
    assert [text[start:end].strip() for start, end in tokens.spans[part]] == ["मंत्री"]
    assert np.allclose(tokens.mean(part), text_vector("मंत्री"))


@given(st.text(st.characters(codec="utf-8")))
def test_any_text_gives_ordered_spans_and_a_unit_or_zero_mean(text):
    tokens = Tokens(text)
    assert np.all(np.diff([0, *tokens.spans.ravel(), len(text)]) >= 0)
    assert round(float(np.linalg.norm(tokens.mean())), 3) in (0, 1)


@pytest.mark.parametrize("line", ["The council met, and 3 members left.\n\n", "मंत्री ने इस्तीफ़ा दिया। ", "government "])
def test_the_opening_has_the_first_tokens_of_the_whole_text(line):
    text = line * 3000
    opening, whole = tokens_of(text), Tokens(text)
    assert OPENING_TOKENS <= len(opening) < len(whole)
    assert opening.spans[-1, 1] >= OPENING_CHARS
    assert np.array_equal(opening.ids, whole.ids[: len(opening)])
    assert np.array_equal(opening.spans[:, 1], whole.spans[: len(opening), 1])
