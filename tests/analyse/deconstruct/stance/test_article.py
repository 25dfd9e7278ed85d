import pytest

from parcferme.analyse.deconstruct.stance import find_stance
from parcferme.analyse.deconstruct.voice import voice_of
from parcferme.analyse.pipeline import doc_of
from parcferme.model.record import FoundType
from tests.support.labelled import HINDI_RACE, NOT_STATED, RACE, article

SCENE = (
    "The town lies on the river, and the bridge is the only way to the fields on the other side. "
    "It carries the road, the water main and the path to the school, as it has for a century."
)
BLAME = (
    "The plan by Ann Reed is reckless and dishonest. Reed has failed the town and lied about the cost. "
    "It is a disgrace that Reed still holds the office."
)
PRAISE = (
    "The answer from Tom Hale is sensible and courageous. Hale has done excellent work for the town. "
    "We are lucky that Hale is such an admirable leader."
)
CRIME = (
    "Police arrested Carl Stone on Monday over a fraud that ruined hundreds of families. Stone stole their savings, "
    "lied to the bank and fled the town. Stone was charged on Tuesday with theft and assault. "
    '"It was a cruel, shameful and appalling crime," the prosecutor said.'
)
DISASTER = (
    "A terrible flood killed 40 people in the valley on Sunday and destroyed the homes of many more. "
    "Rescue teams from the Red Cross failed to reach two of the villages. Officials said that the toll would rise, "
    "and that the road is to stay closed for a week."
)
WIN = f"{RACE}\n\nIt was a superb start, a brilliant stop and an excellent last lap from Verstappen."
HINDI_SCENE = "यह पुल नदी के पार खेतों तक जाने का अकेला रास्ता है और गांव के बच्चे इसी से होकर हर दिन अपने स्कूल जाते हैं।"
HINDI_BLAME = "राकेश शर्मा की योजना शर्मनाक और बेतुकी है। राकेश शर्मा का अहंकार ही इस नाकामी की जड़ है।"
HINDI_PRAISE = "राकेश शर्मा का यह फैसला सराहनीय और साहसिक है। राकेश शर्मा ने गांव के लिए बेहतरीन काम किया है।"


def stance_of(text, kind=None, language="en"):
    parsed = article(text, language=language)
    found = FoundType(state="OBSERVED", value=kind, origin="meta", confidence=0.85) if kind else NOT_STATED
    return find_stance(doc_of(parsed), found)


@pytest.mark.parametrize("kind", ["opinion", None])
@pytest.mark.parametrize(
    ("text", "language", "value", "targets"),
    [
        (f"{SCENE} {BLAME}", "en", "critical", {"Ann Reed"}),
        (f"{SCENE} {PRAISE}", "en", "supportive", {"Tom Hale"}),
        (f"{SCENE} {BLAME} {PRAISE}", "en", "mixed", {"Ann Reed", "Tom Hale"}),
        (f"{HINDI_SCENE} {HINDI_BLAME}", "hi", "critical", {"राकेश शर्मा"}),
        (f"{HINDI_SCENE} {HINDI_PRAISE}", "hi", "supportive", {"राकेश शर्मा"}),
    ],
    ids=["critical", "supportive", "mixed", "hi-critical", "hi-supportive"],
)
def test_a_writer_who_judges_takes_a_side(text, language, value, targets, kind):
    stance = stance_of(text, kind, language)
    assert (stance.value, set(stance.targets), stance.origin) == (value, targets, "model:side")
    assert stance.evidence
    assert all(text[start:end] not in SCENE + HINDI_SCENE for start, end in stance.evidence)


@pytest.mark.parametrize(
    ("text", "language"),
    [(CRIME, "en"), (DISASTER, "en"), (WIN, "en"), (HINDI_RACE, "hi")],
    ids=["crime", "disaster", "win", "hi"],
)
def test_bad_news_is_not_criticism_and_a_win_is_not_support(text, language):
    stance = stance_of(text, "report", language)
    assert (stance.value, stance.targets) == ("neutral", ())
    assert stance.evidence


@pytest.mark.parametrize("kind", ["report", None])
@pytest.mark.parametrize(
    "borrowed", [f"“{BLAME}”", "Hale said that the plan by Ann Reed was reckless, dishonest, absurd and a disgrace."]
)
def test_other_peoples_judgements_are_not_the_writers(borrowed, kind):
    assert stance_of(f"{RACE}\n\n{borrowed}", kind).value == "neutral"


def test_a_view_in_the_first_person_is_the_writers():
    view = "I think that the plan by Ann Reed is reckless. I believe Reed is dishonest. I would argue it is a disgrace."
    assert stance_of(f"{SCENE} {view}", "opinion").value == "critical"
    borrowed = view.replace("I think", "Hale thinks").replace("I believe", "He believes").replace("I would", "He would")
    assert not voice_of(doc_of(article(f"{SCENE} {borrowed}"))).judged


def test_a_denied_judgement_does_not_count():
    denied = "Ann Reed is not reckless. Reed was never dishonest. The plan by Reed is hardly absurd."
    assert not voice_of(doc_of(article(f"{SCENE} {denied}"))).judged


def test_a_side_is_less_sure_when_the_piece_only_tells_bad_news():
    assert stance_of(CRIME, "opinion").confidence < 0.7 < stance_of(f"{SCENE} {BLAME}", "opinion").confidence


COLUMNS = {
    "en": "Ann Reed has cut the buses again, and the poor will pay for it. Her plan will hurt the old, ruin the shops "
    "and leave the villages to die. Reed has broken every promise that she made. We should not accept this failure.",
    "de": "Anna Roth streicht wieder Busse, und die Armen zahlen dafür. Ihr Plan schadet den Alten, ruiniert die Läden "
    "und lässt die Dörfer sterben. Roth hat jedes Versprechen gebrochen, das sie uns gab. Wir dürfen dieses Versagen "
    "nicht hinnehmen, denn es wird nur schlimmer.",
    "fr": "Anne Roche supprime encore des bus, et ce sont les pauvres qui paient. Son plan nuit aux anciens, ruine les "
    "commerces et laisse mourir les villages. Roche a trahi ses promesses. Nous ne devons pas accepter cet échec.",
    "es": "Ana Rojas vuelve a recortar los autobuses, y lo pagarán los pobres. Su plan daña a los mayores, arruina las "
    "tiendas y deja morir a los pueblos. Rojas ha roto todas sus promesas. No debemos aceptar este fracaso más.",
    "it": "Anna Rossi taglia ancora gli autobus, e pagano i poveri. Il suo piano danneggia gli anziani, rovina i "
    "negozi e lascia morire i paesi. Rossi ha tradito ogni promessa. Non dobbiamo accettare questo fallimento.",
}


@pytest.mark.parametrize("language", COLUMNS)
def test_a_column_is_critical_without_any_listed_word(language):
    assert stance_of("\n\n".join([COLUMNS[language]] * 4), "opinion", language).value == "critical"


def test_a_promotion_is_supportive():
    offer = "Our new ferry takes you across in ten minutes. Enjoy free coffee and a fine view, and book today."
    assert stance_of(f"{SCENE} {offer}", "promotion").value == "supportive"


def test_the_name_of_an_outlet_does_not_sway_the_stance():
    first, second = (stance_of(f"{SCENE} {BLAME} Read {name}.", "opinion") for name in ("Fox News", "The Guardian"))
    assert (first.value, first.confidence) == (second.value, pytest.approx(second.confidence, abs=0.02))


def test_a_review_that_names_nobody_has_a_stance_without_targets():
    stance = stance_of(f"{SCENE} The walk over it is delightful. The view is superb.", "review")
    assert (stance.value, stance.targets, stance.origin) == ("supportive", (), "model:side")


@pytest.mark.parametrize(
    ("text", "kind", "language", "reason"),
    [
        (f"{SCENE} {SCENE}", None, "en", "no_clear_signal"),
        (BLAME, "opinion", "en", "too_little_text"),
        (f"{SCENE} {BLAME}", "interview", "en", "ambiguous"),
        ("Watu wengi walifika sokoni asubuhi kununua chakula. " * 20, "report", "sw", "language_not_covered"),
    ],
    ids=["no signs", "thin", "interview", "language"],
)
def test_what_cannot_be_told_has_a_reason(text, kind, language, reason):
    assert stance_of(text, kind, language).reason == reason


def test_a_very_long_piece_gives_the_same_answer_with_little_evidence():
    stance = stance_of("\n\n".join([f"{SCENE} {BLAME}"] * 200), "opinion")
    assert (stance.value, stance.targets, len(stance.evidence)) == ("critical", ("Ann Reed",), 5)
