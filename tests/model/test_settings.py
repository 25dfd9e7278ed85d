import sys
from pathlib import Path

import pytest

from parcferme.settings.loading import SettingsError, current_settings, load_settings


def test_flags_beat_variables_which_beat_the_file(monkeypatch):
    Path("parcferme.toml").write_text("delay = 5\ntimeout = 6\nretries = 7")
    monkeypatch.setenv("PARCFERME_DELAY", "3")
    monkeypatch.setenv("PARCFERME_TIMEOUT", "4")
    settings = load_settings({"delay": 0, "timeout": None})
    assert (settings.delay, settings.timeout, settings.retries) == (0, 4, 7)


def test_a_column_may_be_given_by_a_bare_number():
    Path("parcferme.toml").write_text("url_column = 2")
    assert load_settings({}).url_column == "2"


def test_a_labels_file_is_the_same_with_any_line_ends():
    digests = set()
    for end in (b"\n", b"\r\n", b"\r"):
        Path("labels.toml").write_bytes(b"[kabaddi]" + end + b'parent = "sport"' + end)
        digests.add(load_settings({"labels": "labels.toml"}).digest)
    assert len(digests) == 1


def test_the_file_as_notepad_saves_it():
    Path("parcferme.toml").write_bytes(b"\xef\xbb\xbfAllow-Private = true\r\n")
    assert load_settings({}).allow_private is True


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("dealy = 1", "Did you mean 'delay'"),
        ("delay = -1", "parcferme.toml: delay"),
        ("delay = ", "cannot be read"),
        ("delay =\xa02", "no-break space"),
        ("tier = “llm”", "curly quotes"),
        ("```toml\ndelay = 2\n```", "fence"),
        (r'store = "C:\Users\desk"', "Windows path in double quotes"),
        ('keep_raw = "6M"', "minutes or months"),
        ('since = "3M ago"', "minutes or months"),
        ('[sites."a.example"]\nbody = "main"\n[sites."www.a.example"]\ntitle = "h1"', "two tables for one site"),
        ('[sites."a.example"]\nbody = "main"\ndelay = 2', "above the first table"),
        ('[sites."a.example"]\nauthors = "b"', "Did you mean 'author'"),
    ],
)
def test_a_mistake_in_the_file_is_named(content, complaint):
    Path("parcferme.toml").write_text(content, encoding="utf-8")
    with pytest.raises(SettingsError, match=complaint):
        load_settings({})


def test_a_misspelt_variable_is_named_and_a_platforms_is_not(monkeypatch):
    monkeypatch.setenv("PARCFERME_SERVICE_HOST", "db")
    monkeypatch.setenv("PARCFERME_PORT", "tcp://127.0.0.1:80")
    assert load_settings({}).port == 8765
    monkeypatch.setenv("PARCFERME_TIMEOUTS", "3")
    with pytest.raises(SettingsError, match="Did you mean 'timeout'"):
        load_settings({})


def test_a_path_object_will_do_for_a_path():
    assert load_settings({"blobs": Path("raw")}).blobs == "raw"


def test_the_models_tier_is_refused_without_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(SettingsError, match="models extra"):
        load_settings({"tier": "models"})


def test_current_settings_are_kept_until_any_source_changes(monkeypatch):
    assert current_settings() is current_settings()
    Path("parcferme.toml").write_text('labels = "labels.toml"')
    for labels in ("[kabaddi]", "[kho-kho]"):
        Path("labels.toml").write_text(labels)
        assert current_settings().labels.toml == labels
    monkeypatch.setenv("PARCFERME_DELAY", "3")
    assert current_settings().delay == 3
    Path("labels.toml").unlink()
    with pytest.raises(SettingsError, match="cannot be read"):
        current_settings()
