"""A record as one line of JSON."""

from parcferme.model.record import Record

# JSON allows these raw, but many readers of JSON Lines take them for the end of a line.
_LINE_BREAKS = {mark.encode(): f"\\u{ord(mark):04x}".encode() for mark in "\x85\u2028\u2029"}


def one_line(record: Record) -> bytes:
    return as_json_line(record.model_dump_json())


def as_json_line(json_text: str) -> bytes:
    line = json_text.encode()
    for mark, escape in _LINE_BREAKS.items():
        line = line.replace(mark, escape)
    return line
