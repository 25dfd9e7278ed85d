"""`parcferme verify`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import typer

from parcferme.cli import options
from parcferme.cli.exits import Exit
from parcferme.cli.reporting import print_line, print_report, wants_text
from parcferme.cli.terminal import say
from parcferme.model.settings_sources import load_settings

if TYPE_CHECKING:
    from parcferme.store.verify import StoreFault, Verification


def verify(store: options.Store = None, as_json: options.Json = False, as_readable: options.Readable = False) -> None:
    """Check the accounts, every record and every blob's hash. Exit 1 if anything is wrong."""
    from parcferme.store import verify as checks
    from parcferme.store.store import open_store

    as_text = wants_text(as_json=as_json, as_readable=as_readable)

    def name(fault: "StoreFault") -> None:
        (print_line if as_text else say)(f"FAULT {fault.check} {fault.input or '-'}: {fault.message}")

    with open_store(load_settings({"store": store})) as opened:
        report = checks.verify(opened, name)
    print_report(report, _lines(report), as_text=as_text)
    raise typer.Exit(Exit.OK if report.clean else Exit.BROKEN)


def _lines(report: "Verification") -> Iterator[str]:
    yield f"Articles: {report.articles}"
    yield f"Containers: {report.containers}"
    yield f"Records checked: {report.records}"
    yield f"Blobs: {report.blobs} sound, {report.pruned_blobs} pruned, {report.stray_blobs} stray"
    yield "The store is clean." if report.clean else f"The store is damaged. Faults: {report.fault_count}."
