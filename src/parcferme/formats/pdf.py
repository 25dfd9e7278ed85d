"""Tells a PDF by its first bytes, whatever its name or declared type."""

import re

_START = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1000}%PDF-")


def is_pdf(head: bytes | bytearray) -> bool:
    return _START.match(head) is not None
