"""What one article costs through each interface, beside `deconstruct`: `python -m benchmarks.interfaces CORPUS`.

Each way gets the same pages, once each and after a warm-up, from a server on loopback. It needs the `mcp` extra.
"""

import argparse
import asyncio
import os
import re
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import aiohttp
from mcp import Client, StdioServerParameters

import parcferme
from benchmarks.extraction import NEWS_SETS
from benchmarks.loads import serving, story, story_page
from benchmarks.processes import PARCFERME, load_note, need_linux
from evaluation.pages import page_bytes
from evaluation.selection import Selection

# No way may leave loopback, so none follows a page's links.
_SETTINGS = {"allow_private": "true", "delay": "0", "render": "false", "retries": "0", "max_pages": "1", "workers": "1"}
_LEADS_AWAY = re.compile(rb"(?i)amphtml|http-equiv")
_WARM_UP_STEP = 6  # Every sixth news page is read before the clock starts, and is not timed.
_LARGE_PARAGRAPHS = 1500

Way = Callable[[str, bytes], Awaitable[object]]


def pages_by_size(corpus: Path, sample: int) -> dict[str, list[bytes]]:
    sets = Selection(corpus, NEWS_SETS, sample=sample).page_sets()
    news = [_LEADS_AWAY.sub(b"inert", page_bytes(corpus / "pages", row)) for rows in sets.values() for row in rows]
    long_stories = ("".join(story(first + n)[1] for n in range(_LARGE_PARAGRAPHS // 3)) for first in (0, 1000, 2000))
    return {
        "warm-up": news[::_WARM_UP_STEP],
        "small": [story_page(number).encode() for number in range(30)],
        "news": [page for number, page in enumerate(news) if number % _WARM_UP_STEP],
        "large": [story_page(0).replace("</article>", f"{more}</article>").encode() for more in long_stories],
    }


@asynccontextmanager
async def open_ways(store: str) -> AsyncIterator[dict[str, Way]]:
    agent = StdioServerParameters(command=sys.executable, args=[*PARCFERME[1:], "mcp"], env=dict(os.environ))
    serve = (*PARCFERME, "serve", "--port", "0", "--store", store)
    server = await asyncio.create_subprocess_exec(*serve, stderr=subprocess.PIPE)
    try:
        root = re.search(r"http://\S+/", (await server.stderr.readline()).decode())[0]
        async with Client(agent) as client, aiohttp.ClientSession(raise_for_status=True) as session:

            async def deconstruct(url: str, html: bytes) -> object:
                return parcferme.deconstruct(html, url)

            async def post(url: str, _: bytes) -> object:
                async with session.post(f"{root}api/v1/deconstruct", json={"url": url}) as reply:
                    return await reply.read()

            yield {
                "deconstruct": deconstruct,
                "read": lambda url, _: asyncio.to_thread(parcferme.read, url),
                "MCP read_article": lambda url, _: client.call_tool("read_article", {"url": url}),
                "HTTP API": post,
            }
    finally:
        server.terminate()
        await server.wait()


async def measure(pages: dict[str, list[bytes]], store: str) -> None:
    bodies = {f"/{size}/story-{n}": body for size, each in pages.items() for n, body in enumerate(each)}
    with serving(1, bodies.get) as ((root,), served):
        async with open_ways(store) as ways:
            print("Median ms by the clock, and what a way adds to `deconstruct` on the same page.\n")
            print("| pages |", " | ".join(ways), "|\n" + "|---" * (len(ways) + 1) + "|")
            for size, each in pages.items():
                taken: dict[str, list[float]] = {name: [] for name in ways}
                for number, body in enumerate(each):
                    for name, way in ways.items():
                        started = time.perf_counter()
                        await way(f"{root}/{size}/story-{number}", body)
                        taken[name].append(1000 * (time.perf_counter() - started))
                if size != "warm-up":
                    print(f"| {size} |", " | ".join(cell(times, taken["deconstruct"]) for times in taken.values()), "|")
            if served.total() != len(bodies) * (len(ways) - 1):
                sys.exit("A way did not fetch its pages, so there is nothing to compare.")


def cell(times: list[float], bare: list[float]) -> str:
    added = median(one - other for one, other in zip(times, bare, strict=True))
    return f"{median(times):.1f}" + (f" ({added:+.1f})" if times is not bare else "")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.interfaces", description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="the folder that holds pages/")
    parser.add_argument("--sample", type=int, default=25, metavar="N", help="pages of each news set")
    args = parser.parse_args()
    need_linux()
    os.environ |= {f"PARCFERME_{name.upper()}": value for name, value in _SETTINGS.items()}
    with TemporaryDirectory() as store:
        asyncio.run(measure(pages_by_size(args.corpus, args.sample), store))
    print(load_note())


if __name__ == "__main__":
    main()
