import pytest

from parcferme.model.settings_sources import SettingsError, load_settings


@pytest.mark.parametrize(
    ("text", "cause"),
    [("delay =\xa02", "no-break space"), ("tier = “llm”", "curly quotes"), ("```toml\ndelay = 2\n```", "fence")],
)
def test_what_pasting_left_in_the_file_is_named(tmp_path, monkeypatch, text, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "parcferme.toml").write_text(text, encoding="utf-8")
    with pytest.raises(SettingsError, match=cause):
        load_settings({})
