import pytest

import parcferme
from parcferme.analyse.text.language import Language
from parcferme.analyse.text.names import pretrained
from parcferme.analyse.text.vectors.location import ENCODER_FILES, NAME_MODEL_FILES, models_in_use
from parcferme.settings.schema import NAME_MODEL, Settings

MATCH = (
    "Norvane beat Kessick 3-1 on Saturday, and Dunmore lost at home. Norvane now lead the league by four points. "
    "“We were lucky,” said Imre Talvik, who has coached Norvane since May. "
    "Kessick have not won in six games, and their supporters left long before the end."
)
TEAMS = {"Norvane": "organisation", "Kessick": "organisation", "Dunmore": "organisation"}


@pytest.fixture(autouse=True)
def models_tier(monkeypatch):
    monkeypatch.setenv("PARCFERME_TIER", "models")


def kinds_in(text):
    return {entity.name: entity.kind for entity in parcferme.deconstruct_text(text).assessment.entities.value}


def test_teams_are_told_from_places_and_the_origin_names_the_model():
    record = parcferme.deconstruct_text(MATCH)
    entities = record.assessment.entities
    assert {entity.name: entity.kind for entity in entities.value} == TEAMS | {"Imre Talvik": "person"}
    assert all(0 < entity.confidence < 1 for entity in entities.value)
    assert entities.origin == "model:names+bert-base-NER"
    assert [point.speaker for point in record.sheet.information_points if point.kind == "quote"] == ["Imre Talvik"]


def test_names_keep_their_places_after_odd_words_and_a_sentence_longer_than_the_model_reads():
    odd = f"The crowd 😀 sang ⟦{'la' * 80}⟧ and मंत्री, {'on and on, ' * 130}and went home.\n\n"
    assert kinds_in(odd + MATCH).items() >= TEAMS.items()


def test_names_after_the_limit_come_from_the_bundled_tagger(monkeypatch):
    monkeypatch.setattr(pretrained, "MAX_PIECES", 80)
    kinds = kinds_in(f"{MATCH}\n\n{'The rain did not stop. ' * 5}The mayor, Helen Okafor, flew to Lisbon.")
    assert kinds.items() >= (TEAMS | {"Helen Okafor": "person", "Lisbon": "place"}).items()


def test_off_leaves_names_to_the_bundled_tagger(monkeypatch):
    monkeypatch.setenv("PARCFERME_NAME_MODEL", "off")
    assert parcferme.deconstruct_text(MATCH).assessment.entities.origin == "model:names"
    assert Settings(name_model="off").digest != Settings().digest


def test_other_languages_and_tiers_do_not_use_it():
    assert pretrained.name_model_for(Settings(tier="models"), Language("de")) is None
    assert pretrained.name_model_for(Settings(), Language("en")) is None


def test_an_encoder_in_a_folder_needs_no_hub(tmp_path):
    folder = str(tmp_path)
    assert models_in_use(Settings(tier="models", encoder=folder)) == {ENCODER_FILES: folder}
    assert models_in_use(Settings(tier="models", encoder=folder, name_model=NAME_MODEL))[NAME_MODEL_FILES] == NAME_MODEL


def test_a_wrong_folder_is_a_model_error(tmp_path, monkeypatch):
    for name in NAME_MODEL_FILES.digests:
        (tmp_path / name).write_bytes(b"other weights")
    monkeypatch.setenv("PARCFERME_NAME_MODEL", str(tmp_path))
    fault = parcferme.deconstruct_text(MATCH).fault
    assert fault.reason == "model_error"
    assert f"another model than {NAME_MODEL}" in fault.observed[0]
    assert "`name_model`" in fault.advice
