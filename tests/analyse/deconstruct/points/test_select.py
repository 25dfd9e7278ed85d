from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme import deconstruct
from parcferme.analyse.deconstruct.points.passages import leans_back
from parcferme.analyse.deconstruct.points.select import MAX_CLAIMS, information_points
from parcferme.analyse.pipeline import doc_of
from parcferme.analyse.text.language import Language
from parcferme.analyse.text.lexicon import lexicon_of
from parcferme.analyse.text.tokens import folded_words
from tests.support.pages import article
from tests.support.plain_article import plain_article


def select(text, language="en"):
    parsed = plain_article(text, language)
    return information_points(parsed, doc_of(parsed))


STORIES = {
    "en": "A bridge over the Wend closed on Monday. Engineers found cracks in its deck.",
    "hi": "शहर का पुराना पुल सोमवार को बंद कर दिया गया। इंजीनियरों को उसमें दरारें मिली हैं।",
    "de": "Die alte Brücke ist seit Montag gesperrt. Ingenieure fanden Risse in der Fahrbahn.",
    "zh": "市政府周一宣布关闭老桥。工程师在桥面发现了多处裂缝。",
    "ja": "市は月曜日に古い橋を閉鎖した。技術者が路面にひび割れを見つけた。",
    "ar": "أغلقت البلدية الجسر القديم يوم الاثنين. وعثر المهندسون على تشققات في سطحه.",
    "ta": "பழைய பாலம் திங்கள்கிழமை அன்று மூடப்பட்டது. பொறியாளர்கள் அதில் பல விரிசல்களைக் கண்டனர்.",
    "th": "เทศบาลประกาศปิดสะพานเก่าเมื่อวันจันทร์ที่ผ่านมา\n\nวิศวกรตรวจพบรอยร้าวหลายจุดบนพื้นสะพานแห่งนี้",
    "fi": "Kaupunki sulki vanhan sillan maanantaina. Insinöörit löysivät kannesta useita halkeamia.",
}


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize("language", STORIES)
def test_a_story_of_two_sentences_has_two_points(language, known):
    assert len(select(STORIES[language], language if known else None).points) == 2


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "N/A"),
        ("en", "N/A N/A N/A N/A N/A."),
        ("en", "Lorem ipsum dolor sit amet, consectetur adipiscing elit. Ut enim ad minim veniam, quis nostrud."),
        ("en", "aaaa aaaa bbbb cccc dddd eeee ffff gggg."),
        ("en", "x" * 5000),
        ("en", "purple the carpet of seven window quickly banana under was gravel"),
        ("en", "Home | News | Sport | Weather | Contact the team."),
        ("en", "Who will win the title this year? Can anybody stop the champion?"),
        ("en", "Subscribe to the paper for just $1 a week. Follow us on social media for more of the news."),
        ("en", "Share this story with a friend. Photo: A. Lens for the agency. © 2025 The Daily Example."),
        ("en", "Reporting by Ann Lee in Paris; editing by Tom Ray.\n\n# The council closed the old bridge."),
        ("hi", "ताज़ा खबरों के लिए हमारे चैनल को सब्सक्राइब करें। क्या टीम इस बार जीत पाएगी?"),
        ("de", "Mit Informationen der Nachrichtenagenturen aus Berlin und Wien."),
        ("en", '"Who will win the title this year?" Ana Ruiz said.'),
        ("en", "With inputs from the agencies in New Delhi."),
        ("de", "Lesen Sie auch die Analyse zu dem Thema. Abonnieren Sie jetzt unseren Newsletter."),
    ],
)
def test_text_that_states_nothing_has_no_points(language, text, known):
    selection = select(text, language if known else None)
    assert (selection.points, selection.claims_left_out) == ((), 0)


@pytest.mark.parametrize(
    "text", ["Credit Suisse was sold to a rival bank.", "Copyright law was changed by the new parliament."]
)
def test_a_word_of_page_furniture_may_open_a_claim(text):
    assert [point.text for point in select(text).points] == [text]


@pytest.mark.parametrize(
    ("language", "text", "kind"),
    [
        ("en", "Her best lap was a 1:21.046 on soft tyres.", "figure"),
        ("en", "The team was fined €400,000 for the breach.", "figure"),
        ("en", "The town has two million visitors a year.", "figure"),
        ("en", "The hosts won the final 3-1 in the rain.", "figure"),
        ("hi", "इस रेस को ४ लाख लोगों ने देखा।", "figure"),
        ("zh", "今年游客人数增长了12%。", "figure"),
        ("en", "The track opened on 12 March 1998 at 10:30.", "claim"),
        ("en", "The F1 team joined Formula 1 in the 2021-22 season.", "claim"),
        ("hi", "यह रेस १२ मार्च २०२४ को हुई थी।", "claim"),
        ("zh", "大桥于2024年3月12日正式关闭。", "claim"),
        ("en", 'She starred in "The Long Road Back to the Northern Sea" last year.', "claim"),
        ("en", "The police found a boat on the beach.", "claim"),
        ("en", "A new study found that the river is cleaner.", "quote"),
        ("en", "Ana Ruiz believes the team can win again.", "quote"),
        ("en", '"We were lucky. The rain came at the right time."', "quote"),
    ],
)
def test_kind_of_point(language, text, kind):
    assert [(point.text, point.kind) for point in select(text, language).points] == [(text, kind)]


def test_a_sentence_that_leans_on_another_ranks_below_one_that_does_not():
    points = select("# Ferry\n\nBut it was closed for the whole winter. The ferry was sold to a firm in Oslo.").points
    assert [point.text[:9] for point in points] == ["The ferry", "But it wa"]


@pytest.mark.parametrize(
    ("language", "text", "leans"),
    [
        ("en", "On Monday, he closed the bridge.", True),
        ("en", "When Ana Ruiz came she closed the bridge.", False),
        ("de", "Der gab jedoch am Montag auf.", True),
        ("de", "Der neue Minister gab auf.", False),
        ("de", "Währenddessen blieb die Brücke gesperrt.", True),
    ],
)
def test_leaning_on_the_sentence_before(language, text, leans):
    assert leans_back(text, folded_words(text), lexicon_of(Language(language))) == leans


def test_every_quote_and_figure_is_kept_and_claims_left_out_are_counted():
    lines = ["The depot shipped {} tonnes of grain.", '"We need {} more lorries," Ana Ruiz said.', "The F{} was sold."]
    selection = select("\n\n".join(line.format(count) for count in range(300) for line in lines))
    kinds = [point.kind for point in selection.points]
    assert (kinds.count("figure"), kinds.count("quote")) == (300, 300)
    assert kinds.count("claim") <= MAX_CLAIMS


def test_claims_beyond_the_cap_are_counted():
    selection = select("\n\n".join(f"The depot was closed in {year}." for year in range(1700, 2000)))
    assert (len(selection.points), selection.claims_left_out) == (MAX_CLAIMS, 300 - MAX_CLAIMS)


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        ("en", '"We were lucky," Ana Ruiz said, "and we know it."', ["We were lucky,", "and we know it."]),
        ("en", "Ana Ruiz said that the team was lucky.", []),
        ("en", 'Ana Ruiz said that "The Long Road" was her best film.', []),
        ("en", 'The bridge closed on Monday.\n\n"Why now?" Ana Ruiz said.', ["Why now?"]),
        ("en", 'The bridge closed on Monday.\n\n"Never," Ruiz said.', ["Never,"]),
        ("fr", "« Le pont est sûr », a déclaré Anne Roux.", ["Le pont est sûr"]),
        ("sv", "– Bron är säker att köra på, säger Eva Lund.", ["Bron är säker att köra på"]),
    ],
)
def test_a_quote_says_where_its_own_words_stand(language, text, words):
    (quote,) = (point for point in select(text, language).points if point.kind == "quote")
    assert (quote.direct, [text[start:end] for start, end in quote.words or ()]) == (bool(words), words)


def test_a_leaning_figure_takes_in_the_sentence_before_it():
    pair = "The council bought a new ferry. It cost €4 million to build."
    others = [f"The depot shipped {count} tonnes of grain." for count in range(8)]
    assert pair in [point.text for point in select("\n\n".join([pair, *others])).points]


def test_a_repeat_is_one_point():
    assert len(select("The old bridge closed on Monday.\n\nOn Monday the old bridge closed.").points) == 1


WORDS = "Ruiz Mr. he she who said told adding that and the of was won 12 sagte laut von der ने कहा कि के मुताबिक उन्होंने"
PIECES = [*WORDS.split(), *'%,,..:"“”—(।İ\ue000', "Ana Ruiz", "according to", "won the race", "'s", "\n\n"]


@settings(derandomize=True, max_examples=500, deadline=None)
@given(
    st.lists(st.sampled_from(PIECES), min_size=3, max_size=40).map(" ".join) | st.text(),
    st.sampled_from(["en", "hi", "de", "fr", "zh", None]),
)
def test_points_are_exact_ranked_and_apart(text, language):
    points = select(text, language).points
    assert all(text[point.start : point.end] == point.text for point in points)
    assert all(first.salience >= second.salience for first, second in pairwise(points))
    assert all(first[1] <= second[0] for first, second in pairwise(sorted((each.start, each.end) for each in points)))


@pytest.mark.parametrize(
    ("language", "text", "points"),
    [
        ("tr", "Köprünün onarımı için gereken para henüz belediyenin hesabına yatmadı", 1),
        ("tr", "Anasayfa Gündem Spor Ekonomi Dünya Magazin ve Yaşam", 0),
        ("en", "Ana Ruiz ana.ruiz@example.org University of the Coast, United Kingdom", 0),
        ("fi", "Silta avataan toukokuussa , kertoi pormestari .", 1),
        ("en", '"Who could doubt that the bridge will open in May?" she said.', 0),
    ],
)
def test_a_statement_needs_no_tidy_punctuation_but_a_menu_or_question_is_none(language, text, points):
    assert len(select(text, language).points) == points


def test_a_run_on_sentence_gives_its_clauses():
    clauses = [f"Whereas bridge {number} was closed for {number + 20} days by the council" for number in range(30)]
    assert "Whereas bridge 0 was closed for 20 days by the council;" in [
        point.text for point in select("; ".join(clauses) + ".").points
    ]


@pytest.mark.parametrize(("words", "is_point"), [("", False), ("The bridge is shut until Friday. ", True)])
def test_a_post_that_holds_only_links_is_no_point(words, is_point):
    post = f"<p>{words}https://t.example/Ab12 pic.example.com/Cd34</p>— Harbour Office (@harbour) May 4, 2026"
    record = deconstruct(article().replace("</p>", f"</p><blockquote class=twitter-tweet>{post}</blockquote>", 1))
    assert "t.example" in record.article.text
    assert any(point.speaker == "Harbour Office" for point in record.sheet.information_points) is is_point
