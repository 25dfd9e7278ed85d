"""The flags that stand for settings. One that is not given lets the variables and the settings file speak."""

from typing import Annotated, Any

from typer import Option

from parcferme.cli.groups import Group
from parcferme.settings.loading import load_settings
from parcferme.settings.schema import Settings


def _flag(kind: type, spelling: str, metavar: str | None, help: str) -> Any:
    return Annotated[kind | None, Option(spelling, metavar=metavar, help=help)]


_FLAGS = {
    "store": _flag(str, "--store", "DIR|URL", "A folder, or a postgresql:// address. [default: parcferme-store]"),
    "blobs": _flag(str, "--blobs", "DIR|URL", "Where raw bytes go: s3://BUCKET/PREFIX or a shared folder."),
    "cluster": _flag(str, "--cluster", "ADDRESS", "A Dask scheduler, whose workers do the work."),
    "workers": _flag(int, "--workers", "N", "Analysis processes. [default: one per core]"),
    "timeout": _flag(float, "--timeout", "S", "Seconds for one whole transfer or analysis. [default: 30]"),
    "tier": _flag(str, "--tier", "NAME", "default, models or llm. [default: default]"),
    "tolerate": _flag(float, "--tolerate", "RATE", "Exit 0 up to this share of failures, 0 to 1. [default: 0]"),
    "delay": _flag(float, "--delay", "S", "Seconds between requests to a host. [default: 1]"),
    "render": _flag(bool, "--render/--no-render", None, "Use a browser for pages that need one. [default: render]"),
    "allow_private": _flag(bool, "--allow-private", None, "Fetch private and loopback addresses too."),
    "since": _flag(str, "--since", "WHEN", "Skip entries dated before this date, or this long ago: 2d."),
    "refresh": _flag(str, "--refresh", "AGE", "Fetch again the articles whose outcome is this old: 6h."),
    "log_format": _flag(str, "--log-format", "NAME", "Log to stderr, as plain or json."),
    "every": _flag(str, "--every", "AGE", "Time between polls. [default: 10m]"),
    "host": _flag(str, "--host", "H", "Beyond loopback, a token is needed. [default: 127.0.0.1]"),
    "port": _flag(int, "--port", "P", "0 takes a free one. [default: 8765]"),
}

ANALYSING = ("store", "workers", "timeout", "tier")
FETCHING = ("delay", "render", "allow_private")
RUNNING = ("blobs", "cluster", "tolerate")


def from_flags(*names: str) -> Group:
    return Group({name: _FLAGS[name] for name in names}, load_settings)


StoreSettings = Annotated[Settings, from_flags("store")]
