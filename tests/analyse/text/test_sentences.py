import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from parcferme.analyse.pipeline import doc_of
from parcferme.analyse.text.sentences import WINDOW_CHARS
from tests.support.plain_article import plain_article


def texts(text, language="en"):
    return [text[sentence.start : sentence.end] for sentence in doc_of(plain_article(text, language)).sentences]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["Dr. Ames set a 1:21.046 at 3 p.m. on Friday.", "J. K. Lowe was second."]),
        ("en", ['"We won.', 'It was close," she said.', '"Why?" he asked.', "Nobody knew."]),
        ("en", ["They chose plan B.", "It failed."]),
        ("hi", ["डॉ. ए.पी. वर्मा ने रेस देखी।", "वे खुश थे।"]),
        (None, ["रेस खत्म हुई |", "टीम जीत गई।"]),
        ("fr", ["M. Roux a dit : « Nous irons.", "Tout va bien. »", "Il part."]),
        ("de", ["Am 3. Mai kam er.", "„Gut so.“", "Dann ging er."]),
        ("ar", ["هل فاز الفريق؟", "نعم فاز."]),
    ],
)
def test_sentences_end_where_a_reader_ends_them(language, expected):
    assert texts(" ".join(expected), language) == expected


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("zh", ["他说：“我们赢了。", "很好。”", "大家走了。"]),
        ("ja", ["「勝った。」と述べた。", "次は鈴鹿だ。"]),
        ("hi", ["टीम जीती।", "सब खुश थे।"]),
    ],
)
def test_a_stop_needs_no_space_after_it(language, expected):
    assert texts("".join(expected), language) == expected


def test_sentences_know_their_paragraph_and_headings_stay_whole():
    sentences = doc_of(plain_article("# Rain. Then sun\n\nIt rained. It stopped.")).sentences
    assert [(each.kind, each.paragraph) for each in sentences] == [("heading", 0), ("prose", 1), ("prose", 1)]


def test_a_paragraph_of_many_windows_is_cut_only_between_sentences():
    assert texts("The car won the race. " * 2000) == ["The car won the race."] * 2000


def test_text_without_stops_is_cut_to_the_window():
    assert max(map(len, texts("word " * 5000))) <= WINDOW_CHARS


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("aB1 .?!\"'“”«»()।。」|\n\r\t\x85\u200bडॉ") | st.text(), st.sampled_from(["en", "hi", "de", "ja", None]))
def test_sentences_hold_all_of_the_text_once(text, language):
    doc = doc_of(plain_article(text, language))
    text, sentences = doc.text, doc.sentences
    assume("\\n" not in text)  # A spelt line break is in no sentence.
    assert all(each.text and text[each.start : each.end] == each.text for each in sentences)
    assert "".join("".join(each.text for each in sentences).split()) == "".join(text.split())


def test_a_spelt_line_break_ends_a_sentence_but_a_path_does_not():
    assert texts(r"Bridge shut\n\nWho pays?\nSee C:\news for more.") == [
        "Bridge shut",
        "Who pays?",
        r"See C:\news for more.",
    ]
