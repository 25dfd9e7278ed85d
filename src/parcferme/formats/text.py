"""Text that JSON, the record and every database can hold."""

import re

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """NULs and lone surrogates become U+FFFD, so that offsets stay as they were."""
    return _UNSTORABLE.sub("\ufffd", text)
