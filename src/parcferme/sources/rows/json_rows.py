"""Rows or addresses in a JSON array, or in objects that span lines, read one at a time."""

import json
import re
from collections.abc import Iterator

from parcferme.model.inputs import Entry
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.sources.base.containers import Skip, Source
from parcferme.sources.base.names import SURROGATE, address_input, invalid, over_limit
from parcferme.sources.base.streams import CHUNK_BYTES, Stream, as_text, too_large
from parcferme.sources.rows.lines import not_utf8
from parcferme.sources.rows.row import BadRows, row_inputs
from parcferme.sources.rows.written_links import links_in_value

DECODER = json.JSONDecoder(strict=False)
_BETWEEN_ROWS = re.compile(r"[\s,]*")


def read_json_rows(stream: Stream, source: Source) -> Iterator[Entry | Skip]:
    file, limit = as_text(stream), max(source.settings.max_bytes, CHUNK_BYTES)
    text, at, line, number, in_array = "", 0, 1, 0, False
    last_line, fault, bad_rows = 0, None, BadRows(source.id)

    def read_more() -> bool:
        nonlocal text, at, fault
        # Doubling keeps the repeated decoding of a long row linear. Small reads lose nothing before a fault.
        wanted, pieces = max(len(text) - at, 1), []
        try:
            while wanted > 0 and not fault and (piece := file.readline(CHUNK_BYTES)):
                pieces.append(piece)
                wanted -= len(piece)
        except StageFailed as failure:
            fault = failure
        if pieces:
            text, at = text[at:] + "".join(pieces), 0
        return bool(pieces)

    while at < len(text) or read_more():
        start = at
        if (gap := _BETWEEN_ROWS.match(text, at)) and gap.end() > at:
            at = gap.end()
        elif text[at] == ("]" if in_array else "["):
            at, in_array = at + 1, not in_array
        else:
            where = f"{source.name}:{line}" + (f" (row {number + 1})" if line == last_line else "")
            try:
                row, at = DECODER.raw_decode(text, at)
            except RecursionError as error:
                raise StageFailed(over_limit(f"{where}: the row is nested too deeply.")) from error
            except ValueError as error:
                if len(text) - at > limit:
                    oversize = too_large(f"The row at {where}, where reading stopped,", limit)
                    raise StageFailed(_broken(error, text, where) or oversize) from error
                if read_more():
                    continue
                cut = (
                    fault.problem if fault else Problem(Reason.TRUNCATED, [f"The file ends in the middle of {where}."])
                )
                raise StageFailed(_broken(error, text, where) or cut) from error
            number, last_line = number + 1, line
            written = text[start:at]
            if SURROGATE.search(written):
                items = [not_utf8(where, written)]
            elif isinstance(row, str):
                items = [address_input(link, where) for link in links_in_value(row.strip()).links or [row]]
            else:
                items = row_inputs(row, where, source.settings)
            yield from (bad_rows.identified(item, written) for item in items)
        line += text.count("\n", start, at)
    if fault:
        raise fault
    if in_array:
        raise StageFailed(Problem(Reason.TRUNCATED, [f"{source.name} ends after row {number:,}, inside its array."]))


def ran_out(error: ValueError, text: str) -> bool:
    """Whether more text could have made it valid JSON."""
    if not isinstance(error, json.JSONDecodeError):
        return False
    return error.msg.startswith("Unterminated string") or len(text) - error.pos <= len("-Infinity")


def _broken(error: ValueError, text: str, where: str) -> Problem | None:
    if ran_out(error, text):
        return None
    cause = error.msg if isinstance(error, json.JSONDecodeError) else error
    return invalid(f"{where}: not valid JSON ({cause}); nothing after it was read.")
