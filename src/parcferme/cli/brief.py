"""`parcferme brief`."""

from pathlib import Path
from typing import Annotated

import typer

from parcferme.cli.output import text_output
from parcferme.cli.selecting import Filters, selection_of
from parcferme.cli.setting_flags import StoreSettings
from parcferme.cli.terminal import say


def brief(
    filters: Filters,
    settings: StoreSettings,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", dir_okay=False, help="Write the brief here: .md or .html."),
    ] = None,
    format: Annotated[
        str | None, typer.Option(metavar="NAME", help="markdown, html or text. [default: by the file's suffix]")
    ] = None,
    words: Annotated[
        int | None, typer.Option(metavar="N", help="About how long it is. [default: 1000]", show_default=False)
    ] = None,
) -> None:
    """Write one page on the top stories and on what was lost. By default, of the last 24 hours that hold anything."""
    from parcferme.briefing.compose import WORDS, compose_brief
    from parcferme.briefing.formats import writer_for
    from parcferme.briefing.lines import BadBrief
    from parcferme.store.store import open_store
    from parcferme.watch.choosing import update_stories

    try:
        write = writer_for(format or (output.suffix if output else None))
        with open_store(settings) as store:
            update_stories(store, say)
            lines = compose_brief(store, selection_of(store, filters), WORDS if words is None else words)
    except BadBrief as error:
        raise typer.BadParameter(str(error)) from error
    text_output(output, write(lines))
