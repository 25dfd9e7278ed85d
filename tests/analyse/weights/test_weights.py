"""The weight files agree with their manifest, and another folder's files can replace them."""

import shutil
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest

import parcferme
from parcferme.analyse.parse.verdict.model import KINDS
from parcferme.analyse.weights import files
from parcferme.analyse.weights.files import model_versions, using_weights
from parcferme.analyse.weights.manifest import FOLDER, read_manifest
from training.drift import agree, digest_of, feature_digest
from training.recipes import RECIPES

NAMES = sorted(path.stem for path in FOLDER.glob("*.npz"))
PAGE = (Path(__file__).parents[3] / "training" / "probes" / "ferry-fares-rise.html").read_bytes()


def test_every_file_has_an_entry_and_a_recipe():
    assert list(read_manifest()) == NAMES == sorted(file.name for recipe in RECIPES.values() for file in recipe.files)


@pytest.mark.parametrize("name", NAMES)
def test_a_file_is_the_one_that_the_manifest_describes(name):
    content, entry = (FOLDER / f"{name}.npz").read_bytes(), read_manifest()[name]
    assert (sha256(content).hexdigest(), len(content)) == (entry["sha256"], entry["bytes"])
    assert model_versions()[name] == entry["sha256"][:12]
    with np.load(FOLDER / f"{name}.npz") as arrays:
        notice = str(arrays["notice" if "notice" in arrays else "licence"])
    assert {"MIT": "MIT", "CC-BY-SA-4.0": "CC BY-SA 4.0"}[entry["licence"]] in notice


@pytest.mark.parametrize("name", NAMES)
def test_a_model_reads_the_features_that_it_was_trained_on(name):
    entry, found = read_manifest()[name], feature_digest(name)
    advice = f"Undo the change, or run `{entry['command']}`."
    assert agree(found, entry["features"]), f"The features of {name}.npz have changed. {advice}"
    assert entry["reads"].items() <= model_versions().items(), f"{name}.npz reads weights that have changed. {advice}"


def test_a_digest_ignores_rounding_and_notices_any_one_feature():
    random = np.random.default_rng(0)
    values = random.random(20_000).astype(np.float32)
    digest = digest_of([values])
    assert agree(digest, digest_of([values * (1 + random.normal(0, 5e-7, len(values)))]))
    assert not agree(digest, digest_of([values[::-1]]))
    assert not agree(digest, digest_of([values, [0]]))
    for place in range(0, len(values), 499):
        assert not agree(digest, digest_of([values + 0.02 * (np.arange(len(values)) == place)]))


def test_another_folders_weights_are_used_and_named_only_inside_the_block(tmp_path):
    with np.load(FOLDER / "verdict.npz") as arrays:
        calibration = arrays["calibration"].copy()
        calibration[1 + KINDS.index("product")] = 100
        np.savez(tmp_path / "verdict.npz", **{**arrays, "calibration": calibration})
    shipped = model_versions()
    assert not parcferme.extract(PAGE).suspect
    with using_weights(tmp_path):
        assert parcferme.extract(PAGE).suspect == "not_an_article"
        digest = sha256((tmp_path / "verdict.npz").read_bytes()).hexdigest()[:12]
        assert parcferme.deconstruct(PAGE).versions.models == shipped | {"verdict": digest}
    assert not parcferme.extract(PAGE).suspect
    assert model_versions() == shipped


def test_a_folder_without_weights_is_an_error(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"holds none of .*body\.npz"), using_weights(tmp_path):
        pass


def test_a_file_that_was_replaced_by_hand_is_named_by_its_own_digest(tmp_path, monkeypatch):
    shutil.copytree(FOLDER, tmp_path, dirs_exist_ok=True)
    (tmp_path / "verdict.npz").write_bytes(b"other weights")
    monkeypatch.setattr(files, "FOLDER", tmp_path)
    monkeypatch.setattr(files, "_shipped", files._shipped.__wrapped__)
    assert model_versions()["verdict"] == sha256(b"other weights").hexdigest()[:12]
