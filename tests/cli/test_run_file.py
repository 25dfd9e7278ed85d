import asyncio
import json
import resource
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from aiohttp import web

from tests.support import pages
from tests.support.command import LOOPBACK, parcferme, start, wait_until

OUT = Path("out.jsonl")


@pytest.fixture
def held(site):
    """A run of two stories, and the event that lets the second one answer."""
    answer = threading.Event()

    async def reply(request):
        await asyncio.to_thread(answer.wait, 90)
        return web.Response(text=pages.numbered(2), content_type="text/html")

    urls = [site.serve("/1", pages.numbered(1)), site.handle("/2", reply)]
    return ("run", *urls, "-o", OUT, "--workers", 1, *LOOPBACK), answer


def written():
    return sorted(json.loads(line)["input"][-1] for line in OUT.read_text("utf-8").splitlines())


def test_overlapping_runs_leave_each_record_once(held):
    command, answer = held
    with start(*command) as first:
        wait_until(lambda: OUT.exists() and OUT.stat().st_size)
        with start(*command) as second:
            waiting = second.stderr.readline()
            answer.set()
            second.communicate()
        first.communicate()
    assert "Another run is writing" in waiting
    assert (first.returncode, second.returncode, written()) == (0, 0, ["1", "2"])


def test_a_file_that_is_deleted_during_a_run_is_an_error_and_the_next_run_is_whole(held):
    command, answer = held
    with start(*command) as run:
        wait_until(lambda: OUT.exists() and OUT.stat().st_size)
        OUT.unlink()
        answer.set()
        assert "moved, deleted or changed" in run.communicate()[1]
    assert (run.returncode, parcferme(*command).code, written()) == (1, 0, ["1", "2"])


def test_a_write_that_fails_leaves_whole_lines():
    script = """
import sys, parcferme
from pathlib import Path
from parcferme.cli.output import record_writer
record = parcferme.Record.model_validate_json(sys.stdin.read())
with record_writer(Path("out.jsonl"), readable=None) as write:
    while True:
        write(record)
"""
    Path("1").write_text(pages.numbered(1))
    line = parcferme("run", "1").out
    limit = len(line.encode()) * 5 // 2
    done = subprocess.run(
        [sys.executable, "-B", "-c", script],
        input=line,
        capture_output=True,
        encoding="utf-8",
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert "out.jsonl cannot be written: File too large." in done.stderr
    assert OUT.read_text("utf-8") == line * 2
