from pathlib import Path

import pytest

from parcferme.model.settings_sources import SettingsError, load_settings


def test_flags_beat_variables_which_beat_the_file(monkeypatch):
    Path("parcferme.toml").write_text("delay = 5\ntimeout = 6\nretries = 7")
    monkeypatch.setenv("PARCFERME_DELAY", "3")
    monkeypatch.setenv("PARCFERME_TIMEOUT", "4")
    settings = load_settings({"delay": 0, "timeout": None})
    assert (settings.delay, settings.timeout, settings.retries) == (0, 4, 7)


def test_the_file_as_notepad_saves_it():
    Path("parcferme.toml").write_bytes(b"\xef\xbb\xbfAllow-Private = true\r\n")
    assert load_settings({}).allow_private is True


@pytest.mark.parametrize(
    ("content", "complaint"),
    [("dealy = 1", "Did you mean 'delay'"), ("delay = -1", "parcferme.toml: delay"), ("delay = ", "cannot be read")],
)
def test_a_mistake_in_the_file_is_named(content, complaint):
    Path("parcferme.toml").write_text(content)
    with pytest.raises(SettingsError, match=complaint):
        load_settings({})


def test_a_misspelt_variable_is_named_and_a_platforms_is_not(monkeypatch):
    monkeypatch.setenv("PARCFERME_SERVICE_HOST", "db")
    assert load_settings({}).timeout == 30
    monkeypatch.setenv("PARCFERME_TIMEOUTS", "3")
    with pytest.raises(SettingsError, match="Did you mean 'timeout'"):
        load_settings({})
