"""Writes a small store for later versions to open: `python -m tests.released.sample`. Run it once for each schema.

The archive holds the store as a folder, its ledger as a PostgreSQL dump, and what this version exported from it.
"""

import asyncio
import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import chdir
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from parcferme.formats.times import utc_now
from parcferme.settings.loading import load_settings
from parcferme.store.ledger.database import REVISIONS
from parcferme.store.store import open_store
from parcferme.watch.incidents import Incidents
from tests.support.command import LOOPBACK, parcferme, start, wait_until
from tests.support.feeds import item, rss
from tests.support.pages import PARAGRAPHS, article, shell
from tests.support.programs import program
from tests.support.served import served
from tests.support.servers import Postgres
from tests.support.site import Site

HINDI = (
    "नगर निगम ने सोमवार को पुराने पुल की मरम्मत के लिए ४ करोड़ रुपये मंजूर किए।",
    "महापौर सुनीता वर्मा ने कहा कि काम अगले महीने शुरू होगा और एक साल में पूरा हो जाएगा।",
    "इस पुल से हर दिन करीब बीस हजार लोग गुजरते हैं और बारिश में यह अक्सर बंद रहता है।",
)
HARBOUR = (
    "The harbour board agreed on Monday to dredge the north channel for 12 million euros.",
    "Work starts in March and will take nine weeks, the board's engineer Tomas Reede said.",
    "About 400 ships use the channel each month, and the largest must wait for the tide.",
)
ROWS = (
    {"id": "wire", "html": article(), "desk": "sport"},
    {"id": "hindi", "title": "पुल की मरम्मत को मंजूरी", "text": "\n\n".join(HINDI)},
    {"id": "untitled", "text": " ".join(reversed(HARBOUR[:2])).replace("harbour", "canal")},
    {"id": "shell", "html": shell()},
)
COPY = {"id": "copy", "html": article("Rookie wins in the rain", PARAGRAPHS[:4])}


def as_lines(*rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows)


def succeed(*arguments, stdin=""):
    ran = parcferme(*arguments, stdin=stdin)
    assert ran.code == 0, ran.err
    return ran.out


def fill(site):
    """Each kind of outcome, a copy, a revision, a feed, a waiting input, an alert and the search index."""
    flags = (*LOOPBACK, "--tolerate", "1")
    succeed("run", "-", *flags, stdin=as_lines(*ROWS))
    succeed("run", "-", *flags, stdin=as_lines(COPY))
    story = site.serve("/business/dredging", article("Harbour to be dredged", HARBOUR))
    feed = site.serve("/feed", rss(item(story), item(site.url("/gone"))), content_type="application/rss+xml")
    succeed("watch", "--once", feed, *flags)
    site.serve("/business/dredging", article("Harbour to be dredged in March", HARBOUR))
    succeed("run", story, "--refresh", "0s", *flags)

    async def never(request):
        await asyncio.Event().wait()

    running = start("run", site.handle("/slow", never), *flags)
    wait_until(lambda: site.count("/slow"))
    running.send_signal(signal.SIGINT)
    running.communicate()
    with open_store(load_settings({}), clock=lambda: utc_now() + timedelta(hours=2)) as store:
        Incidents(store, with_notices=True).check()
    with served() as server:
        assert server.get("/api/v1/records?search=harbour").status == 200


def dump_as_postgresql():
    with Postgres() as server:
        address = server.new_database()
        succeed("copy", "--to", address, "--to-blobs", "unused")
        flags = ("--no-owner", "--inserts", "--exclude-table-data", "facts")
        dump = subprocess.check_output([program("pg_dump"), *flags, address])
    Path("postgresql.sql").write_bytes(re.sub(rb"(?m)^\\(un)?restrict .*", b"", dump))  # Older clients lack these.
    shutil.rmtree("unused")


def main():
    archive = Path(__file__).with_name(f"schema-{REVISIONS[-1]}.zip").absolute()
    if archive.exists():
        raise SystemExit(f"{archive.name} stands for stores that users have. It is never written again.")
    with TemporaryDirectory() as folder, chdir(folder), Site() as site:
        os.environ["PARCFERME_STORE"] = "store"
        fill(site)
        succeed("export", "-o", "records.jsonl")
        Path("status.json").write_text(succeed("status"), encoding="utf-8")
        dump_as_postgresql()
        shutil.make_archive(str(archive.with_suffix("")), "zip")


if __name__ == "__main__":
    main()
