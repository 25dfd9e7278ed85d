"""`parcferme watch`."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from parcferme.cli import options
from parcferme.cli.logs import LogFormat, start_logging
from parcferme.cli.output import Write, record_writer
from parcferme.cli.run import follow
from parcferme.model.addresses import web_address
from parcferme.model.settings_sources import SettingsError, load_settings


def watch(
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="Feeds, sitemaps, home pages, OPML, or lists of these.")
    ],
    once: Annotated[bool, typer.Option("--once", help="Poll once and exit as run does, for cron.")] = False,
    every: Annotated[str | None, typer.Option(metavar="AGE", help="Time between polls. [default: 10m]")] = None,
    metrics_port: Annotated[
        int | None, typer.Option(metavar="PORT", min=1, max=65535, help="Serve Prometheus metrics on loopback.")
    ] = None,
    metrics_file: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Keep Prometheus metrics in this file.")
    ] = None,
    log_format: LogFormat = None,
    since: options.Since = None,
    refresh: options.Refresh = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", dir_okay=False, help="Append new records here.")
    ] = None,
    store: options.Store = None,
    blobs: options.Blobs = None,
    cluster: options.Cluster = None,
    workers: options.Workers = None,
    timeout: options.Timeout = None,
    delay: options.Delay = None,
    render: options.Render = None,
    allow_private: options.AllowPrivate = None,
    tolerate: options.Tolerate = None,
    tier: options.Tier = None,
    as_json: options.Json = False,
    as_readable: options.Readable = False,
) -> None:
    """Poll sources for new articles, and raise an alert when one of them, or the line, breaks."""
    from parcferme.watch.start import Watching

    flags = {
        "store": store,
        "blobs": blobs,
        "cluster": cluster,
        "workers": workers,
        "timeout": timeout,
        "delay": delay,
        "render": render,
    }
    flags |= {"since": since, "refresh": refresh, "every": every, "log_format": log_format}
    settings = load_settings(flags | {"allow_private": allow_private, "tolerate": tolerate, "tier": tier})
    if settings.webhook and not web_address(settings.webhook.get_secret_value()):
        raise SettingsError("The webhook setting is not an http or https address.")
    if "-" in sources and not once:
        raise typer.BadParameter("Standard input cannot be read again at each poll. Name a file.", param_hint="SOURCE")
    for flag, path in (("--output", output), ("--metrics-file", metrics_file)):
        if path and os.path.realpath(path) in map(os.path.realpath, sources):
            raise typer.BadParameter(f"{path} is also a source.", param_hint=flag)
        if path and not path.parent.is_dir():
            raise typer.BadParameter(f"There is no folder {path.parent}.", param_hint=flag)
    start_logging(settings.log_format or "plain")
    watching = Watching(sources, settings, once=once, port=metrics_port, file=metrics_file)
    with _appending(output, as_json=as_json, as_readable=as_readable) as write:
        if once:
            raise typer.Exit(follow(watching, lambda done: write(done.record), settings.tolerate))
        try:
            with closing(watching):
                for done in watching:
                    write(done.record)
        except KeyboardInterrupt:
            logging.getLogger("parcferme").info("Stopped. The same command goes on from here.")


@contextmanager
def _appending(path: Path | None, *, as_json: bool, as_readable: bool) -> Iterator[Write]:
    with ExitStack() as stack:
        if path and str(path) != "-":
            try:
                file = stack.enter_context(path.open("a", encoding="utf-8"))
                if _ends_mid_line(path):
                    file.buffer.write(b"\n")
            except OSError as error:
                raise typer.BadParameter(
                    f"{path} cannot be written: {error.strerror}.", param_hint="--output"
                ) from error
            stack.enter_context(redirect_stdout(file))
        yield stack.enter_context(
            record_writer(None, as_json=as_json or bool(path), as_readable=as_readable and not path, brief=True)
        )


def _ends_mid_line(path: Path) -> bool:
    """As after a kill. The next record must not be lost by joining that line."""
    if not path.is_file() or not path.stat().st_size:
        return False
    with path.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        return file.read() != b"\n"
