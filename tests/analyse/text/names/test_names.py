from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.analyse.assess.entities import find_entities
from parcferme.analyse.pipeline import doc_of
from parcferme.analyse.text import names
from parcferme.analyse.text.language import Language, codes_with
from parcferme.analyse.text.names.rules import name_rules
from parcferme.analyse.text.names.tagger import tagger
from parcferme.analyse.text.tokens import tokenise
from tests.support.labelled import HINDI_RACE, RACE, article


def kinds(text, language="en"):
    return {entity.name: entity.kind for entity in find_entities(doc_of(article(text, language=language))).value}


@pytest.mark.parametrize(
    ("language", "text", "person", "organisation", "place"),
    [
        ("en", "Helen Marsh, who left Siemens in May, now lives in Ottawa.", "Helen Marsh", "Siemens", "Ottawa"),
        ("de", "Die Ärztin Petra Lindner hat die SPD in Kassel verlassen.", "Petra Lindner", "SPD", "Kassel"),
        ("fr", "Claire Fournier a quitté la SNCF pour vivre à Nantes.", "Claire Fournier", "SNCF", "Nantes"),
        ("es", "La diputada Lucía Romero dejó el PSOE y vive en Bilbao.", "Lucía Romero", "PSOE", "Bilbao"),
        ("it", "Ieri Paolo Ricci ha lasciato la Juventus e vive a Bologna.", "Paolo Ricci", "Juventus", "Bologna"),
        ("pt", "Ontem, Joana Pereira deixou a Unesco e vive em Recife.", "Joana Pereira", "Unesco", "Recife"),
        (
            "id",
            "Budi Santoso meninggalkan Pertamina dan kini tinggal di Surabaya.",
            "Budi Santoso",
            "Pertamina",
            "Surabaya",
        ),
        ("tr", "Dün Ayşe Demir, Galatasaray'dan ayrıldı ve İzmir'e taşındı.", "Ayşe Demir", "Galatasaray", "İzmir"),
        ("ru", "Вчера Анна Петрова покинула «Газпром» и уехала в Берлин.", "Анна Петрова", "Газпром", "Берлин"),
        (
            "ur",
            "وزیر اعظم نریندر مودی نے لاہور میں کہا کہ وہ اقوام متحدہ کو خط لکھیں گے۔",
            "نریندر مودی",
            "اقوام متحدہ",
            "لاہور",
        ),
        ("ur", "عمران احمد نے لاہور میں کہا کہ وہ اقوام متحدہ کو خط لکھیں گے۔", "عمران احمد", "اقوام متحدہ", "لاہور"),
        ("ne", "सीता शर्माले पोखरामा एमालेको बैठक बोलाएकी छन्।", "सीता शर्मा", "एमाले", "पोखरा"),
        ("hi", "कविता सक्सेना ने कल जबलपुर में कहा कि वह भाजपा छोड़ रही हैं।", "कविता सक्सेना", "भाजपा", "जबलपुर"),
    ],
)
def test_each_language_tells_people_organisations_and_places(language, text, person, organisation, place):
    assert kinds(text, language) == {person: "person", organisation: "organisation", place: "place"}


def test_each_entity_is_rated_and_the_list_has_their_mean_confidence():
    text = (
        "Helen Marsh resigned as head of the harbour board on Monday. Marsh had led it for ten years. "
        "Staff praised Marsh for her work. A friend from Ottawa sent flowers."
    )
    field = find_entities(doc_of(article(text)))
    marsh, ottawa = field.value
    assert (marsh.name, ottawa.name) == ("Helen Marsh", "Ottawa")
    assert marsh.salience > 0.5 > ottawa.salience
    assert marsh.confidence > 0.85
    assert field.confidence == pytest.approx((marsh.confidence + ottawa.confidence) / 2, abs=0.001)


def test_an_essays_capitalised_terms_are_no_names():
    text = "We speak of Freedom and of Duty, as Helen Marsh did. But freedom is not duty, and Duty is never Freedom."
    assert kinds(text) == {"Helen Marsh": "person"}


def test_a_common_hindi_noun_is_no_name():
    text = "जबलपुर के पास वन में आग लग गई। वन में कई पेड़ जल गए और वन के जानवर भाग गए।"
    assert kinds(text, "hi") == {"जबलपुर": "place"}


def test_a_persons_name_is_whole_and_ends_before_their_home():
    text = "The mayor met Park Ji-won on Monday. She also met Senator Alan Briggs of Vermont."
    assert kinds(text) == {"Park Ji-won": "person", "Alan Briggs": "person", "Vermont": "place"}


def test_an_unknown_company_is_known_by_its_last_word():
    text = "Brask Motors will buy Pell Industries for cash. The deal secures the cells for Brask's racing cars."
    assert kinds(text) == {"Brask Motors": "organisation", "Pell Industries": "organisation"}


def test_an_ordinary_word_before_such_a_word_makes_no_company():
    text = "Why Healthy Foods Cost More\n\nSoup is cheap in Ottawa, and it is easy to make at home in the winter."
    assert kinds(text) == {"Ottawa": "place"}


def test_a_nationality_is_no_entity():
    assert kinds("Two Pakistani sailors and a Thai cook were rescued near Oman on Monday.") == {"Oman": "place"}


def test_a_race_is_an_event_and_not_its_place():
    assert kinds("Rain stopped the Monaco Grand Prix twice.") == {"Monaco Grand Prix": "event"}
    assert kinds(HINDI_RACE, "hi")["इटैलियन ग्रां प्री"] == "event"


def test_a_surname_that_is_also_a_town_follows_its_bearer():
    text = "The judge, Laura Preston, read the verdict. Nobody in the room looked at Preston."
    assert kinds(text) == {"Laura Preston": "person"}


def test_an_abbreviation_keeps_its_last_dot():
    assert kinds("Prices rose in the U.S. last year.") == {"U.S.": "place"}


def test_hindi_reads_the_same_with_spaces_around_punctuation():
    spaced = HINDI_RACE.replace("।", " .").replace(",", " ,")
    assert kinds(spaced, "hi") == kinds(HINDI_RACE, "hi")


@pytest.mark.parametrize(
    ("text", "language", "reason"),
    [
        ("Rais William Ruto alifika Nairobi jana.", "sw", "language_not_covered"),
        ("Rahul ne kaha ki woh Delhi jayenge.", "hi", "language_not_covered"),
        (RACE.upper(), "en", "no_clear_signal"),
        (RACE, None, "depends_on_indeterminate"),
    ],
)
def test_a_text_that_cannot_be_read_says_why(text, language, reason):
    assert find_entities(doc_of(article(text, language=language))).reason == reason


def test_a_long_text_has_no_seams():
    paragraph = RACE + "\n\n"
    size = len(tokenise(paragraph))
    probabilities = tagger("latin").read(tokenise(paragraph * 150), Language("en")).probabilities.reshape(150, size, -1)
    assert np.allclose(probabilities[1:-1], probabilities[1], atol=1e-4)


def test_every_tagger_has_its_licence():
    for script in {name_rules(Language(code)).tagger for code in codes_with("entities")}:
        with np.load(Path(names.__file__).parents[2] / "weights" / f"{script}.npz") as arrays:
            assert "CC BY-SA 4.0" in str(arrays["licence"])


PIECES = [*RACE.split(), *HINDI_RACE.split(), "U.S.", "al-", "\n\n", "\u200d", "\u0301", "İ", "ß", "O'", "&", "_"]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(st.characters(exclude_categories=["C"]))),
    st.sampled_from(codes_with("entities")),
)
@settings(derandomize=True, deadline=None, max_examples=200)
def test_mentions_are_in_order_and_never_overlap(pieces, language):
    text = " ".join([*pieces[:15], "Ann राम"])
    mentions = doc_of(article(text, language=language)).names
    if isinstance(mentions, tuple):
        edges = [0, *(edge for mention in mentions for edge in mention[:2]), len(text)]
        assert edges == sorted(edges)
        assert all("\n" not in text[start:end] for start, end, _ in mentions)


def test_a_hindi_role_is_no_name_and_a_name_of_three_words_is_whole():
    text = "पुलिस उपायुक्त राजेश कुमार सिंह ने बताया कि डॉ. मीनाक्षी त्रिवेदी घायलों का इलाज कर रही हैं।"
    assert kinds(text, "hi") == {"राजेश कुमार सिंह": "person", "मीनाक्षी त्रिवेदी": "person"}


def test_skipping_words_far_from_any_name_changes_no_probability(monkeypatch):
    words = tokenise(f"{RACE} and then it rained on and on for the rest of the day until Ana Ruiz left al-Hasa.")
    skipping = tagger("latin").read(words, Language("en")).probabilities
    monkeypatch.setitem(tagger.__globals__, "_may_be_names", lambda *_: np.ones(len(words), bool))
    every_word = tagger("latin").read(words, Language("en")).probabilities
    read = skipping[:, 0] < 1
    assert 0 < read.mean() < 0.7
    assert np.allclose(skipping[read], every_word[read], atol=0.02)
    assert (every_word[~read, 0] > 0.6).all()


def test_an_unfamiliar_name_of_two_words_is_whole():
    assert list(kinds("The championship moves to Kestrel Ridge next month.")) == ["Kestrel Ridge"]


def test_a_nepali_postposition_is_no_part_of_a_name():
    assert kinds("आज पोखरामा ठूलो पानी पर्‍यो।", "ne") == {"पोखरा": "place"}
    assert kinds("आज पोखराबाट बस आएन।", "ne") == {"पोखरा": "place"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They met in Alexandria Ocasio-Cortez's office.", {"Alexandria Ocasio-Cortez": "person"}),
        ("Kestrel LLC said it was sold. The LLC said it was done.", {"Kestrel LLC": "organisation"}),
        ("It is owned by Acme, L.L.C., and by nobody else.", {"Acme, L.L.C.": "organisation"}),
        ("“No,” the LLC said.", {}),
        ("“No,” the Department of said.", {}),
    ],
)
def test_a_name_is_whole_and_a_fragment_is_no_name(text, expected):
    assert {entity.name: entity.kind for entity in doc_of(article(text)).entities} == expected
