"""`parcferme copy`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from parcferme.cli import options
from parcferme.cli.exits import Exit
from parcferme.cli.reporting import print_report
from parcferme.cli.setting_flags import StoreSettings
from parcferme.cli.terminal import say
from parcferme.settings.loading import SettingsError
from parcferme.settings.schema import Settings

if TYPE_CHECKING:
    from parcferme.store.upkeep.copy import Copied

To = Annotated[str, typer.Option("--to", metavar="DIR|URL", help="A new folder, an empty database or an earlier copy.")]
ToBlobs = Annotated[
    str | None, typer.Option("--to-blobs", metavar="DIR|URL", help="Where its raw bytes go. [default: in its folder]")
]


def copy(
    to: To,
    settings: StoreSettings,
    to_blobs: ToBlobs = None,
    readable: options.Readable = None,
) -> None:
    """Copy a store whole, as a backup or to move it, and verify the copy. Exit 1 if that finds a fault."""
    from parcferme.store.store import NoPlaceForBlobs, open_store
    from parcferme.store.upkeep.copy import copy_store

    if not to.strip() or (to_blobs is not None and not to_blobs.strip()):
        raise SettingsError("--to and --to-blobs cannot be empty.")
    with open_store(settings) as source:
        try:
            # Not `load_settings`: a configured `blobs` is the source's.
            target = open_store(Settings(store=to, blobs=to_blobs), create=True)
        except NoPlaceForBlobs:
            raise SettingsError("A copy in PostgreSQL needs --to-blobs s3://BUCKET/PREFIX, or a folder.") from None
        with target:
            copied = copy_store(source, target)
    print_report(copied, _lines(copied), readable)
    if not copied.verification.clean:
        say(f"The copy is made, but is damaged. Faults: {copied.verification.fault_count}. Verify the source too.")
        raise typer.Exit(Exit.BROKEN)


def _lines(copied: "Copied") -> Iterator[str]:
    checked = copied.verification
    yield f"Copied {copied.rows} rows and {copied.blobs} blobs."
    yield f"Articles: {checked.articles}"
    yield from (f"FAULT {fault.check} {fault.input or '-'}: {fault.message}" for fault in checked.faults)
    if checked.clean:
        yield "The copy is clean."
