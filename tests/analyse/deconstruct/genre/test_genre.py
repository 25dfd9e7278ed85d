from dataclasses import replace

import pytest

import parcferme
from tests.support.labelled import HINDI_RACE, RACE, article, sheet_of

PLAIN = "The river runs past the old mill and under the bridge. " * 8


@pytest.mark.parametrize(
    ("page", "kind", "purpose"),
    [
        ({"types": ["https://schema.org/LiveBlogPosting"]}, "live", "inform"),
        ({"types": ["ReportageNewsArticle"], "sections": ["Opinion"]}, "opinion", "persuade"),
        ({"url": "https://example.com/opinion/analysis/a-story"}, "analysis", "inform"),
        ({"sections": ["Reviews", "Sponsored"]}, "promotion", "promote"),
        ({"title": "संपादकीय: नदी और पुल"}, "opinion", "persuade"),
        ({"title": "How to cross a river"}, "how-to", "instruct"),
    ],
)
def test_what_a_page_declares(page, kind, purpose):
    sheet = sheet_of(article(PLAIN, **page))
    assert (sheet.type.value, sheet.purpose.value) == (kind, purpose)


@pytest.mark.parametrize(
    "page",
    [
        {"title": "Minister orders review", "url": "https://example.com/live/opinion-poll-shifts"},
        {"types": ["NewsArticle", "article"]},
    ],
)
def test_words_that_only_look_like_a_declaration_leave_it_to_the_text(page):
    found = sheet_of(article(RACE, **page)).type
    assert (found.value, found.origin) == ("report", "model:genre")


@pytest.mark.parametrize(("text", "language"), [(RACE, "en"), (HINDI_RACE, "hi")], ids=["en", "hi"])
def test_a_neutral_report_is_a_finding_with_evidence(text, language):
    sheet = sheet_of(article(text, language=language))
    fields = (sheet.type, sheet.purpose, sheet.stance)
    assert [field.value for field in fields] == ["report", "inform", "neutral"]
    assert all(field.evidence for field in fields)


@pytest.mark.parametrize(
    "page",
    [
        {"types": ["https://schema.org/SatiricalArticle"]},
        {"sections": ["Satire"], "types": ["ReportageNewsArticle"]},
        {"url": "https://example.de/satire/ein-bericht"},
        {"url": "https://www.satire-daily.example/a-story"},
        {"url": "https://www.dailysatire.example/a-story"},
        {"sections": ["Humour"]},
        {"url": "https://example.com/humor/a-story"},
        {"url": "https://politics.theonion.com/a-story"},
    ],
)
def test_satire_is_no_report(page):
    found = sheet_of(article(RACE, **page)).type
    assert (found.value, found.origin) == ("opinion", "rule:satire")


def test_a_description_that_says_satire_leaves_no_sure_report():
    def confidences(text):
        parsed = article(text)
        declared = replace(parsed.metadata.declared, description="The valley's finest satire and parody, daily.")
        sheet = sheet_of(replace(parsed, metadata=replace(parsed.metadata, declared=declared)))
        return sheet.type.confidence, sheet.purpose.confidence

    assert max(confidences(RACE)) < 0.5
    assert min(confidences(f"{RACE} A satire on the race opens on Friday.")) > 0.8


def test_a_site_that_describes_itself_as_satire_gives_no_sure_report():
    site = '<script type="application/ld+json">{"@type": "WebSite", "description": "Daily satire"}</script>'
    story = "".join(f"<p>{paragraph}</p>" for paragraph in RACE.split("\n\n"))
    found = parcferme.deconstruct(f"<html>{site}<article><h1>Verstappen wins</h1>{story}</article></html>").sheet.type
    assert (found.value, found.confidence) == ("report", 0.4)


def test_good_news_is_no_promotion_in_a_language_without_word_lists():
    hospital = (
        "شہر میں منگل کو دو سو بستروں کا نیا ہسپتال کھول دیا گیا جس میں جدید مشینیں نصب کی گئی ہیں۔ "
        "محکمہ صحت کے مطابق یہاں مریضوں کو مفت علاج اور ادویات کی سہولت ملے گی۔ "
        "ہسپتال کی تعمیر پر 4 ارب روپے لاگت آئی اور یہ دو سال میں مکمل ہوا۔"
    )
    advert = (
        "ہمارے نئے جوتے آج ہی خریدیں اور 50 فیصد رعایت حاصل کریں! "
        "ہماری کمپنی بہترین معیار کی مصنوعات سب سے کم قیمت پر پیش کرتی ہے۔ مفت ڈیلیوری کے لیے ابھی آرڈر کریں۔"
    )
    assert sheet_of(article(hospital, language="ur")).type.value != "promotion"
    assert sheet_of(article(advert, language="ur")).type.value == "promotion"


def test_a_report_about_satire_is_a_report():
    page = {"title": "Satire show ends", "keywords": ["satire"], "url": "https://example.com/tv/satire-show-ends"}
    assert sheet_of(article(RACE, **page)).type.value == "report"


def test_only_the_writers_own_judgements_count():
    attack = "The plan by Ann Reed is reckless, dishonest and absurd, and it is a disgrace."
    own = sheet_of(article(f"{attack}\n\n{PLAIN}")).stance
    assert (own.value, own.targets) == ("critical", ("Ann Reed",))
    assert sheet_of(article(f"{RACE}\n\n“{attack}”")).stance.value == "neutral"


@pytest.mark.parametrize("language", ["sw", "en"])
def test_an_unread_language_says_so_even_if_tagged_wrongly(language):
    sheet = sheet_of(article("Watu wengi walifika sokoni asubuhi kununua chakula. " * 20, language=language))
    assert {sheet.type.reason, sheet.purpose.reason, sheet.stance.reason} == {"language_not_covered"}
