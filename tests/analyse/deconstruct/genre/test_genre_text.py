import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.analyse.deconstruct.genre.cues import interview_questions
from parcferme.analyse.deconstruct.genre.decide import find_genre
from parcferme.analyse.deconstruct.genre.declared import types_in_headline
from parcferme.analyse.deconstruct.genre.register import GROUPS, word_groups
from parcferme.analyse.pipeline import doc_of
from parcferme.analyse.text.language import Language, codes_with, read_lists
from parcferme.analyse.weights.manifest import FOLDER
from tests.support.labelled import RACE, article, opening_of

COLUMN = """Why do we still put up with this? The government says that the railways cannot be saved, but that is simply
not true. I believe that our politicians have lost their nerve, and nobody should pretend otherwise. A democracy that
cannot run its trains will not keep the trust of its citizens. We must demand better, because the alternative is surely
worse, and we ought to say so at the next election."""
TEXTS = [
    ("en", "opinion", "persuade", COLUMN),
    (
        "hi",
        "report",
        "inform",
        """लखनऊ में सोमवार रात एक गोदाम में आग लग गई। अधिकारियों ने बताया कि दमकल की छह गाड़ियां मौके पर भेजी गईं।
        पुलिस के मुताबिक दो मजदूर घायल हुए हैं। मुख्यमंत्री ने जांच के आदेश दिए और मुआवजे की घोषणा की।""",
    ),
    (
        "hi",
        "opinion",
        "persuade",
        """शिक्षा को बाजार के भरोसे छोड़ देना गलत है। आखिर गरीब का बच्चा ही इसकी कीमत क्यों चुकाए? सच यह है कि हमारी राजनीति
        को स्कूलों की चिंता नहीं है। लेकिन समाज भी निर्दोष नहीं है। हमें सरकारों से जवाब मांगना चाहिए, क्योंकि न्याय यही है।""",
    ),
    (
        "hi",
        "how-to",
        "instruct",
        """एक बर्तन में दो कप पानी उबालें। अब इसमें अदरक और चाय पत्ती डालें। दो मिनट बाद दूध और चीनी मिलाएं।
        आंच धीमी रखें और उबाल आने दें। अगर कड़क चाय चाहें तो थोड़ी देर और पकाएं। फिर छान लें और तुरंत परोसें।""",
    ),
    (
        "de",
        "promotion",
        "promote",
        """Entdecken Sie unsere hochwertigen Gartenmöbel! Wir bieten Ihnen eine große Auswahl, individuelle Beratung und
        kostenlose Lieferung. Unser Team freut sich auf Ihren Besuch. Bestellen Sie noch heute zum günstigen Preis.""",
    ),
    (
        "it",
        "report",
        "inform",
        """Due uomini sono stati arrestati martedì a Torino dopo una rapina in banca. Lo ha riferito la polizia.
        Secondo la procura, i sospettati erano fuggiti con 40.000 euro. Il sindaco ha ringraziato gli agenti.""",
    ),
]
INTERVIEW = """How did you start rowing?

I was twelve, and my sister took me along. I hated it at first.

What do you remember of the final?

Very little. I think I shut my eyes for the last ten strokes.

Did you ever want to stop?

Yes, I nearly gave up last winter. My coach talked me round.

What will you do now?

I want to sleep for a week, and then I will see my family."""


def labels(text, **page):
    parsed = article("\n\n".join(" ".join(part.split()) for part in text.split("\n\n")), **page)
    return find_genre(parsed, opening_of(parsed))


@pytest.mark.parametrize(("language", "kind", "purpose", "text"), TEXTS, ids=[f"{row[0]}-{row[1]}" for row in TEXTS])
def test_the_text_shows_type_and_purpose(language, kind, purpose, text):
    found = labels(text, language=language)
    assert [(field.value, field.origin) for field in found] == [(kind, "model:genre"), (purpose, "model:genre")]


def test_the_evidence_is_the_sentences_that_argue():
    filler = "The line runs from the coast to the hills. It has nine stations. "
    kind, _ = labels(filler + COLUMN)
    assert kind.value == "opinion"
    assert min(start for start, _ in kind.evidence) >= len(filler)


def test_a_life_told_in_the_past_tense_is_no_report():
    life = (
        "Clara Voss (1871 – 1948) was a German botanist and explorer. The daughter of a pastor, she studied in Zurich "
        "and travelled to Peru in 1902, where she collected some 4,000 plants. She was appointed curator in 1911 and "
        "retired in 1936. A genus of orchids is named after her."
    )
    assert labels(life)[0].value == "reference"


def test_a_speakers_opinions_do_not_make_a_column():
    assert labels(f"{RACE}\n\n“{COLUMN}” he said.\n\n“{COLUMN}”")[0].value == "report"


def test_an_interview_rests_on_its_questions():
    kind, purpose = labels(INTERVIEW)
    assert (kind.value, purpose.value) == ("interview", "inform")
    assert [INTERVIEW[end - 1] for _, end in kind.evidence] == ["?"] * 4


def test_a_teaser_is_indeterminate_or_unsure():
    assert {field.reason for field in labels("Police arrested a man on Monday.")} == {"too_little_text"}
    assert all(field.confidence <= 0.5 for field in labels(RACE[:200]))


def test_a_declaration_is_surer_when_the_text_agrees():
    agreed, doubted = (labels(text, sections=["Opinion"])[0] for text in (COLUMN, RACE))
    assert (agreed.value, doubted.value, doubted.origin) == ("opinion", "opinion", "meta")
    assert doubted.confidence < 0.85 < agreed.confidence


def test_every_language_has_every_group_and_its_own_weights():
    assert all(set(read_lists(code, "register")) - {"other"} == set(GROUPS) for code in codes_with("register"))
    with np.load(FOLDER / "genre.npz") as weights:
        assert set(weights["heads"]) == {*codes_with("register"), "unlisted"}


def test_the_shared_speech_verbs_count_as_reporting():
    assert word_groups(["Conceded", "police"], Language("en")) == [GROUPS.index("said")] * 2


def test_a_whole_word_wins_over_an_ending():
    assert word_groups(["Ajoutez", "assez", "chez"], Language("fr")) == [
        GROUPS.index("do"),
        GROUPS.index("judge"),
        len(GROUPS),
    ]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.sampled_from([*COLUMN.split(), "“", "”", "?", "।", "İ", "東京", "\n\n", "1999"]), max_size=150))
def test_evidence_is_always_whole_sentences(words):
    parsed = article("Start " + " ".join(words) + " end.")
    opening = opening_of(parsed)
    for field in find_genre(parsed, opening):
        if field.value:
            assert field.evidence
            assert set(field.evidence) <= {(sentence.start, sentence.end) for sentence in opening.doc.sentences}


def test_answers_under_a_name_make_an_interview_without_the_first_person():
    turns = [
        "Will prices keep rising? Ana Ruiz: Not for long, because wages are not following them.",
        "What should the bank do? Ana Ruiz: It should wait, since a rise now would surely do harm.",
        "Is a recession likely? Ana Ruiz: No, but growth will be slow for a year or two.",
    ]
    parsed = article(" ".join(turns))
    questions = interview_questions(doc_of(parsed))
    assert [parsed.text[start:end] for start, end in questions] == [turn.partition(" Ana")[0] for turn in turns]


@pytest.mark.parametrize("title", ["Stewards order a review of the race", "Winner gives first interview"])
def test_a_types_name_in_a_news_headline_does_not_decide(title):
    assert types_in_headline(article(RACE, title=title))
    assert labels(RACE, title=title)[0].value == "report"
