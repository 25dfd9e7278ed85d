"""`parcferme demo`: our own good and bad pages, served on loopback and processed as in a real run."""

from contextlib import ExitStack
from dataclasses import dataclass
from importlib.resources import files
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from parcferme.cli import options
from parcferme.cli.exits import Exit
from parcferme.cli.following import follow
from parcferme.cli.output import record_writer
from parcferme.cli.terminal import say
from parcferme.engine.progress import Done
from parcferme.engine.start import start_run
from parcferme.model.reasons import Reason
from parcferme.settings.loading import load_settings
from parcferme.settings.schema import Settings


@dataclass(frozen=True, slots=True)
class _Page:
    file: str
    expected: tuple[Reason | None, ...] = (None,)
    status: int = 200
    site: int = 0
    """Each site has a port of its own, and so is a source of its own."""


_BRIEF_WORDS = 250
_PAGES = {
    "/motogp/sarrin-sprint-report": _Page("report-en.html"),
    "/motogp/duarte-denies-morrow": _Page("second-report.html", site=1),
    "/motogp/how-duarte-won": _Page("walled-report.html", (Reason.PAYWALL,), site=2),
    "/f1/neelgarh-grand-prix-hindi": _Page("report-hi.html"),
    "/business/brask-buys-battery-maker": _Page("embedded-json.html"),
    # Without a browser, this one fails and says how to get one.
    "/rally/tervo-wins-in-the-snow": _Page("script-built.html", (None, Reason.JS_SHELL)),
    "/f1/some-race": _Page("forbidden.html", (Reason.ACCESS_DENIED,), 403),
    "/business/halden-seeks-a-buyer": _Page("teaser.html", (Reason.PAYWALL,)),
    "/cricket/final-washed-out": _Page("consent.html", (Reason.CONSENT_WALL,)),
    "/football/story-that-moved": _Page("gone.html", (Reason.NOT_FOUND,)),
}


def demo(
    output: options.Output = None,
    store: Annotated[
        str | None, typer.Option("--store", metavar="DIR", help="Keep the demo's store here. [default: not kept]")
    ] = None,
    readable: options.Readable = None,
) -> None:
    """Run the real line over a few good and bad pages of our own. Exit 0 if each ends as it should."""
    from parcferme.engine.loopback import HOST, StaticPage, serving

    folder = files(__package__) / "demo_pages"
    replies = {path: StaticPage((folder / page.file).read_bytes(), page.status) for path, page in _PAGES.items()}
    replies["/parts/rally.txt"] = StaticPage((folder / "rally-part.html").read_bytes())
    surprises = []
    with (
        ExitStack() as servers,
        TemporaryDirectory(prefix="parcferme-demo-") as scratch,
        record_writer(output, readable=readable) as write,
    ):
        ports = {site: servers.enter_context(serving(replies)) for site in {page.site for page in _PAGES.values()}}
        pages = {f"http://{HOST}:{ports[page.site]}{path}": page for path, page in _PAGES.items()}

        def check_and_write(done: Done) -> None:
            record = done.record
            if (record.fault.reason if record.fault else None) not in pages[record.input].expected:
                surprises.append(record.input)
            write(record)

        # The pages are our own, so the demo also works on a system that allows Chromium no sandbox.
        own = {"delay": 0, "allow_private": True, "browser_sandbox": False}
        settings = load_settings({"store": store or scratch, **own})
        code = follow(start_run(pages, settings), check_and_write, tolerate=1)
        if code is Exit.OK:
            say(f"\n{_brief(settings)}")
    if code is Exit.OK and surprises:
        say(f"These pages did not end as they should, so the line is broken: {', '.join(surprises)}")
        code = Exit.BROKEN
    elif code is Exit.OK:
        say("Each page ended as it should; the failures are the demo's bad pages. Next: parcferme run URL")
    raise typer.Exit(code)


def _brief(settings: Settings) -> str:
    from parcferme.briefing.compose import compose_brief
    from parcferme.briefing.formats import as_text
    from parcferme.engine.stories import group_stories
    from parcferme.store.queries.selection import Selection
    from parcferme.store.store import open_store

    with open_store(settings) as store:
        group_stories(store)
        return as_text(compose_brief(store, Selection(), _BRIEF_WORDS))
