from parcferme.analyse.deconstruct.sentences import split_sentences
from parcferme.analyse.deconstruct.summary import summarise
from parcferme.model.evidence import Indeterminate, Unknown
from tests.support.plain_article import plain_article

LEAD = "Mara Lindqvist won the Coastal Grand Prix on Sunday after a late storm flooded the circuit."
STORY = f"""# Storm and glory

Subscribe to our newsletter for the latest news.

{LEAD} Who saw that coming? The win gives Lindqvist the lead in the championship with two races left.

"I could not see a thing," she said. The storm stopped the race for forty minutes. Parking was free."""


def summary_of(text):
    parsed = plain_article(text, title="Lindqvist wins Coastal Grand Prix")
    return summarise(parsed, split_sentences(parsed))


def test_summary_is_the_storys_own_main_sentences_in_order():
    summary = summary_of(STORY)
    assert summary.value.startswith(LEAD)
    assert summary.value == " ".join(STORY[start:end] for start, end in sorted(summary.evidence))
    assert len(summary.evidence) in (2, 3)
    assert "?" not in summary.value
    assert "Subscribe" not in summary.value


def test_a_repeated_sentence_is_told_once_and_with_less_confidence():
    summary = summary_of(f"{LEAD}\n\n{LEAD}")
    assert summary.value == LEAD
    assert summary.confidence < summary_of(STORY).confidence


def test_text_that_states_nothing_has_no_summary():
    assert summary_of("N/A\n\nFollow us for more updates.") == Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
