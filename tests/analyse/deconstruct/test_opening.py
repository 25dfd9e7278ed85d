"""No label depends on the style of an article's quotation marks."""

import random
import re

import pytest

from parcferme.analyse.deconstruct.opening import without_marks
from tests.support.labelled import HINDI_RACE, NOW, RACE, article, assessed, sheet_of

STYLES = ["‘’", "''", '""', "«»", "»«", "„“"]
SENTENCES = {
    "en": [
        *re.split(r"(?<=\.)\s+", re.sub('"(.*?)"', r"“\1”", RACE)),
        "“I don't think that we must accept this reckless and absurd plan today,” Ann Reed said.",
        "The so-called “fair deal” is a disgrace, and Reed's answer was dishonest.",
        "The drivers' union met yesterday.",
        "She added: “You should buy our excellent tickets now. They're the best offer of this season.”",
        "Why should anyone believe that “nothing went wrong”?",
    ],
    "hi": [
        *re.split(r"(?<=।)\s+", re.sub('"(.*?)"', r"“\1”", HINDI_RACE)),
        "राकेश शर्मा ने कहा, “यह योजना शर्मनाक है और हमें आज ही इसे बदलना चाहिए।”",
        "सरकार की “नई नीति” बेतुकी है।",
    ],
}


def labels(text, title, language):
    parsed = article(text, title=title, language=language, published=NOW)
    sheet = sheet_of(parsed)
    return sheet.type, sheet.purpose, sheet.stance, sheet.domain, assessed(parsed).time_sensitivity


@pytest.mark.parametrize("language", SENTENCES)
@pytest.mark.parametrize("seed", range(8))
def test_other_marks_give_the_same_labels_confidences_and_evidence(language, seed):
    draw = random.Random(seed)
    text = "\n\n".join(" ".join(draw.sample(SENTENCES[language], 3)) for _ in range(draw.randint(2, 6)))
    title = "“Not good enough”: the verdict"
    expected = labels(text, title, language)
    for style in STYLES:
        swap = str.maketrans("“”", style)
        assert labels(text.translate(swap), title.translate(swap), language) == expected, style


def test_only_an_apostrophe_inside_a_word_is_kept():
    assert without_marks("‘It’s the «fans’» day’") == " It's the  fans   day "
