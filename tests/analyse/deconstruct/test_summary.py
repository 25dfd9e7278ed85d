import pytest

import parcferme
from parcferme.analyse.deconstruct.points.select import information_points
from parcferme.analyse.deconstruct.summary import summarise
from parcferme.analyse.pipeline import doc_of
from parcferme.model.evidence import Indeterminate, Unknown
from tests.support.plain_article import plain_article

LEAD = "Mara Lindqvist won the Coastal Grand Prix on Sunday after a late storm flooded the circuit."
STORY = f"""# Storm and glory

Subscribe to our newsletter for the latest news.

{LEAD} Who saw that coming? The win gives Lindqvist the lead in the championship with two races left.

"I could not see a thing," she said. The storm stopped the race for forty minutes. Parking was free."""


def summary_of(text):
    parsed = plain_article(text, title="Lindqvist wins Coastal Grand Prix")
    return summarise(parsed, doc_of(parsed))


def test_summary_is_the_storys_own_main_sentences_in_order():
    summary = summary_of(STORY)
    assert summary.value.startswith(LEAD)
    assert summary.value == " ".join(STORY[start:end] for start, end in sorted(summary.evidence))
    assert len(summary.evidence) in (2, 3)
    assert "?" not in summary.value
    assert "Subscribe" not in summary.value


def test_a_repeated_sentence_is_told_once():
    assert summary_of(f"{LEAD}\n\n{LEAD}").value == LEAD


def test_a_summary_without_the_news_is_less_sure():
    aside = "But it was not to be. They had hoped for more than that. This came as no surprise to them."
    assert summary_of(aside).confidence < 0.5 < summary_of(STORY).confidence


def test_the_news_is_found_below_an_anecdote():
    anecdote = "The rain had not stopped since dawn. Nobody in the stands wanted to go home."
    assert LEAD in summary_of(f"{anecdote}\n\n{STORY}").value


@pytest.mark.parametrize(
    ("language", "title", "leaning", "news"),
    [
        ("en", "Mayor closes old bridge", "He closed the old bridge on Monday.", "Mayor Tom Ray has shut a crossing."),
        ("de", "Alte Brücke gesperrt", "Er hat die alte Brücke gesperrt.", "Der Bürgermeister sperrt eine Straße."),
        ("hi", "पुराना पुल बंद", "उन्होंने सोमवार को पुराना पुल बंद कर दिया।", "महापौर ने शहर का एक रास्ता रोक दिया है।"),
    ],
)
def test_neither_the_summary_nor_the_first_point_opens_with_a_pronoun(language, title, leaning, news):
    parsed = plain_article(f"{leaning}\n\n{news}", language, title)
    assert summarise(parsed, doc_of(parsed)).value == news
    assert information_points(parsed, doc_of(parsed)).points[0].text == news


def test_text_that_states_nothing_has_no_summary():
    assert summary_of("N/A\n\nFollow us for more updates.") == Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)


def test_a_lead_that_echoes_the_title_is_taken_however_long():
    lead = f"{LEAD[:-1]}, {'and so ended a long, wet and rather costly weekend for all of those who came, ' * 3}too."
    assert summary_of(STORY.replace(LEAD, lead)).value.startswith(lead)


def test_the_middle_of_a_quotation_is_passed_over():
    middle = "Lindqvist was the best driver at the Coastal Grand Prix by far."
    speech = f'"Well done. {middle} Truly," a rival said.'
    assert middle in summary_of(f"{STORY}\n\n{middle}").value
    assert middle not in summary_of(f"{STORY}\n\n{speech}").value


def test_a_text_that_mentions_an_archive_and_a_home_page_gets_its_summary():
    text = "Welcome to the home page of the records office. Archives of the parish are kept here for your use."
    assert parcferme.deconstruct_text(text).sheet.summary.value.endswith("for your use.")


def test_news_that_opens_with_a_link_word_comes_with_the_sentence_before():
    pair = f"Few had given the newcomer any chance at all. But {LEAD}"
    assert pair in summary_of(f"The rain had not stopped since dawn.\n\n{pair}\n\nParking was free for the day.").value


def test_a_lead_may_open_with_words_that_point_back_elsewhere():
    lead = LEAD.replace("Mara Lindqvist", "This year's newcomer Mara Lindqvist")
    assert summary_of(STORY.replace(LEAD, lead)).value.startswith(lead)
