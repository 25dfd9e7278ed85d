import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parcferme.analyse.text.vectors.static import OPENING_CHARS, text_vector
from training.openings import opening_of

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


@given(st.text(st.characters(codec="utf-8")))
def test_any_text_gives_a_unit_or_zero_vector(text):
    assert round(float(np.linalg.norm(text_vector(text))), 3) in (0, 1)


@pytest.mark.parametrize("line", ["The council met, and 3 members left.\n\n", "मंत्री ने इस्तीफ़ा दिया। ", "government "])
def test_only_the_opening_of_a_long_text_is_read(line):
    assert np.array_equal(opening_of(line * 3000).ids, opening_of((line * 3000)[:OPENING_CHARS]).ids)
    assert len(opening_of(line * 3000).ids) > len(opening_of((line * 3000)[: OPENING_CHARS - 2 * len(line)]).ids)
