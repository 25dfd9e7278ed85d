"""Streams the XML parts of an XLSX file, and refuses compression bombs."""

import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.settings.schema import MEGABYTE
from parcferme.sources.base.names import invalid, over_limit
from parcferme.sources.base.streams import CHUNK_BYTES, Stream, too_large
from parcferme.sources.rows.unread_types import SAVE_AS_TABLE
from parcferme.sources.tables.scratch import scratch_file

OLD_WORKBOOK_MAGIC = b"\xd0\xcf\x11\xe0"
MAX_WORKBOOK_BYTES = 1024 * MEGABYTE
"""Several sheets of Excel's million rows."""
MAX_INFLATION = 100
"""Real sheets inflate 5 to 30 times; a bomb, about 1,000 times."""
SMALL_WORKBOOK_BYTES = 16 * MEGABYTE
"""Up to this inflated size, any ratio is harmless."""
MAX_XML_DEPTH = 64
MAX_ELEMENTS = 100_000
"""In one row or text: Excel's 16,384 cells, each with a few elements."""


@dataclass(frozen=True, slots=True)
class Package:
    archive: ZipFile
    name: str
    max_bytes: int
    members: Mapping[str, str]
    """The zip's own name for each part."""

    def has(self, part: str) -> bool:
        return _part_key(part) in self.members

    def chunks(self, part: str) -> Iterator[bytes]:
        try:
            with self.archive.open(self.members.get(_part_key(part), part)) as file:
                while chunk := file.read(CHUNK_BYTES):
                    yield chunk
        except (KeyError, BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
            raise self.damaged(f"{part}: {error}") from error

    def damaged(self, cause: str) -> StageFailed:
        return StageFailed(invalid(f"{self.name} is a damaged workbook ({cause})."))

    def elements(self, part: str, tags: Collection[str]) -> Iterator[Element]:
        """Yield each element that has one of `tags`, with its children. Names have no namespace prefix."""
        inside: list[Element] = []
        done: list[Element] = []
        builder = TreeBuilder()
        depth = held = unyielded = 0

        def start(name: str, attributes: dict[str, str]) -> None:
            nonlocal depth, held
            depth, held, tag = depth + 1, held + 1 if inside else 0, name.rpartition(":")[2]
            if depth > MAX_XML_DEPTH or held > MAX_ELEMENTS:
                raise StageFailed(over_limit(f"{self.name}: {part} is nested too deeply or widely."))
            if inside or tag in tags:
                bare = {key.rpartition(":")[2]: value for key, value in attributes.items()}
                inside.append(builder.start(tag, bare))

        def end(_: str) -> None:
            nonlocal builder, depth, unyielded
            depth -= 1
            if inside:
                element = builder.end(inside.pop().tag)
                if not inside:
                    done.append(element)
                    builder = TreeBuilder()
            if not inside:
                unyielded = 0

        def text(piece: str) -> None:
            if inside:
                builder.data(piece)

        def refuse(*_: object) -> None:
            raise self.damaged(f"{part} declares XML entities or a document type, which no spreadsheet does")

        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text, refuse
        try:
            for chunk in self.chunks(part):
                unyielded += len(chunk)
                if unyielded > self.max_bytes + 2 * CHUNK_BYTES:
                    raise StageFailed(too_large(f"A row or text of {self.name}", self.max_bytes))
                parser.Parse(chunk, False)
                yield from done
                done.clear()
            parser.Parse(b"", True)
        except (expat.ExpatError, LookupError, ValueError) as error:
            yield from done
            raise self.damaged(f"{part}: {error}") from error
        yield from done


@contextmanager
def unpacked(stream: Stream, max_bytes: int) -> Iterator[Package]:
    """A zip file is read from its end, so a copy on disk serves for pipes too."""
    if stream.head.startswith(OLD_WORKBOOK_MAGIC):
        observed = f"{stream.name} is an old Office file (.xls), or is protected by a password."
        raise StageFailed(Problem(Reason.UNSUPPORTED_TYPE, [observed], advice=SAVE_AS_TABLE))
    with scratch_file(stream.name) as copy:
        while chunk := stream.read(CHUNK_BYTES):
            copy.write(chunk)
            if copy.tell() > MAX_WORKBOOK_BYTES:
                raise StageFailed(over_limit(f"{stream.name} is over {MAX_WORKBOOK_BYTES:,} bytes."))
        copy.flush()  # Otherwise a full disk would be reported below as a damaged workbook.
        packed = copy.tell()
        try:
            archive = ZipFile(copy)
        except (BadZipFile, NotImplementedError, ValueError, OSError) as error:
            raise StageFailed(invalid(f"{stream.name} is a damaged or cut-off workbook ({error}).")) from error
        with archive:
            size = sum(part.file_size for part in archive.infolist())
            if size > max(SMALL_WORKBOOK_BYTES, MAX_INFLATION * packed):
                observed = f"{stream.name} would inflate from {packed:,} to {size:,} bytes, over {MAX_INFLATION} times."
                raise StageFailed(over_limit(observed, advice='Save it as "CSV UTF-8".'))
            members = {_part_key(member): member for member in archive.namelist()}
            yield Package(archive, stream.name, max_bytes, members)


def _part_key(name: str) -> str:
    """Letter case does not count in a part's name, and some writers use Windows' backslashes."""
    return name.replace("\\", "/").lstrip("/").lower()
