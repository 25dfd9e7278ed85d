"""What follows from reading an article once."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import parcferme
from parcferme.analyse.pipeline import doc_of
from tests.support.labelled import HINDI_RACE, RACE
from tests.support.plain_article import plain_article

PARAGRAPHS = [
    *RACE.replace('"The', "“The").replace('," ', ",” ").split("\n\n"),
    "“We can’t accept the stewards’ ruling. It is a disgrace,” said team boss Ana Ruiz on Monday.",
    "Ruiz went on: “I love this team, and you must never doubt it.",
    "“They told me it was ‘a formality’ and I believed them. Buy your tickets now!” she said.",
    "The so-called “flexible wing” was banned in the ’90s, and the teams’ engineers knew it.",
    "“Why should we pay?” Zorvath Quellinar asked. He said the fine of $50,000 was absurd.",
    "The Civil Aviation Authority of Nepal said that the flights would resume tomorrow.",
    "Designer Ming-Chi Kuo told reporters that the car was “a terrible, shameful failure”.",
    "Critics say the rules are unfair. According to the police, nobody was hurt.",
    "Unfortunately said otherwise, the plan did not work as the council had hoped.",
]
articles = st.lists(st.sampled_from(PARAGRAPHS), min_size=3, max_size=8, unique=True).map("\n\n".join)


def labels(text):
    record = parcferme.deconstruct_text(text, "Verstappen wins the Italian Grand Prix")
    sheet, assessment = record.sheet, record.assessment
    fields = sheet.type, sheet.purpose, sheet.stance, sheet.domain, assessment.source_quality, assessment.entities
    points = [(point.start, point.kind, point.speaker) for point in sheet.information_points]
    return fields, assessment.time_sensitivity.value, points, sheet.summary.evidence


@settings(derandomize=True, max_examples=30, deadline=None)
@given(articles, st.sampled_from(["‘’", "''", "«»", '""', "„“", "»«", "””"]))
def test_the_style_of_quotation_marks_changes_no_label(text, marks):
    assert labels(text.translate(str.maketrans("“”", marks))) == labels(text)


def test_the_record_keeps_the_articles_own_marks():
    sheet = parcferme.deconstruct_text(RACE, "Verstappen wins").sheet
    assert any(point.text.startswith('"The car') for point in sheet.information_points)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(articles.map(lambda text: (f"{text}\n\nLando Norris said he was glad.", "en")) | st.just((HINDI_RACE, "hi")))
def test_every_named_speaker_is_an_entity(article):
    doc = doc_of(plain_article(*article))
    named = {each.speaker.text for each in doc.attributions if each.speaker and each.speaker.named}
    assert named
    assert named <= {entity.name for entity in doc.entities}


@pytest.mark.parametrize(
    ("subject", "name", "kind"),
    [
        ("The Civil Aviation Authority of Nepal", "Civil Aviation Authority of Nepal", "organisation"),
        ("Analyst Ming-Chi Kuo", "Ming-Chi Kuo", "person"),
        ("Pakistan's Chief of Army Staff General Asim Munir", "Asim Munir", "person"),
        ("Employee Steve Castro", "Steve Castro", "person"),
    ],
)
def test_a_speaker_and_its_entity_share_the_whole_name(subject, name, kind):
    doc = doc_of(plain_article(f"{subject} said that the flights would resume."))
    assert [each.speaker.text for each in doc.attributions] == [name]
    assert (name, kind) in [(entity.name, entity.kind) for entity in doc.entities]


@pytest.mark.parametrize("noise", ["'a " * 40_000, "a" + "\u0301\u0316" * 80_000], ids=["open marks", "accents"])
def test_odd_text_is_read(noise):
    record = parcferme.deconstruct_text(f"{RACE}\n\n{noise}", "Verstappen wins")
    assert record.article.text.startswith("Max Verstappen")


def test_parsing_does_not_load_the_tagger():
    script = "import sys, parcferme.analyse.parse.stage; sys.exit('parcferme.analyse.text.names.tagger' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
