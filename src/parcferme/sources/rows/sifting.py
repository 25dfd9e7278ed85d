"""Skips the rows of a file that are dated before `since`."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta

from parcferme.formats.times import moment_at, utc_now, with_zone
from parcferme.model.inputs import Entry, Input
from parcferme.sources.base.containers import Reader, Skip, Source
from parcferme.sources.base.streams import Stream
from parcferme.sources.rows.row import part_named

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d)[-/.](\d\d)(.{0,30})")


def skipping_old_rows(reader: Reader) -> Reader:
    def read(stream: Stream, source: Source) -> Iterator[Entry | Skip]:
        since = None if source.settings.since is None else moment_at(source.settings.since, utc_now())
        for child in reader(stream, source):
            yield Skip("before_since") if since and isinstance(child, Input) and _is_before(child, since) else child

    return read


def _is_before(item: Input, since: datetime) -> bool:
    """Only by a row's one date column, written year first. 03/04/2026 could be either of two days."""
    dates = [value for key, value in item.extra.items() if part_named(key) == "date"]
    if len(dates) != 1 or not (written := _YEAR_FIRST.fullmatch(str(dates[0]).strip())):
        return False
    try:
        moment = with_zone(datetime.fromisoformat("{}-{}-{}{}".format(*written.groups())))
    except ValueError:
        return False
    return moment < since if written[4] else since - moment >= timedelta(days=1)
