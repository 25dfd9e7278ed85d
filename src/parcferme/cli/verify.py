"""`parcferme verify`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from parcferme.cli import options
from parcferme.cli.exits import Exit
from parcferme.cli.reporting import print_line, print_report
from parcferme.cli.setting_flags import StoreSettings
from parcferme.cli.terminal import say, wants_text

if TYPE_CHECKING:
    from parcferme.store.upkeep.verify import StoreFault, Verification


def verify(settings: StoreSettings, readable: options.Readable = None) -> None:
    """Check the accounts, every record and every blob's hash. Exit 1 if anything is wrong."""
    from parcferme.store.store import open_store
    from parcferme.store.upkeep import verify as checks

    def name(fault: "StoreFault") -> None:
        (print_line if wants_text(readable) else say)(f"FAULT {fault.check} {fault.input or '-'}: {fault.message}")

    with open_store(settings) as opened:
        report = checks.verify(opened, name)
    print_report(report, _lines(report), readable)
    raise typer.Exit(Exit.OK if report.clean else Exit.BROKEN)


def _lines(report: "Verification") -> Iterator[str]:
    yield f"Articles: {report.articles}"
    yield f"Containers: {report.containers}"
    yield f"Records checked: {report.records}"
    yield f"Blobs: {report.blobs} sound, {report.pruned_blobs} pruned, {report.stray_blobs} stray"
    yield "The store is clean." if report.clean else f"The store is damaged. Faults: {report.fault_count}."
