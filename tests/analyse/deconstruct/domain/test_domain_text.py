import pytest

import parcferme
from parcferme.analyse.deconstruct.domain.decide import find_domain
from parcferme.analyse.deconstruct.domain.model import head
from parcferme.analyse.deconstruct.domain.taxonomy import default_taxonomy
from parcferme.engine.prepare import prepare
from parcferme.settings.loading import SettingsError, load_settings
from tests.support.labelled import RACE, article, opening_of

LABELS = """
[kabaddi]
parent = "Sport"
names = "PKL"
urls = ["example.in/raids/", "/kbd-*"]

[beekeeping]
Examples = [
    "Beekeepers lost a third of their hives, and honey yields fell.",
    "The queen bee and her colony were moved to a new apiary.",
]

[cricket]
names = "Howzat"
"""
BEES = "Honey is scarce this year. Many bee colonies died in their hives over the winter, local beekeepers said."


def domain_of(text, **more):
    parsed = article(text, **more)
    return find_domain(parsed, opening_of(parsed))


@pytest.fixture
def labels(tmp_path, monkeypatch):
    monkeypatch.setenv("PARCFERME_LABELS", str(tmp_path / "labels.toml"))
    (tmp_path / "labels.toml").write_text(LABELS, encoding="utf-8-sig")
    return tmp_path / "labels.toml"


@pytest.mark.parametrize(
    ("language", "label", "text"),
    [
        ("en", "markets", "Shares slid for a third day and the Nasdaq shed 2% as traders dumped bank stocks."),
        ("en", "ai", "The lab says its chatbot, built on a large language model, beats rival AI systems at coding."),
        ("hi", "cricket", "कोहली ने 82 रन बनाए और बुमराह ने तीन विकेट लेकर टीम को आखिरी ओवर में जीत दिलाई।"),
        ("fr", "elections", "Les bureaux de vote ont fermé et le candidat sortant arrive en tête de l'élection."),
        ("pt", "health", "Os médicos dizem que o novo remédio reduz a dor dos pacientes internados no hospital."),
        ("ru", "sport", "Команда выиграла финальный матч чемпионата, и тренер поблагодарил игроков."),
        ("ja", "business", "同社の四半期の売上高と利益は増加し、投資家は株を買った。"),
    ],
)
def test_text_alone_gives_a_domain_with_evidence(language, label, text):
    domain = domain_of(text, language=language)
    assert label in domain.path
    assert (domain.origin, domain.evidence) == ("model:domain", ((0, len(text)),))


def test_the_model_knows_every_built_in_label():
    assert set(head().names) == set(default_taxonomy().labels)


def test_thin_text_is_unsure_or_indeterminate():
    assert domain_of("The team won the football match.").confidence <= 0.5
    assert domain_of("Goal!").reason == "too_little_text"


def test_the_text_raises_or_lowers_a_sections_confidence():
    agreed, disputed = domain_of(RACE, sections=["F1"]), domain_of(RACE, sections=["Health"])
    assert (agreed.value, agreed.origin, disputed.value) == ("f1", "meta", "health")
    assert disputed.confidence < 0.7 < 0.85 < agreed.confidence


def test_the_text_beats_a_stray_keyword_and_settles_between_sections():
    assert domain_of(RACE, keywords=["Health"]).value == "f1"
    assert domain_of(RACE, sections=["Health", "Sport"]).value == "f1"


@pytest.mark.parametrize(
    ("url", "label"),
    [
        ("https://www.Example.in/raids/final?page=2", "kabaddi"),
        ("https://example.com/2026/kbd-final", "kabaddi"),
        ("https://example.com/pkl/final", "kabaddi"),
        ("https://example.com/howzat/final", "cricket"),
        ("https://example.com/ipl/final", "cricket"),
        ("https://example.in/raidsman/final", None),
    ],
)
def test_own_names_and_patterns_reach_a_failures_hint(labels, url, label):
    assert parcferme.deconstruct(b"", url).fault.domain_hint.value == label


def test_own_labels_are_found_in_text_and_leave_other_stories_alone(labels):
    match = "The kabaddi team won the PKL final 38-31 on Sunday. Its captain was the best kabaddi player of the season."
    found = [parcferme.deconstruct_text(text, "A report").sheet.domain for text in (BEES, match, RACE)]
    assert [domain.path for domain in found] == [("beekeeping",), ("sport", "kabaddi"), ("sport", "motorsport", "f1")]
    assert all(domain.evidence for domain in found)


def test_the_files_content_shapes_analysis_but_not_its_place(labels, tmp_path):
    (tmp_path / "copy.toml").write_text(LABELS, encoding="utf-8")
    before = load_settings({}).digest
    labels.write_text("[other]")
    assert load_settings({}).digest != before == load_settings({"labels": "copy.toml"}).digest


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        (b"[caf\xe9]", "not UTF-8"),
        (b"[a", "labels.toml.*Expected"),
        (b'[a]\nparent = "sprot"', "'sprot', which is not a label"),
        (b"[a]\nexamples = [1]", "must be text"),
        (b"[a]\n[A]", "twice"),
        (b'[f1]\nparent = "health"', "cannot be moved"),
        (b"#" * 1_100_000, "larger than"),
    ],
    ids=range(8),
)
def test_a_bad_file_names_its_fault(labels, content, cause):
    labels.write_bytes(content) if content else labels.unlink()
    with pytest.raises(SettingsError, match=cause):
        prepare(load_settings({}))
