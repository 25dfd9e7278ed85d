import gzip
import random
import tracemalloc
import zlib

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parcferme.formats.inflate import Ending, codings_in, inflate, zstd

PACKERS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("br", lambda data: brotli.compress(data, quality=1)),
    ("zstd", zstd.compress),
]
each_coding = pytest.mark.parametrize(("coding", "pack"), PACKERS)


@given(st.binary(max_size=200), st.sampled_from([1, 5000]), st.lists(st.sampled_from(PACKERS), max_size=3))
def test_any_stack_of_codings_is_undone(unit, times, stack):
    packed = data = unit * times
    for _, pack in stack:
        packed = pack(packed)
    assert inflate(packed, [coding for coding, _ in stack], limit=2**21) == (data, Ending.WHOLE)


@each_coding
@pytest.mark.parametrize("data", [bytes(2**19), random.Random(0).randbytes(2**19)], ids=["zeros", "noise"])
def test_limit_is_exact(coding, pack, data):
    assert inflate(pack(data), [coding], limit=len(data)) == (data, Ending.WHOLE)
    assert inflate(pack(data), [coding], limit=len(data) - 1) == (data[:-1], Ending.OVER_LIMIT)


@each_coding
def test_no_cut_passes_for_whole(coding, pack):
    packed = pack(b"The race was won on the last lap. " * 50)
    assert {inflate(packed[:cut], [coding], limit=9999).ending for cut in range(1, len(packed))} == {Ending.CUT}


@each_coding
def test_bomb_costs_little_more_than_the_limit(coding, pack):
    bomb = pack(bytes(30 * 2**20))
    tracemalloc.start()
    try:
        assert inflate(bomb, [coding], limit=2**20).ending is Ending.OVER_LIMIT
        assert tracemalloc.get_traced_memory()[1] < 5 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("coding", "pack"), [PACKERS[0], PACKERS[-1]])
def test_members_are_joined(coding, pack):
    first = bytes(600_000)
    assert inflate(pack(first) + pack(b"two"), [coding], limit=2**20) == (first + b"two", Ending.WHOLE)
    assert inflate(pack(first) + pack(b"two")[:-1], [coding], limit=2**20).ending is Ending.CUT


def test_text_after_gzip_is_passed_over():
    assert inflate(gzip.compress(b"one") + b"<!-- cached -->", ["gzip"], limit=99) == (b"one", Ending.WHOLE)


@given(st.binary(), st.sampled_from(["gzip", "deflate", "br", "zstd"]))
def test_junk_never_raises_or_passes_the_limit(junk, coding):
    assert len(inflate(junk, [coding], limit=10).body) <= 10


def test_labels():
    assert codings_in("identity, GZIP ,br,utf-8") == ["gzip", "br"]
    assert inflate(b"x", ["gzip"] * 5, limit=9).ending is Ending.TOO_MANY_CODINGS
