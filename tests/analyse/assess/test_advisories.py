"""News that reads like a reference or a how-to is not evergreen."""

import pytest

from parcferme.analyse.assess.time_sensitivity import judge_time_sensitivity
from parcferme.analyse.pipeline import doc_of
from parcferme.model.record import FoundType
from tests.support.labelled import NOW, article

LEVELS = "The water stands at two metres in the north of the bay, and at one metre in the south. " * 4
JAPANESE = "沿岸の各地で観測された波の高さは次のとおり。北の港は一メートル、南の港は五十センチ。" * 6


def level_of(text, kind, confidence, state="INFERRED", **page):
    parsed = article(text, published=NOW, **page)
    found = FoundType(state=state, value=kind, origin="meta", confidence=confidence, evidence=((0, 9),))
    return judge_time_sensitivity(parsed, doc_of(parsed), found, as_of=NOW).value


@pytest.mark.parametrize(("text", "language"), [(LEVELS, "en"), (JAPANESE, "ja")], ids=["en", "ja"])
@pytest.mark.parametrize(("kind", "confidence"), [("reference", 0.9), ("how-to", 0.4)])
def test_a_page_marked_as_news_lasts_days(text, language, kind, confidence):
    assert level_of(text, kind, confidence, language=language, types=["NewsArticle"]) == "days"


def test_advice_for_today_is_news():
    assert level_of(f"Leave the coast today, as the tide peaks on Monday. {LEVELS}", "how-to", 0.9) == "breaking"
    assert level_of(LEVELS, "how-to", 0.9, title="Breaking: leave the coast") == "breaking"


def test_an_unsure_type_alone_gives_no_level():
    assert level_of(LEVELS, "reference", 0.4) is None


def test_a_sure_guide_or_a_declared_reference_stays_evergreen():
    assert level_of(LEVELS, "how-to", 0.9, types=["NewsArticle"]) == "evergreen"
    assert level_of(LEVELS, "reference", 0.5, "OBSERVED", types=["NewsArticle"]) == "evergreen"
