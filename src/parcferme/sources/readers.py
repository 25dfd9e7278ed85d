"""The reader for each kind of container."""

from collections.abc import Mapping

from parcferme.sources.base.containers import Reader
from parcferme.sources.base.kinds import FileKind
from parcferme.sources.feeds.opml import read_opml
from parcferme.sources.feeds.read import read_feed
from parcferme.sources.feeds.sitemaps import read_sitemap
from parcferme.sources.rows.json_rows import read_json_rows
from parcferme.sources.rows.lines import read_lines
from parcferme.sources.rows.sifting import skipping_old_rows
from parcferme.sources.tables.read import read_table, read_workbook
from parcferme.sources.warc.read import read_warc

READERS: Mapping[FileKind, Reader] = {
    FileKind.LIST: read_lines,
    FileKind.JSONL: skipping_old_rows(read_lines),
    FileKind.JSON: skipping_old_rows(read_json_rows),
    FileKind.FEED: read_feed,
    FileKind.SITEMAP: read_sitemap,
    FileKind.OPML: read_opml,
    FileKind.TABLE: skipping_old_rows(read_table),
    FileKind.XLSX: skipping_old_rows(read_workbook),
    FileKind.WARC: lambda stream, source: read_warc(stream, source.settings),
}
