"""`parcferme audit`."""

import json
import sys
from contextlib import nullcontext
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from parcferme.cli import options
from parcferme.cli.exits import Exit
from parcferme.cli.reporting import print_json, print_line
from parcferme.cli.terminal import say, wants_text
from parcferme.model.problem import StageFailed

if TYPE_CHECKING:
    from parcferme.audit.report import AuditTotals, Finding


def audit(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Sheets as JSON, JSON Lines, CSV or XLSX; - for stdin.")],
    pairs: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="FIELD=KEY", help="Where the file keeps a field. May be given several times."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Require points, origins and evidence, and a source that can be checked.")
    ] = False,
    readable: options.Readable = None,
    store: Annotated[str | None, typer.Option("--store", help="Not used: an audit needs no store.")] = None,
) -> None:
    """Find hollow sheets, sheets about walls, and facts that their source lacks. Exit 3 if there are any."""
    from parcferme.audit import report
    from parcferme.audit.fields import NotUnderstood, read_mapping
    from parcferme.settings.loading import current_settings
    from parcferme.sources.base.streams import inflated, opened

    totals = report.AuditTotals()
    show = _print_readable if wants_text(readable) else _print_json
    try:
        mapping = read_mapping(pairs or ())
        with nullcontext(inflated(sys.stdin.buffer.read, "-")) if file == "-" else opened(Path(file), file) as stream:
            records = report.records_in(stream, mapping)
            for finding in report.audit(records, stream.name, totals, mapping, current_settings(), strict=strict):
                show(finding)
    except (NotUnderstood, StageFailed) as error:
        say(error.problem.observed[0] if isinstance(error, StageFailed) else str(error))
        raise typer.Exit(Exit.USAGE) from error
    say(_summary(totals))
    raise typer.Exit(Exit.FAILURES if totals.flawed else Exit.OK)


def _print_json(finding: "Finding") -> None:
    print_json(json.dumps({part.name: getattr(finding, part.name) for part in fields(finding)}, ensure_ascii=False))


def _print_readable(finding: "Finding") -> None:
    from parcferme.sources.base.names import shown

    place = ", ".join(filter(None, (f"row {finding.row}", f"line {finding.line}" if finding.line else "", finding.id)))
    value = shown(json.dumps(finding.value, ensure_ascii=False))
    for line in (f"{place}: {finding.kind}", f"  {finding.field or 'record'} = {value}", f"  {finding.message}"):
        print_line(line)


def _summary(totals: "AuditTotals") -> str:
    from parcferme.audit.fields import POINTS

    sound = totals.records - totals.flawed - totals.honest_failures - totals.passed_unchecked
    lines = [
        f"Records: {totals.records:,} = {sound:,} sound + {totals.honest_failures:,} declared failures"
        f" + {totals.flawed:,} with findings"
        + (f" + {totals.passed_unchecked:,} unchecked" if totals.passed_unchecked else ""),
        "Fields read: " + ", ".join(name if name == key else f"{name}={key}" for name, key in totals.keys.items()),
    ]
    if totals.kinds:
        lines.append("Findings: " + ", ".join(f"{kind} {count:,}" for kind, count in totals.kinds.most_common()))
    unchecked = +totals.unchecked
    if summaries := unchecked.pop(POINTS, 0):
        lines.append(f"Passed on a summary alone, with no points: {summaries:,}. --strict makes these findings.")
    if unchecked:
        counts = ", ".join(f"{name} {count:,}" for name, count in unchecked.items())
        lines.append(f"Passed with no origin or evidence: {counts}. --strict makes these findings.")
    for cause, count in totals.not_compared.most_common():
        rows = totals.first_not_compared[cause]
        named = ", ".join([*map(str, rows), *["…"] * (count > len(rows))])
        lines.append(f"Source unchecked: {count:,} (row {named}). {cause} --strict makes these findings.")
    return "\n".join(lines)
