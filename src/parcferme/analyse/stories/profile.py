"""What is kept of a report to compare it with others. Light to import, because a run's coordinator compares them.

Profiles are stored, so their layout and hashes are part of the store's format: changing them needs a migration.
"""

import struct
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple, Self

from parcferme.formats.times import in_utc

WEIGHT_BITS = 8
FULL_WEIGHT = (1 << WEIGHT_BITS) - 1
"""A weighted term is a 24-bit hash, then its weight from 0 to this. A list of them has length 1 as a vector."""
FULL_STEP = 127
DAY_SECONDS = 86_400

_HEAD = struct.Struct("<?qq3s5B")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class Profile(NamedTuple):
    """That of a failed input has only its times and the words of its title."""

    is_dated: bool
    at: int
    """When it was published, or else read, in seconds since 1970."""
    read_at: int
    language: str = ""
    words: tuple[int, ...] = ()
    """Weighted terms, heaviest first."""
    anchors: tuple[int, ...] = ()
    """Weighted terms for what survives translation: numbers, and the consonants of names."""
    headline: tuple[int, ...] = ()
    """The hashes of the title's words, without its numbers."""
    results: tuple[int, ...] = ()
    """The hashes of the scores and decimal figures in its opening."""
    directions: tuple[int, ...] = ()
    """The fixed directions that `meaning` is nearest to, by which its translations are looked up."""
    meaning: bytes = b""
    """A multilingual vector in signed bytes, at any length."""

    def packed(self) -> bytes:
        lists = (self.words, self.anchors, self.headline, self.results, self.directions)
        head = _HEAD.pack(self.is_dated, self.at, self.read_at, self.language.encode(), *map(len, lists))
        numbers = [number for each in lists for number in each]
        return head + struct.pack(f"<{len(numbers)}I", *numbers) + self.meaning

    @classmethod
    def unpacked(cls, packed: bytes) -> Self:
        is_dated, at, read_at, language, *sizes = _HEAD.unpack_from(packed)
        numbers, start, lists = struct.unpack_from(f"<{sum(sizes)}I", packed, _HEAD.size), 0, []
        for size in sizes:
            lists.append(numbers[start : start + size])
            start += size
        words, anchors, headline, results, directions = lists
        code, meaning = language.rstrip(b"\0").decode(), packed[_HEAD.size + 4 * start :]
        return cls(is_dated, at, read_at, code, words, anchors, headline, results, directions, meaning)

    @property
    def moment(self) -> datetime:
        return _EPOCH + timedelta(seconds=self.at)


def timed(published: datetime | date | None, read_at: datetime) -> Profile:
    """A profile with nothing but its times. A bare date stands for its midnight in UTC."""
    return Profile(published is not None, _seconds(published or read_at), _seconds(read_at))


def _seconds(when: datetime | date) -> int:
    return ((in_utc(when) or _EPOCH) - _EPOCH) // timedelta(seconds=1)
