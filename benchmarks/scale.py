"""CPU time and peak memory on very large and very deep pages: `python benchmarks/scale.py`.

Each reading runs in a process of its own, after a small page has paid for imports and models. Every paragraph and row
holds a marker, and `kept` counts the markers in the text that comes back. Needs Linux or macOS.
"""

import argparse
import resource
import subprocess
import sys
import time
from collections.abc import Callable

MARKER = "Eddering"
LEAD = (
    "<p>The council met on Monday and agreed to repair the harbour wall before the winter storms arrive again.</p>"
    "<p>Work will begin next month, officials said, and should take about eleven weeks to finish.</p>"
    "<p>Boats will moor at the north quay until then, and the ferry will keep to its usual timetable.</p>"
)
TOOLS = ("parcferme", "trafilatura", "resiliparse")


def paragraphs(count: int) -> str:
    return "".join(f"<p>Boat {n} came back to {MARKER} with the tide, its crew said.</p>" for n in range(count))


def table(count: int) -> str:
    rows = (f"<tr><td>{n}</td><td>{MARKER}</td>{f'<td>{n % 97}.5</td>' * 8}</tr>" for n in range(count))
    return f"<table>{''.join(rows)}</table>"


def nested(unit: str) -> Callable[[int], str]:
    return lambda count: unit * count + paragraphs(1)


SHAPES: dict[str, tuple[Callable[[int], str], tuple[int, int]]] = {
    "story": (paragraphs, (200, 2_000)),
    "paragraphs": (paragraphs, (20_000, 200_000)),
    "table": (table, (5_000, 50_000)),
    "open marks": (lambda count: "<p>" + "'a " * count + f"</p>{paragraphs(1)}", (4_000, 40_000)),
    "accents": (lambda count: "<p>a" + "\u0301\u0316" * count + f"</p>{paragraphs(1)}", (8_000, 80_000)),
    "divs": (nested("<div>"), (9_000, 100_000)),
    "spans": (nested("<span>"), (9_000, 100_000)),
    "formatting": (nested("<b><i><a href=/x>"), (3_000, 100_000)),
    "tables": (nested("<table><tr><td>"), (3_000, 100_000)),
    "lists": (nested("<ul><li>"), (4_500, 100_000)),
}


def page(content: str) -> bytes:
    title = "Harbour wall to be repaired"
    return f"<!doctype html><title>{title}</title><article><h1>{title}</h1>{LEAD}{content}</article>".encode()


def read(tool: str, html: bytes) -> str:
    if tool == "parcferme":
        import parcferme

        article = parcferme.extract(html)
        if isinstance(article, parcferme.Failure):
            return f"refused: {article.reason}"
        return f"kept {article.text.count(MARKER):,}" + (f", suspect: {article.suspect}" if article.suspect else "")
    if tool == "trafilatura":
        import trafilatura

        return f"kept {(trafilatura.extract(html) or '').count(MARKER):,}"
    from resiliparse.extract.html2text import extract_plain_text

    return f"kept {extract_plain_text(html.decode(), main_content=True).count(MARKER):,}"


def measure_here(tool: str, shape: str, size: int) -> str:
    read(tool, page(paragraphs(5)))
    html = page(SHAPES[shape][0](size))
    start = time.process_time()
    outcome = read(tool, html)
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{seconds:7.2f} s {peak:6.0f} MB  {outcome}"


def measure_apart(tool: str, shape: str, size: int, cap: float) -> str:
    command = [sys.executable, __file__, "--one", tool, shape, str(size)]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=cap, check=False)
    except subprocess.TimeoutExpired:
        return f"stopped after {cap:g} s"
    if done.returncode:
        return f"failed with status {done.returncode}: " + done.stderr.strip().rpartition("\n")[2]
    return done.stdout.rstrip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--cap", type=float, default=60, help="seconds on the clock for each reading (default: 60)")
    parser.add_argument("--one", nargs=3, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.one:
        tool, shape, size = args.one
        print(measure_here(tool, shape, int(size)))
        return
    for shape in args.shapes:
        for size in SHAPES[shape][1]:
            for tool in args.tools:
                print(f"{shape:<11}{size:>8,}  {tool:<12}{measure_apart(tool, shape, size, args.cap)}", flush=True)


if __name__ == "__main__":
    main()
