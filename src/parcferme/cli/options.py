"""Options that several commands share, about what they write."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

Output = Annotated[
    Path | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        dir_okay=False,
        help="Write the records here: .jsonl, .json, .csv, .parquet or .md.",
    ),
]
Format = Annotated[
    str | None,
    Option("--format", metavar="NAME", help="jsonl, json, csv, parquet or markdown. [default: by the file's suffix]"),
]
Per = Annotated[str | None, Option("--per", metavar="ROW", help="A table's row: article or point. [default: article]")]
Readable = Annotated[
    bool | None,
    Option("--readable/--json", help="Print text for a person, or JSON. [default: text at a terminal, JSON in a pipe]"),
]


def optional(kind: Any, spelling: str, metavar: str | None, help: str) -> Any:
    """The annotation of an option that is None unless it is given."""
    return Annotated[kind | None, Option(spelling, metavar=metavar, help=help)]
