"""`parcferme explain`."""

import shlex
import subprocess
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from parcferme.cli import options
from parcferme.cli.reporting import print_report
from parcferme.cli.setting_flags import StoreSettings
from parcferme.formats.times import minute

if TYPE_CHECKING:
    from parcferme.store.queries.provenance import History, PastOutcome
    from parcferme.watch.explain import Explanation

_VERDICTS = {"present": "present", "cannot_tell": "cannot tell"}


def explain(
    name: Annotated[str, typer.Argument(metavar="INPUT", help="A URL, a path or a record's id.")],
    settings: StoreSettings,
    expect: Annotated[
        str | None, typer.Option("--expect", metavar="PHRASE", help="Name the stage at which this phrase was lost.")
    ] = None,
    readable: options.Readable = None,
) -> None:
    """Say what became of one story: where it came from, each attempt, and what to do."""
    from parcferme.store.store import open_store
    from parcferme.watch.explain import explain as explained
    from parcferme.watch.explain_phrase import EmptyPhrase

    with open_store(settings) as opened:
        try:
            report = explained(opened, name, expect)
        except EmptyPhrase as error:
            raise typer.BadParameter(f"{error}.", param_hint="--expect") from error
    store = settings.store if "store" in settings.model_fields_set else None
    print_report(report, _lines(report, store), readable)


def _lines(report: "Explanation", store: str | None) -> Iterator[str]:
    yield report.asked
    yield report.summary
    if trace := report.expected:
        yield f'"{trace.phrase}": {_VERDICTS.get(trace.verdict, f"lost at {trace.verdict}")}. {trace.detail}'
    if report.history:
        yield from _history_lines(report.history)
    steps = [report.advice] if report.advice else []
    if report.command:
        # A database's address may hold a password.
        where = ("--store", store) if store and "@" not in store else ()
        join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        steps.append(join(("parcferme", report.command[0], *where, *report.command[1:])))
    for heading, lines in (
        ("Observed", report.observed),
        ("Inferred", report.inferred),
        ("Other inputs that may be meant", [f"{each.id}  {each.name}" for each in report.also]),
        ("What to do", steps),
    ):
        if lines:
            yield from ("", heading, *(f"  {part}" for line in lines for part in line.splitlines()))


def _history_lines(history: "History") -> Iterator[str]:
    yield from ("", "Came from", f"  admitted {minute(history.admitted_at)} as {history.id}")
    for container in history.came_from:
        yield f"  from the {container.kind} {container.name}"
    if not history.came_from:
        yield "  given directly"
    if history.outcomes:
        yield ""
        yield f"Outcomes (after {history.earlier_outcomes} earlier ones)" if history.earlier_outcomes else "Outcomes"
    for outcome in history.outcomes:
        yield from _outcome_lines(outcome)


def _outcome_lines(outcome: "PastOutcome") -> Iterator[str]:
    why = f" {outcome.fault.stage}/{outcome.fault.reason}" if outcome.fault else ""
    notes = outcome.kind.replace("_", " ") + (", current" if outcome.current else "")
    yield f"  {minute(outcome.decided_at)}  {outcome.status}{why} ({notes})  {outcome.title or ''}".rstrip()
    for attempt in outcome.attempts:
        yield f"    {attempt.step:<16} {attempt.outcome:<21} {attempt.counts} in {attempt.seconds:.2f} s"
    if children := outcome.children:
        skips = "".join(f", {count} skipped {reason}" for reason, count in children.skipped.items())
        yield f"    {children.admitted} admitted ({children.new} new), {children.repeats} repeats{skips}"
        if outcome.current:  # A feed skips the same entries at every poll.
            yield from (f"      {line}" for line in children.skipped_lines)
