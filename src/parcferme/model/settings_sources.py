"""Gathers settings from flags, `PARCFERME_*` variables and `parcferme.toml`, in that order of precedence."""

import os
import tomllib
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from pathlib import Path

from pydantic import ValidationError

from parcferme.model.settings import Settings
from parcferme.model.sites import SiteSettings

SETTINGS_FILE = "parcferme.toml"
_PREFIX = "PARCFERME_"
_FILE_VARIABLE = "PARCFERME_CONFIG"
_PASTED = {
    "\xa0": "a no-break space; type a plain one",
    "“": 'curly quotes; type straight ones (")',
    "```": "a Markdown fence (```); remove it",
}


class SettingsError(ValueError):
    """A setting is unknown, or its value cannot be used."""


def load_settings(flags: Mapping[str, object]) -> Settings:
    """A flag whose value is None was not given."""
    path = Path(os.environ.get(_FILE_VARIABLE) or SETTINGS_FILE)
    given = {name: value for name, value in flags.items() if value is not None}
    layers = {str(path): _from_file(path), f"the {_PREFIX}* variables": _from_variables(), "the options": given}
    place = {name: where for where, layer in layers.items() for name in layer}
    try:
        return Settings.model_validate({name: layers[where][name] for name, where in place.items()})
    except ValidationError as error:
        raise SettingsError(_explain(error, place)) from None  # pydantic's own message would show secret values


def _from_file(path: Path) -> dict[str, object]:
    if not path.exists() and not os.environ.get(_FILE_VARIABLE):
        return {}
    try:
        text = path.read_text(encoding="utf-8-sig")
        table = tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise SettingsError(f"{path} is not UTF-8; save it again in that encoding.") from error
    except tomllib.TOMLDecodeError as error:
        pasted = "".join(f" It holds {what}." for mark, what in _PASTED.items() if mark in text)
        raise SettingsError(f"{path} cannot be read: {error}.{pasted}") from error
    except OSError as error:
        raise SettingsError(f"{path} cannot be read: {error}") from error
    found = _respelt(table, path)
    if isinstance(sites := found.get("sites"), dict):
        found["sites"] = dict(_site_tables(sites, (), path))
    return found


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
    return {
        name: value
        for name, value in named.items()
        if value and (name in Settings.model_fields or get_close_matches(name, Settings.model_fields, cutoff=0.85))
    }


def _explain(error: ValidationError, place: Mapping[str, str]) -> str:
    lines = []
    for detail in error.errors():
        name = ".".join(map(str, detail["loc"]))
        where = place.get(str(detail["loc"][0]), "the settings") if detail["loc"] else "the settings"
        if detail["type"] == "extra_forbidden":
            near = get_close_matches(name, Settings.model_fields, n=1)
            lines.append(f"In {where}: there is no setting {name!r}." + (f" Did you mean {near[0]!r}?" if near else ""))
        else:
            lines.append(
                ": ".join(filter(None, (f"In {where}", name, detail["msg"].removeprefix("Value error, ")))) + "."
            )
    return "\n".join(lines)
