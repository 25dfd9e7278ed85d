"""`parcferme watch`."""

import logging
import os
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from parcferme.cli import options
from parcferme.cli.following import follow
from parcferme.cli.logs import start_logging
from parcferme.cli.output import watch_output
from parcferme.cli.setting_flags import ANALYSING, FETCHING, RUNNING, from_flags
from parcferme.formats.addresses import web_address
from parcferme.settings.loading import SettingsError
from parcferme.settings.schema import Settings


def watch(
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE", help="Feeds, sitemaps, home pages, OPML, or lists of these.")
    ],
    settings: Annotated[
        Settings, from_flags("every", "brief_at", *ANALYSING, *FETCHING, *RUNNING, "since", "refresh", "log_format")
    ],
    once: Annotated[bool, typer.Option("--once", help="Poll once and exit as run does, for cron.")] = False,
    metrics_port: Annotated[
        int | None, typer.Option(metavar="PORT", min=1, max=65535, help="Serve Prometheus metrics on loopback.")
    ] = None,
    metrics_file: Annotated[
        Path | None, typer.Option(metavar="FILE", dir_okay=False, help="Keep Prometheus metrics in this file.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", dir_okay=False, help="Append JSON Lines here."),
    ] = None,
    readable: options.Readable = None,
) -> None:
    """Poll sources for new articles, and raise an alert when one of them, or the line, breaks."""
    from parcferme.watch.start import start_watch

    if settings.webhook and not web_address(settings.webhook.get_secret_value()):
        raise SettingsError("The webhook setting is not an http or https address.")
    if settings.brief_at and not settings.webhook:
        raise SettingsError("brief_at needs a webhook to post the brief to: set PARCFERME_WEBHOOK.")
    if "-" in sources and not once:
        raise typer.BadParameter("Standard input cannot be read again at each poll. Name a file.", param_hint="SOURCE")
    for flag, path in (("--output", output), ("--metrics-file", metrics_file)):
        if path and os.path.realpath(path) in map(os.path.realpath, sources):
            raise typer.BadParameter(f"{path} is also a source.", param_hint=flag)
        if path and not path.parent.is_dir():
            raise typer.BadParameter(f"There is no folder {path.parent}.", param_hint=flag)
    start_logging(settings.log_format or "plain")
    with watch_output(output, readable=readable) as destination:
        watching = start_watch(sources, settings, destination, once=once, port=metrics_port, file=metrics_file)
        if once:
            raise typer.Exit(follow(watching, lambda _: None, settings.tolerate))
        try:
            with closing(watching):
                for _ in watching:
                    pass
        except KeyboardInterrupt:
            logging.getLogger("parcferme").info("Stopped. The same command goes on from here.")
