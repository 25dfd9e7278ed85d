from hypothesis import given
from hypothesis import strategies as st

from parcferme.web.pages.marking import OPENING_CHARS, Omission, marked
from parcferme.web.pages.matches import matches, snippet
from parcferme.web.pages.wording import followable, percent


@st.composite
def texts_with_evidence(draw):
    paragraphs = draw(st.lists(st.text("ab 🏁कि", min_size=1, max_size=12), min_size=1, max_size=4))
    text = "\n\n".join(paragraphs)
    spans = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted).map(tuple)
    return text, draw(st.dictionaries(st.sampled_from("wxyz"), st.lists(spans, max_size=3)))


@given(texts_with_evidence())
def test_segments_rebuild_the_text_and_cover_exactly_their_spans(case):
    text, evidence = case
    paragraphs = list(marked(text, evidence))
    assert "\n\n".join("".join(each.text for each in paragraph) for paragraph in paragraphs) == text
    for segment in (each for paragraph in paragraphs for each in paragraph):
        for at in range(segment.start, segment.start + len(segment.text)):
            assert set(segment.within) == {key for key in evidence if any(a <= at < b for a, b in evidence[key])}


def test_huge_article_keeps_its_opening_and_its_evidence_and_counts_the_rest():
    text = "\n\n".join(["x" * 998] * 200)
    evidence = {"p0": [(150_010, 150_020)]}
    shown = list(marked(text, evidence))
    assert [each for each in shown if isinstance(each, Omission)] == [
        Omission(150 - OPENING_CHARS // 1000),
        Omission(49),
    ]
    assert [each.within for each in shown[-2]] == [(), ("p0",), ()]
    assert len(list(marked(text, evidence, whole=True))) == 200


def test_search_words_are_found_as_the_index_folds_them():
    text = "🏁 Pérez left the pit  lane. ज़रूरी काम, 東京都"
    found = [text[start:end] for start, end in matches(text, 'PEREZ "pit lane" जरूरी 東京 lef')]
    assert found == ["Pérez", "pit  lane", "ज़रूरी", "東京"]


def test_snippet_is_cut_between_words_round_the_first_match():
    pieces = snippet("before " * 50 + "target " + "after " * 80, "target")
    assert [text for text, found in pieces if found] == ["target"]
    assert set("".join(text for text, _ in pieces).split()) == {"…", "before", "target", "after"}


def test_share_is_never_rounded_to_all_or_nothing():
    assert [percent(share) for share in (0, 0.001, 0.5, 0.999, 1)] == ["0%", "<1%", "50%", ">99%", "100%"]


def test_only_web_addresses_become_links():
    assert followable("https://news.example/a b") == "https://news.example/a%20b"
    assert {followable(url) for url in ("javascript:alert(1)", " data:text/html,x", "/saved/page.html", None)} == {None}
