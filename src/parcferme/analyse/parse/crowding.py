"""A quick look for too many different names of tags and attributes, which spares most pages a full scan."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

MAX_NAMES = 5_000
"""Different names of tags and attributes. The parser takes 0.05 s if one element has them all, and 20 s at 100,000."""
STRIDE_BYTES = 13_000
PROBE_BYTES = 1_000
"""A page is probed this far at every stride. A tag with too many attributes is longer than the two together."""
NEAR_TAGS = 4
"""A second probe, this many tags back, usually shows that the earlier ones are closed."""
MAX_READINGS = 4
"""Of the page's length. Stray `<` in scripts look like tags, and may overlap."""
SAFE_SAMPLES = 20
MAX_SAMPLED_NAMES = 200
"""In the tags before the probes, on a page that is long enough for names spread over many tags to matter."""

TAG_REST = r"""((?:[^>=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=)*+)>?"""
_ONE_TAG = re.compile(f"</?[a-zA-Z]{TAG_REST}".encode())
_PLAIN_TAG = re.compile(rb"""<[\w-]++((?:\s++[\w:-]++(?:="[^"]*+"|='[^']*+'|=[\w-]++)?+)*+)\s*+/?>""")
_TAG_END = re.compile(rb"""(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|(?!["'])))*+>""")
_OPENING = re.compile(rb"""\s*+(?:"[^"]*+"?|'[^']*+'?|\Z)""")
_BEFORE_VALUE = b"= \t\n\f\r"
ATTRIBUTE = re.compile(r"""([^\s/=]++)\s*+(?:=\s*+(?:"[^"]*+"|'[^']*+'|\S*+))?""")
# The parser gathers the attributes of all tags named `html` or `body` on one element. Two letters tell them.
_HTML, _BODY = np.frombuffer(b"htbo", "<u2")


def may_be_crowded(markup: bytes, starts: NDArray[np.intp]) -> bool:
    """Whether the page may have too many names. `starts` are the places of `<`; only likely tags are read."""
    if len(markup) < MAX_NAMES or not len(starts):
        return False
    samples = range(STRIDE_BYTES, len(markup), STRIDE_BYTES)
    bounds = starts.searchsorted([0, *samples]).tolist()
    if len(samples) > SAFE_SAMPLES:
        sampled = (_PLAIN_TAG.match(markup, at, at + STRIDE_BYTES) for at in set(starts[np.array(bounds) - 1].tolist()))
        if _count_names(tag[1] for tag in sampled if tag) > MAX_SAMPLED_NAMES:
            return True
    buffer = np.frombuffer(markup, np.uint8)
    lower_names = (
        buffer[2:].take(starts, mode="clip").astype(np.uint16) << 8 | buffer[1:].take(starts, mode="clip") | 0x2020
    )
    gathered = (lower_names == _HTML) | (lower_names == _BODY)
    likely = gathered.copy()
    for sample, (first, end) in zip(samples, pairwise(bounds), strict=True):
        if first < end and _may_be_in_long_tag(markup, sample):
            near = max(first, end - NEAR_TAGS)
            likely[first if _may_be_in_long_tag(markup, int(starts[near])) else near : end] = True
    tags, read = [], 0
    for start, is_gathered in zip(starts[likely].tolist(), gathered[likely].tolist(), strict=True):
        if tag := _ONE_TAG.match(markup, start):
            read += (size := tag.end() - start)
            if read > MAX_READINGS * len(markup):
                return True  # They overlap, and only a scan can tell which of them are tags.
            if is_gathered or size > STRIDE_BYTES:
                tags.append(tag[1])
    return sum(map(len, tags)) > MAX_NAMES and _count_names(tags) > MAX_NAMES


def _may_be_in_long_tag(markup: bytes, at: int) -> bool:
    """Whether a tag that is open here could run on. We may be between its attributes, or inside a quoted value."""
    end = at + PROBE_BYTES
    resumes = [at]
    if opening := _OPENING.match(markup, at, end):  # Its `=` may lie just behind us.
        resumes.append(opening.end())
    for quote in b"\"'":
        if (last := markup.rfind(quote, 1, at)) > 0 and markup[last - 1] in _BEFORE_VALUE:
            resumes.append(markup.find(quote, at, end) + 1 or end)
    return not all(_TAG_END.match(markup, resume, end) for resume in resumes)


def _count_names(tags: Iterable[bytes]) -> int:
    return len({name for tag in tags for name in ATTRIBUTE.findall(tag.decode())})
