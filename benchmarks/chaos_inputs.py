"""The inputs of the chaos run: short pages of our own in a WARC, JSON Lines, a list of URLs and a feed."""

import asyncio
import json
import random
import threading
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web

from tests.support.pages import PARAGRAPHS, TITLE, article, shell
from tests.support.site import Site

DEADLY_MARK = "this page crashes a library"
DEADLY_ID = "deadly"
_FAILING_SHARE = 0.02
_FEED_ITEMS = 20


@dataclass(frozen=True)
class Inputs:
    arguments: list[str]
    archived: int
    """How many are in the WARC."""


def write_inputs(folder: Path, count: int, chance: random.Random, sites: list[Site], over: threading.Event) -> Inputs:
    """The last site answers its one URL only when the faults are `over`, so that no run ends before them."""
    numbers = iter(range(count))
    fetched, archived = count // 10, count * 6 // 10

    def page() -> str:
        number = next(numbers)
        if chance.random() < _FAILING_SHARE:
            return shell(f'<script src="/app-{number}.js"></script>')
        return article(f"{TITLE} in round {number}", (*PARAGRAPHS[:3], f"Corvane has scored {number + 10} points."))

    async def held_back(_: web.BaseRequest) -> web.Response:
        while not over.is_set():
            await asyncio.sleep(0.2)
        return web.Response(text=article(), content_type="text/html")

    urls = [
        chance.choice(sites[:-1]).serve(f"/f1/{n}", page(), status=404 if chance.random() < _FAILING_SHARE else 200)
        for n in range(fetched)
    ]
    listed = min(_FEED_ITEMS, fetched // 2)
    items = "".join(f"<item><link>{url}</link></item>" for url in urls[:listed])
    feed = f'<rss version="2.0"><channel><title>Gridline</title>{items}</channel></rss>'
    feed_url = sites[0].serve("/feed.xml", feed, content_type="application/rss+xml")
    (folder / "urls.txt").write_text("\n".join([*urls[listed:], sites[-1].handle("/f1/late", held_back)]))
    (folder / "pages.warc").write_bytes(b"".join(_warc_record(n, page()) for n in range(archived)))
    rows = [{"id": f"row-{n}", "html": page()} for n in range(count - fetched - archived - 2)]
    rows.insert(chance.randrange(len(rows)), {"id": DEADLY_ID, "html": article(after=f"<!-- {DEADLY_MARK} -->")})
    (folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return Inputs([feed_url, "urls.txt", "pages.warc", "rows.jsonl"], archived)


def _warc_record(number: int, page: str) -> bytes:
    block = f"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n{page}".encode()
    head = (
        f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://gridline.example/f1/{number}\r\n"
        f"WARC-Date: 2026-03-14T09:00:00Z\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"
