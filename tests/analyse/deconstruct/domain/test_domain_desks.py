import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.analyse.deconstruct.domain.model import head, score_domains
from parcferme.analyse.deconstruct.domain.words import word_counts
from parcferme.analyse.text.language import Language, codes_with, read_lists
from parcferme.analyse.text.tokens import tokenise
from training.openings import opening_of

# None of these is a training text. Each also speaks of another desk's people, as real reports do.
STORIES = [
    (
        "en",
        "conflict",
        "Drones hit power stations",
        "A wave of drones and missiles struck power plants overnight, leaving millions without electricity. The air "
        "force said it shot down forty. The president asked allies for more air defences.",
    ),
    (
        "en",
        "crime-justice",
        "Shopkeeper killed in raid",
        "A shopkeeper died in hospital after being attacked by two men who took cash from his store. Police have "
        "arrested a man of 24 on suspicion of murder. The local MP said customers were in shock.",
    ),
    (
        "en",
        "crime-justice",
        "Bookkeeper stole from employer",
        "A bookkeeper who stole £90,000 from a family firm has been sentenced to three years in prison. The judge "
        "said that she had lied to the jury.",
    ),
    (
        "en",
        "conflict",
        "Hospital hit as fighting spreads",
        "Air strikes hit a hospital and killed nine people as the army fought rebels for the port, doctors said. "
        "The president rejected a ceasefire and sent more troops to the front.",
    ),
    (
        "en",
        "conflict",
        "Gunmen storm base",
        "Militants attacked a military base at dawn and killed fourteen soldiers, the defence ministry said. The "
        "government blamed a jihadist group.",
    ),
    (
        "en",
        "disaster",
        "Cyclone leaves forty dead",
        "A cyclone has killed forty people and flooded towns along the coast. The prime minister promised money "
        "for survivors, and hospitals are treating hundreds of injured.",
    ),
    (
        "en",
        "disaster",
        "Tourist coach overturns",
        "Six people died when a coach overturned on a mountain road. Firefighters cut passengers from the "
        "wreckage, and the cause of the crash is not known.",
    ),
    (
        "en",
        "environment",
        "Rivers in decline",
        "Pollution from sewage and farms is harming wildlife in most rivers, scientists say. Conservation groups "
        "urged ministers to protect habitats.",
    ),
    (
        "en",
        "education",
        "Pupils get their grades",
        "Pupils collected their exam results on Thursday. Teachers said that top grades had fallen, and the "
        "minister praised schools.",
    ),
    (
        "fr",
        "crime-justice",
        "Un commerçant tué",
        "Un commerçant est mort à l'hôpital après une agression dans son magasin. La police a interpellé deux "
        "suspects et le parquet a ouvert une enquête pour meurtre.",
    ),
    (
        "fr",
        "conflict",
        "Une base attaquée",
        "Des djihadistes ont attaqué un camp militaire et tué vingt soldats, selon le gouvernement. L'armée a "
        "riposté par des frappes.",
    ),
    (
        "fr",
        "disaster",
        "Séisme meurtrier",
        "Un séisme a fait trois cents morts. Les secours fouillent les décombres, les hôpitaux sont débordés et le"
        " président s'est rendu sur place.",
    ),
    (
        "hi",
        "crime-justice",
        "दुकान में लूट",
        "बदमाशों ने सर्राफा कारोबारी को गोली मारकर गहने लूट लिए। घायल का अस्पताल में इलाज चल रहा है। पुलिस ने दो "
        "आरोपियों को गिरफ्तार किया है।",
    ),
    (
        "hi",
        "conflict",
        "शहर पर मिसाइल हमला",
        "सेना ने रात में शहर पर मिसाइलें दागीं, जिसमें बीस लोग मारे गए। राष्ट्रपति ने कहा कि युद्ध जारी रहेगा।",
    ),
    (
        "hi",
        "disaster",
        "बस खाई में गिरी",
        "यात्रियों से भरी बस खाई में गिरने से बारह लोगों की मौत हो गई। मुख्यमंत्री ने हादसे पर दुख जताया और घायलों को अस्पताल भेजा गया।",
    ),
    (
        "en",
        "health",
        "Nurses walk out",
        "Nurses at thirty hospitals began a strike over pay on Monday. The government said that patients needing "
        "urgent care would be seen.",
    ),
    (
        "en",
        "entertainment",
        "Rapper denies copying hit",
        "The rapper told a court that he wrote the song himself, and sang part of it. His album topped the charts "
        "last year.",
    ),
    (
        "fr",
        "sport",
        "Le buteur sanctionné",
        "Condamné pour excès de vitesse, l'attaquant a été écarté par son entraîneur et manquera le prochain match"
        " du club.",
    ),
]


def probabilities_of(title, text, language):
    return score_domains(opening_of(text, title, language), None).probabilities


def desk_counts(title, text, language):
    return word_counts(tokenise(title), tokenise(text), Language(language))


@pytest.mark.parametrize(("language", "desk", "title", "text"), STORIES, ids=range(len(STORIES)))
def test_a_story_goes_to_the_desk_that_would_file_it(language, desk, title, text):
    assert probabilities_of(title, text, language)[desk] > 0.5


def test_each_language_has_words_for_every_top_level():
    assert all(
        set(read_lists(code, "domain_words")) == {"endings", *head().desks} for code in codes_with("domain_words")
    )


@pytest.mark.parametrize(
    ("language", "word", "desk"),
    [("en", "Companies", "business"), ("fr", "ÉLECTORAUX", "politics"), ("hi", "खिलाड़ियों", "sport")],
)
def test_a_word_counts_in_its_other_forms(language, word, desk):
    assert desk_counts("", word, language) == {desk: 1}


def test_the_headline_counts_most_and_repeats_least():
    counts = desk_counts("Nurse", "Singer, album, " + "minister " * 2, "en")
    assert counts["health"] > counts["entertainment"] > counts["politics"] > 1


@given(st.text(), st.text(), st.sampled_from(["en", "hi", "ja", None]))
@settings(derandomize=True, deadline=None, max_examples=50)
def test_the_top_levels_share_all_the_probability(title, text, language):
    probabilities = probabilities_of(title, text, language)
    assert sum(probabilities[desk] for desk in head().desks) == pytest.approx(1)
