"""The progress bar, and the accounts at the end of a run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from parcferme.model.outcome import Accounts


def account_lines(accounts: Accounts) -> Iterator[str]:
    earlier = f" ({accounts.earlier} already in the store)" if accounts.earlier else ""
    yield f"Articles: {accounts.articles}{earlier}"
    if accounts.containers.admitted:
        yield f"Containers: {accounts.containers}"
    for (status, stage, reason), count in accounts.faults.most_common():
        yield f"  {count:>6} {'suspect' if status == 'SUSPECT' else 'failed '} {stage}/{reason}"
    if accounts.kept:
        yield f"  {accounts.kept:>6} were tried again with a worse result, and keep their earlier record"
    if accounts.other_tier:
        yield f"  {accounts.other_tier:>6} keep a sheet of another tier, which was not made again"
    if accounts.repeats:
        yield f"  {accounts.repeats:>6} repeats of an input above"
    for why, count in accounts.skipped.most_common():
        yield f"  {count:>6} skipped {why}"
    yield from (f"         {line}" for line in accounts.skipped_lines)


@contextmanager
def progress_bar(accounts: Accounts) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.table import Table

    def bar() -> Table:
        tally, line = accounts.articles, Table.grid(padding=(0, 2))
        line.add_row(ProgressBar(tally.admitted or None, tally.admitted - tally.waiting, width=20), str(tally))
        return line

    # Sheets on the same terminal print above the bar. Records in a pipe are left alone.
    console = Console(stderr=True, soft_wrap=True)
    with Live(get_renderable=bar, console=console, transient=True, redirect_stdout=sys.stdout.isatty()):
        yield
