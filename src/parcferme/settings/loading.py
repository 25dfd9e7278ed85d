"""Gathers settings from flags, `PARCFERME_*` variables and `parcferme.toml`, in that order of precedence."""

import os
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from parcferme.formats.typed_toml import read_toml
from parcferme.settings.extras import needs_extra
from parcferme.settings.schema import Settings
from parcferme.settings.sites import SiteName, SiteSettings

SETTINGS_FILE = "parcferme.toml"
_PREFIX = "PARCFERME_"
_FILE_VARIABLE = "PARCFERME_CONFIG"
_SITE_NAME = TypeAdapter[str](SiteName)


class SettingsError(ValueError):
    """A setting is unknown, or its value cannot be used."""


def load_settings(flags: Mapping[str, object]) -> Settings:
    """A flag whose value is None was not given."""
    path = _settings_file()
    given = {
        name: os.fspath(value) if isinstance(value, os.PathLike) else value
        for name, value in flags.items()
        if value is not None
    }
    layers = {str(path): _from_file(path), f"the {_PREFIX}* variables": _from_variables(), "the options": given}
    place = {name: where for where, layer in layers.items() for name in layer}
    try:
        settings = Settings.model_validate({name: layers[where][name] for name, where in place.items()})
    except ValidationError as error:
        raise SettingsError(_explain(error, place)) from None  # pydantic's own message would show secret values
    # Fail now, or every article would be stored as failed. A cluster's workers have their own packages.
    if settings.tier == "models" and not settings.cluster and find_spec("onnxruntime") is None:
        raise SettingsError(f"In {place['tier']}: {needs_extra('the models tier', 'models')}")
    return settings


def current_settings() -> Settings:
    """A cached `load_settings({})`, loaded again only when a variable or a settings file changes."""
    variables = tuple((name, os.environ[name]) for name in os.environ if name.startswith(_PREFIX))
    sources = (variables, _content(_settings_file()))
    settings = _loaded_from(*sources)
    return _loaded_from(*sources, _content(Path(settings.labels.path))) if settings.labels else settings


@lru_cache(maxsize=2)
def _loaded_from(*_sources: object) -> Settings:
    return load_settings({})


def _content(path: Path) -> bytes | int | None:
    try:
        return path.read_bytes()
    except OSError as error:
        return error.errno  # Only a key for the cache: loading says what is wrong.


def _settings_file() -> Path:
    return Path(os.environ.get(_FILE_VARIABLE) or SETTINGS_FILE)


def _from_file(path: Path) -> dict[str, object]:
    if not path.exists() and not os.environ.get(_FILE_VARIABLE):
        return {}
    try:
        table = read_toml(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise SettingsError(f"{path} is not UTF-8; save it again in that encoding.") from error
    except (ValueError, OSError) as error:
        raise SettingsError(f"{path} cannot be read: {error}.") from error
    found = _respelt(table, path)
    if isinstance(sites := found.get("sites"), dict):
        tables = list(_site_tables(sites, (), path))
        _refuse_repeats([name for name, _ in tables], path)
        found["sites"] = dict(tables)
    return found


def _refuse_repeats(names: list[str], path: Path) -> None:
    """Refuse two tables for one site, such as `www.example.com` and `example.com`: one would replace the other."""
    spellings: dict[str, str] = {}
    for name in names:
        try:
            site = _SITE_NAME.validate_python(name)
        except ValidationError:
            continue  # The error is reported when the settings are validated.
        if site in spellings:
            raise SettingsError(f"{path} has two tables for one site, {spellings[site]!r} and {name!r}; join them.")
        spellings[site] = name


def _respelt(table: Mapping[str, object], path: Path) -> dict[str, object]:
    found = {key.lower().replace("-", "_"): value for key, value in table.items()}
    if len(found) < len(table):
        raise SettingsError(f"{path} gives one setting twice, in two spellings.")
    return found


def _site_tables(table: Mapping[str, object], labels: tuple[str, ...], path: Path) -> Iterator[tuple[str, object]]:
    """TOML reads an unquoted `[sites.example.com]` as nested tables; it means the same as the quoted name."""
    inner = {
        key: value
        for key, value in table.items()
        if isinstance(value, dict) and not (labels and key.lower() in SiteSettings.model_fields)
    }
    if own := {key: value for key, value in table.items() if key not in inner}:
        yield ".".join(labels), _respelt(own, path)
    for label, value in inner.items():
        yield from _site_tables(value, (*labels, label), path)


def _from_variables() -> dict[str, object]:
    # Container platforms invent variables with a service's prefix, so only near misses count as mistakes.
    named = {key.removeprefix(_PREFIX).lower(): os.environ[key] for key in os.environ if key.startswith(_PREFIX)}
    if named.get("port", "").startswith("tcp://"):  # Kubernetes sets this if a service is named parcferme.
        del named["port"]
    return {
        name: value
        for name, value in named.items()
        if value and (name in Settings.model_fields or get_close_matches(name, Settings.model_fields, cutoff=0.85))
    }


def _explain(error: ValidationError, place: Mapping[str, str]) -> str:
    lines = []
    for detail in error.errors():
        steps = [str(step) for step in detail["loc"]]
        name = ".".join(steps)
        where = place.get(steps[0], "the settings") if steps else "the settings"
        if detail["type"] == "extra_forbidden":
            lines.append(f"In {where}: there is no setting {name!r}.{_what_was_meant(steps)}")
        elif detail["type"] == "string_unicode":
            lines.append(f"In {where}: {name}: it is not text in this locale's encoding; try PYTHONUTF8=1.")
        else:
            complaint = detail["msg"].removeprefix("Value error, ")
            lines.append(": ".join(filter(None, (f"In {where}", name, complaint))) + ".")
    return "\n".join(lines)


def _what_was_meant(steps: list[str]) -> str:
    of_a_site = len(steps) > 1
    if of_a_site and steps[-1] in Settings.model_fields:
        return f" {steps[-1]!r} holds for all sites, so it goes above the first table."
    near = get_close_matches(steps[-1], (SiteSettings if of_a_site else Settings).model_fields, n=1)
    return f" Did you mean {near[0]!r}?" if near else ""
