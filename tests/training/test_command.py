"""`python -m training` installs what a recipe builds, and says what is missing."""

import json
import shutil
import sys

import pytest

from parcferme.analyse.weights.manifest import FOLDER, read_manifest
from training import __main__ as command
from training import entries
from training.body import train as body
from training.datasets import BODY_SETS, VERDICT_SETS


@pytest.fixture
def train(tmp_path, monkeypatch):
    """Runs the command on a corpus of empty sets. It installs into `package`."""
    for name in VERDICT_SETS:
        (tmp_path / "corpus" / name).mkdir(parents=True)
        (tmp_path / "corpus" / name / "truth.jsonl").touch()
    (tmp_path / "package").mkdir()
    monkeypatch.setattr(command, "FOLDER", tmp_path / "package")
    monkeypatch.setattr(entries, "MANIFEST", tmp_path / "package" / "manifest.json")
    monkeypatch.setattr(entries, "_commit", lambda: "0123456789ab")  # A source archive has no history.

    def run(name, *flags):
        monkeypatch.setattr(sys, "argv", ["training", name, str(tmp_path / "corpus"), str(tmp_path / "work"), *flags])
        command.main()

    return run


@pytest.mark.parametrize(
    ("name", "cause"),
    [("verdict", "run `python -m training body"), ("body", "too few sites"), ("domain", "hiner.jsonl.gz")],
)
def test_a_recipe_says_what_it_lacks(train, capsys, tmp_path, name, cause):
    with pytest.raises(SystemExit, match="2"):
        train(name)
    assert cause in capsys.readouterr().err
    assert not any((tmp_path / "package").iterdir())


def test_a_built_file_is_installed_with_its_entry(train, tmp_path, monkeypatch):
    def build(corpus, work, out):
        shutil.copy(FOLDER / "body.npz", out)
        return {"accuracy": 0.98765}

    monkeypatch.setattr(body, "build", build)
    train("body", "--no-install")
    assert not any((tmp_path / "package").iterdir())

    train("body")
    assert (tmp_path / "package" / "body.npz").read_bytes() == (FOLDER / "body.npz").read_bytes()
    written, before = json.loads((tmp_path / "package" / "manifest.json").read_bytes()), read_manifest()
    entry = written.pop("body")
    assert entry["sha256"] == before.pop("body")["sha256"]
    assert entry["scores"] == {"accuracy": 0.988}
    assert [data["name"] for data in entry["data"]] == list(BODY_SETS)
    assert written == before
