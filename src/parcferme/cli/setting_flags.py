"""The flags that stand for settings. Without a flag, the variables and the settings file apply."""

from typing import Annotated

from parcferme.cli.groups import Group
from parcferme.cli.options import optional
from parcferme.settings.loading import load_settings
from parcferme.settings.schema import Settings

_FLAGS = {
    "store": optional(str, "--store", "DIR|URL", "A folder, or a postgresql:// address. [default: parcferme-store]"),
    "blobs": optional(str, "--blobs", "DIR|URL", "Where raw bytes go: s3://BUCKET/PREFIX or a shared folder."),
    "cluster": optional(str, "--cluster", "ADDRESS", "A Dask scheduler, whose workers do the work."),
    "workers": optional(int, "--workers", "N", "Analysis processes. [default: one per core]"),
    "timeout": optional(float, "--timeout", "S", "Seconds for one whole transfer or analysis. [default: 30]"),
    "tier": optional(str, "--tier", "NAME", "default, models or llm. [default: default]"),
    "tolerate": optional(float, "--tolerate", "RATE", "Exit 0 up to this share of failures, 0 to 1. [default: 0]"),
    "delay": optional(float, "--delay", "S", "Seconds between requests to a host. [default: 1]"),
    "render": optional(bool, "--render/--no-render", None, "Use a browser for pages that need one. [default: render]"),
    "allow_private": optional(bool, "--allow-private", None, "Fetch private and loopback addresses too."),
    "since": optional(str, "--since", "WHEN", "Skip entries dated before this date, or this long ago: 2d."),
    "refresh": optional(str, "--refresh", "AGE", "Fetch again the articles whose outcome is this old: 6h."),
    "log_format": optional(str, "--log-format", "NAME", "Log to stderr, as plain or json."),
    "every": optional(str, "--every", "AGE", "Time between polls. [default: 10m]"),
    "brief_at": optional(str, "--brief-at", "TIME", "Post the brief to the webhook daily: '07:00 Asia/Kolkata'."),
    "host": optional(str, "--host", "H", "Beyond loopback, a token is needed. [default: 127.0.0.1]"),
    "port": optional(int, "--port", "P", "0 takes a free one. [default: 8765]"),
}

ANALYSING = ("store", "workers", "timeout", "tier")
FETCHING = ("delay", "render", "allow_private")
RUNNING = ("blobs", "cluster", "tolerate")


def from_flags(*names: str) -> Group:
    return Group({name: _FLAGS[name] for name in names}, load_settings)


StoreSettings = Annotated[Settings, from_flags("store")]
