"""Options that several commands share. None means "not given", so that variables and the settings file can speak."""

from pathlib import Path
from typing import Annotated

from typer import Option

Store = Annotated[
    str | None,
    Option("--store", metavar="DIR|URL", help="A folder, or a postgresql:// address. [default: parcferme-store]"),
]
Blobs = Annotated[
    str | None, Option("--blobs", metavar="DIR|URL", help="Where raw bytes go: s3://BUCKET/PREFIX or a shared folder.")
]
Cluster = Annotated[
    str | None, Option("--cluster", metavar="ADDRESS", help="A Dask scheduler, whose workers do the work.")
]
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
Workers = Annotated[int | None, Option("--workers", metavar="N", help="Analysis processes. [default: one per core]")]
Timeout = Annotated[
    float | None, Option("--timeout", metavar="S", help="Seconds for one whole transfer or analysis. [default: 30]")
]
Delay = Annotated[float | None, Option("--delay", metavar="S", help="Seconds between requests to a host. [default: 1]")]
Render = Annotated[
    bool | None, Option("--render/--no-render", help="Visit script-built and blocked pages in a browser. [default: on]")
]
AllowPrivate = Annotated[bool | None, Option("--allow-private", help="Fetch private and loopback addresses too.")]
Tolerate = Annotated[
    float | None, Option("--tolerate", metavar="RATE", help="Exit 0 up to this share of failures, 0 to 1. [default: 0]")
]
Since = Annotated[
    str | None, Option("--since", metavar="WHEN", help="Skip entries dated before this date, or this long ago: 2d.")
]
Refresh = Annotated[
    str | None, Option("--refresh", metavar="AGE", help="Fetch again the articles whose outcome is this old: 6h.")
]
Tier = Annotated[str | None, Option("--tier", metavar="NAME", help="default, models or llm. [default: default]")]
Json = Annotated[bool, Option("--json", help="Print JSON Lines, even at a terminal.")]
Readable = Annotated[bool, Option("--readable", help="Print readable sheets, even into a pipe.")]
