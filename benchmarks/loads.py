"""Work for the benchmarks: short stories of our own, WARC files, and web servers on loopback."""

import asyncio
import gzip
import random
import socket
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import NAMESPACE_URL, uuid5

from aiohttp import web

_WORDS = (
    "harbour bridge school clinic market library ferry museum station tunnel garden mill theatre stadium canal tower "
    "orchard quarry depot hostel bakery foundry chapel pier airfield reservoir workshop nursery gallery vineyard"
)
_THINGS = _WORDS.split()


def story(number: int) -> tuple[str, str]:
    """A title and its paragraphs. Stories differ enough not to count as copies of each other."""
    chance = random.Random(number)

    def things() -> str:
        first, second, third, fourth = chance.sample(_THINGS, 4)
        return f"the {first} {second} and the {third} {fourth}"

    paragraphs = (
        f"The council agreed on Monday to repair {things()} for {chance.randrange(2, 900)} million euros.",
        f"Work on {things()} will take {chance.randrange(2, 90)} weeks, and {things()} will stay open.",
        f"About {chance.randrange(20, 9000)} people use {things()} each day, the mayor said in report {number}.",
    )
    return f"Council to repair {things()}", "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)


def story_page(number: int, padding: str = "") -> str:
    title, paragraphs = story(number)
    return (
        f'<!doctype html><html lang="en"><title>{title}</title><article><h1>{title}</h1>{paragraphs}</article>{padding}'
    )


def write_warc(path: Path, pages: Iterable[tuple[str, bytes]]) -> Path:
    """Gzipped by record if the name ends in `.gz`, as crawlers write them."""
    with path.open("wb") as file:
        for url, body in pages:
            reply = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
            head = (
                f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Record-ID: <{uuid5(NAMESPACE_URL, url).urn}>\r\n"
                f"WARC-Date: 2026-01-05T12:00:00Z\r\nWARC-Target-URI: {url}\r\n"
                f"Content-Type: application/http; msgtype=response\r\nContent-Length: {len(reply)}\r\n\r\n"
            )
            record = head.encode() + reply + b"\r\n\r\n"
            file.write(gzip.compress(record, 6) if path.suffix == ".gz" else record)
    return path


@contextmanager
def serving(hosts: int, page_at: Callable[[str], bytes | None]) -> Iterator[tuple[list[str], Counter[str]]]:
    """Serves from 127.0.0.1 upwards. Yields each host's root address, and a count of the pages served by path."""
    served: Counter[str] = Counter()

    async def reply(request: web.BaseRequest) -> web.Response:
        if (body := page_at(request.path)) is None:
            return web.Response(status=404, text="Not found")
        served[request.path] += 1
        return web.Response(body=body, content_type="text/html")

    async def serve() -> None:
        runner = web.ServerRunner(web.Server(reply, access_log=None))
        await runner.setup()
        for listener in listeners:
            await web.SockSite(runner, listener).start()
        await asyncio.to_thread(finished.wait)
        await runner.cleanup()

    listeners = [socket.create_server((f"127.0.0.{number + 1}", 0)) for number in range(hosts)]
    finished, thread = threading.Event(), threading.Thread(target=lambda: asyncio.run(serve()))
    roots = ["http://{}:{}".format(*listener.getsockname()) for listener in listeners]
    thread.start()
    try:
        yield roots, served
    finally:
        finished.set()
        thread.join()
