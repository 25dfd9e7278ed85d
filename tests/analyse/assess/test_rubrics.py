from datetime import timedelta

import pytest

from parcferme.analyse.assess.source_quality import rate_sourcing
from parcferme.analyse.assess.time_sensitivity import judge_time_sensitivity
from parcferme.analyse.deconstruct.points.select import information_points
from parcferme.analyse.pipeline import doc_of
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundType
from tests.support.labelled import NOW, article

NO_TYPE = Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
REPORT = FoundType(state="OBSERVED", value="report", origin="json-ld", confidence=1)
STORIES = {
    "en": "The old bridge was closed to traffic today. The deck is not safe, Eva Lund said. ",
    "it": "Il vecchio ponte è stato chiuso oggi. «Il ponte non è sicuro per le auto», ha detto Eva Lund. ",
    "pt": "A ponte velha foi fechada hoje. “A ponte não é segura para os carros”, disse Eva Lund. ",
    "nl": "De oude brug is vandaag gesloten. “De brug is niet veilig voor het verkeer”, zegt Eva Lund. ",
    "sv": "Den gamla bron stängdes i dag. ”Bron är inte säker att köra på”, säger Eva Lund. ",
}


def sourcing(parsed):
    return rate_sourcing(parsed, doc_of(parsed))


@pytest.mark.parametrize("language", STORIES)
@pytest.mark.parametrize(("hours", "level"), [(1, "breaking"), (30, "days"), (30_000, "weeks")])
def test_todays_news_needs_no_type_and_cools_with_age(language, hours, level):
    parsed = article(STORIES[language] * 5, language=language, published=NOW - timedelta(hours=hours))
    assert judge_time_sensitivity(parsed, doc_of(parsed), NO_TYPE, as_of=NOW).value == level


def test_a_report_in_a_language_without_lists_is_judged_by_its_type():
    parsed = article("Watu wengi walifika sokoni asubuhi. " * 40, language="sw", published=NOW)
    assert judge_time_sensitivity(parsed, doc_of(parsed), REPORT, as_of=NOW).value == "days"
    assert judge_time_sensitivity(parsed, doc_of(parsed), NO_TYPE, as_of=NOW).reason == "language_not_covered"


@pytest.mark.parametrize("language", STORIES)
def test_one_named_source_is_medium(language):
    quality = sourcing(article(STORIES[language] * 5, language=language, published=NOW))
    assert (quality.value, quality.signals[0]) == ("medium", "named_sources:1")


def test_a_described_speaker_is_not_a_named_source():
    text = "The bridge was closed to traffic. A Harbour spokesman said that the deck was not safe. " * 5
    assert "named_sources:0" in sourcing(article(text, published=NOW, authors=("A Writer",))).signals


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The bridge was closed to traffic. She said that the deck was not safe. "),
        ("hi", "दिल्ली में पुल को सोमवार को बंद कर दिया गया। उन्होंने कहा कि मरम्मत में छह महीने लगेंगे। "),
    ],
)
def test_a_pronoun_is_not_a_named_source(language, text):
    told = article(text * 12, language=language, published=NOW, authors=("A Writer",))
    points = information_points(told, doc_of(told)).points
    assert any(point.speaker for point in points)
    assert sourcing(told) == Indeterminate(reason=Unknown.AMBIGUOUS)
