import sys

import numpy as np
import pytest

import parcferme
from parcferme.analyse.text.vectors.encoder import MAX_TOKENS, WIDTH, encoder_for
from parcferme.analyse.text.vectors.location import ENCODER_FILES
from parcferme.engine.prepare import prepare
from parcferme.settings.schema import ENCODER, Settings
from tests.support.labelled import RACE

# The first eight dimensions as PyTorch and Transformers give them, in full precision.
REFERENCE = {
    "The minister resigned on Monday.": [0.042, 0.014, 0.107, 0.01, 0.054, 0.07, 0.061, -0.038],
    "मंत्री ने सोमवार को इस्तीफा दे दिया।": [0.042, 0.015, 0.113, 0.008, 0.051, 0.059, 0.066, -0.034],
}


@pytest.fixture(scope="module")
def encoder():
    prepare(Settings(tier="models"))
    return encoder_for(Settings(tier="models"))


def record_with(monkeypatch, name):
    monkeypatch.setenv("PARCFERME_TIER", "models")
    monkeypatch.setenv("PARCFERME_ENCODER", str(name))
    return parcferme.deconstruct_text(RACE, "Verstappen wins at Monza")


def test_vectors_match_the_reference(encoder):
    assert np.allclose(encoder.sentence_vectors(list(REFERENCE))[:, :8], list(REFERENCE.values()), atol=0.015)


def test_a_long_text_keeps_every_token_and_its_place(encoder):
    text = "😀 मंत्री resigned. " * 60 + "Monday"
    found = encoder.encode(text)
    assert found.vectors.shape == (len(found.spans), WIDTH)
    assert len(found.spans) > 2 * MAX_TOKENS
    assert text[slice(*found.spans[-1])].strip() == "Monday"
    assert encoder.encode("").vectors.shape == (0, WIDTH)


def test_the_default_tier_has_no_encoder():
    assert encoder_for(Settings()) is None
    assert len({Settings().digest, Settings(tier="models").digest, Settings(encoder="a").digest}) == 3


def test_a_named_folder_is_used(encoder, monkeypatch):
    domain = record_with(monkeypatch, ENCODER_FILES.folder(ENCODER)).sheet.domain
    assert (domain.value, domain.origin) == ("f1", "model:domain-encoder")


@pytest.mark.parametrize(("files", "cause"), [(ENCODER_FILES.digests, "another model"), ((), "cannot be read")])
def test_a_wrong_folder_is_a_model_error(tmp_path, monkeypatch, files, cause):
    for name in files:
        (tmp_path / name).write_bytes(b"other weights")
    fault = record_with(monkeypatch, tmp_path).fault
    assert fault.reason == "model_error"
    assert cause in fault.observed[0]
    assert ENCODER in fault.advice


def test_a_missing_folder_is_a_model_error(tmp_path, monkeypatch):
    assert "neither a folder" in record_with(monkeypatch, tmp_path / "gone").fault.observed[0]


def test_a_missing_extra_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "safetensors", None)  # Without onnxruntime, the settings are refused first.
    record = record_with(monkeypatch, tmp_path)
    assert (record.sheet, record.fault.reason) == (None, "model_error")
    assert ".[models]" in record.fault.advice
