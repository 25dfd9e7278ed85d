import asyncio
import json
import random
import select
import shutil
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from socketserver import BaseRequestHandler, ThreadingTCPServer

import psutil
import pytest
from distributed import Client

import parcferme as library
from parcferme.engine.cluster.messages import Bookmark
from parcferme.engine.cluster.reading import Cursor, look_at
from parcferme.settings.schema import Settings
from tests.support.command import LOOPBACK, parcferme, start, wait_until
from tests.support.pages import article, numbered
from tests.support.servers import HOST, Cluster, free_ports
from tests.support.site import Site


@pytest.fixture
def cluster(s3):
    with Cluster() as running:
        yield running


@pytest.fixture
def shared(cluster, postgres, s3):
    return "--cluster", cluster.address, "--store", postgres.new_database(), "--blobs", s3.new_prefix()


def test_a_cluster_gives_the_sheets_of_a_local_run_and_can_replay_them(shared, site):
    Path("rows.jsonl").write_text("".join(json.dumps({"id": n, "html": numbered(n)}) + "\n" for n in range(30)))
    Path("page.html").write_text(article())
    inputs = ("rows.jsonl", "page.html", site.serve("/f1/story", numbered(99)), site.serve("/gone", status=404))
    flags = ("--allow-private", "--delay", "0")
    remote, local = parcferme("run", *inputs, *flags, *shared), parcferme("run", *inputs, *flags)
    assert remote.code == 3, remote.err
    assert "33 admitted = 32 OK + 0 suspect + 1 failed + 0 waiting" in remote.err
    assert "canary passed" in remote.err
    assert {each.id: each.sheet for each in remote.records} == {each.id: each.sheet for each in local.records}
    assert "0 changed" in parcferme("replay", *shared).err
    assert parcferme("verify", *shared[2:4]).code == 0
    assert "s3cret" not in remote.err


def test_pacing_holds_across_workers(shared, site):
    """Two hosts, which may be on different workers, both lead to the one that is watched."""
    with Site("localhost") as other:
        urls = [site.serve(f"/a{n}", numbered(n)) for n in range(3)]
        for n in range(3):
            urls.append(other.serve(f"/b{n}", status=302, headers={"Location": site.serve(f"/b{n}", numbered(n))}))
        assert parcferme("run", *urls, "--allow-private", "--delay", "0.6", *shared).code == 0
    times = sorted(hit.at for hit in site.hits)
    assert min(later - earlier for earlier, later in pairwise(times)) > 0.4


def test_a_worker_with_other_weights_is_refused_by_name():
    other = Path(shutil.copytree(Path(library.__file__).parent, "other/parcferme")).absolute()
    with next(other.rglob("body.npz")).open("ab") as weights:
        weights.write(b"retrained")
    Path("page.html").write_text(article())
    with Cluster(workers=0) as cluster:
        cluster.add_worker("stale-one", PYTHONPATH=str(other.parent))
        ran = parcferme("run", "page.html", "--cluster", cluster.address)
    assert (ran.code, ran.records) == (1, [])
    assert "stale-one" in ran.err
    assert "weights body is" in ran.err


@pytest.fixture(scope="module")
def lone():
    """One worker, for tests that leave it alive. Their store is a folder."""
    with Cluster(workers=1) as running:
        yield running


def hanging(site, path):
    async def never(request):
        await asyncio.Event().wait()

    return site.handle(path, never)


def test_a_slow_host_holds_up_no_other_and_ctrl_c_leaves_nothing_behind(lone, site):
    with Site("localhost") as slow:
        urls = [hanging(slow, f"/{n}") for n in range(40)] + [site.serve(f"/{n}", numbered(n)) for n in range(20)]
        running = start("run", *urls, *LOOPBACK, "--timeout", "600", "--cluster", lone.address)
        assert {json.loads(running.stdout.readline())["input"] for _ in range(20)} == set(urls[40:])
        worker = psutil.Process(lone.workers[0].pid)
        assert worker.children()
        running.send_signal(signal.SIGINT)
        _, said = running.communicate(timeout=90)
        assert running.returncode == 130
        assert "60 admitted = 20 OK + 0 suspect + 0 failed + 40 waiting" in said
        assert "Traceback" not in said
        wait_until(lambda: not worker.children(), 30)


def test_watch_and_retry_work_on_a_cluster(lone, site):
    story = site.serve("/f1/story", status=404)
    feed = f"<rss version='2.0'><channel><title>Gridline</title><item><link>{story}</link></item></channel></rss>"
    flags = (*LOOPBACK, "--cluster", lone.address)
    watched = parcferme("watch", "--once", site.serve("/feed", feed, content_type="application/rss+xml"), *flags)
    assert [record.fault.reason for record in watched.records] == ["not_found"], watched.err
    site.serve("/f1/story", article())
    retried = parcferme("retry", *flags)
    assert (retried.code, [record.status for record in retried.records]) == (0, ["OK"]), retried.err


def test_files_that_a_worker_cannot_see_are_read_by_the_coordinator(lone):
    """The list names a page in the coordinator's working folder, which is not the worker's."""
    Path("lists").mkdir()
    Path("lists/pages.txt").write_text(f"{Path('near.html').absolute()}\nfar.html\n")
    Path("near.html").write_text(numbered(1))
    Path("far.html").write_text(numbered(2))
    ran = parcferme("run", "lists/pages.txt", "--cluster", lone.address)
    assert (ran.code, [record.status for record in ran.records]) == (0, ["OK", "OK"]), ran.err
    assert "A worker cannot see" in ran.err


def test_a_worker_that_takes_over_a_file_it_cannot_see_does_not_call_that_its_end():
    rows = Path("rows.jsonl").absolute()
    lines = [json.dumps({"id": f"{n:03}", "html": f"<p>{n:03}</p>"}) + "\n" for n in range(300)]
    rows.write_text("".join(lines))
    start = Bookmark(str(rows), "rows.jsonl", look_at(str(rows)))
    later = start.after(Cursor(start, Settings()).take())
    assert later.count + len(Cursor(later, Settings()).take()) == 302
    rows.write_text("".join(reversed(lines)))
    assert Cursor(later, Settings()).take() is None
    rows.unlink()
    assert Cursor(later, Settings()).take() is None


def test_page_bytes_do_not_pass_through_the_coordinator(lone, site):
    """All that the coordinator says to the cluster, and hears from it, goes through a relay that counts it."""
    pages = [article(after=f"<!-- {random.Random(n).randbytes(200_000).hex()} -->") for n in range(10)]
    Path("rows.jsonl").write_text("".join(json.dumps({"id": n, "html": pages[n]}) + "\n" for n in range(5)))
    urls = [site.serve(f"/{n}", pages[n]) for n in range(5, 10)]
    with relay(lone.port) as (port, carried):
        ran = parcferme("run", "rows.jsonl", *urls, *LOOPBACK, "--cluster", f"tcp://{HOST}:{port}")
    assert (ran.code, len(ran.records)) == (0, 10), ran.err
    assert "cannot see" not in ran.err
    print(sum(carried), "bytes carried for", sum(map(len, pages)))
    assert sum(len(record.article.text) for record in ran.records) < sum(carried) < len(pages[0])


@contextmanager
def relay(target):
    carried = []

    class Handler(BaseRequestHandler):
        def handle(self):
            with socket.create_connection((HOST, target)) as far, suppress(ConnectionError):
                other = {far: self.request, self.request: far}
                while chunk := (side := select.select(list(other), [], [])[0][0]).recv(65536):
                    carried.append(len(chunk))
                    other[side].sendall(chunk)

    with ThreadingTCPServer((HOST, 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server.server_address[1], carried
        server.shutdown()


def test_a_missing_cluster_is_named_while_the_run_waits(monkeypatch):
    monkeypatch.setenv("PARCFERME_PATIENCE", "8")
    Path("page.html").write_text(article())
    with Cluster(workers=0) as empty:
        for address, lack in ((empty.address, "has no workers"), (f"{HOST}:{free_ports(1)[0]}", "is not answering")):
            ran = parcferme("run", "page.html", "--cluster", address)
            assert (ran.code, ran.records) == (1, [])
            assert f"{address} {lack}. Waiting for up to 8 s." in ran.err
            assert "Traceback" not in ran.err


def test_a_worker_with_no_room_for_temporary_files_says_so():
    Path("big.xlsx").write_bytes(b"PK\x03\x04" + bytes(3_000_000))
    with Cluster(workers=0) as cluster:
        psutil.Process(cluster.add_worker("cramped").pid).rlimit(psutil.RLIMIT_FSIZE, (2_000_000, 2_000_000))
        ran = parcferme("run", "big.xlsx", "--cluster", cluster.address)
    assert (ran.code, [record.fault.reason for record in ran.records]) == (3, ["too_large"]), ran.err
    assert "Articles: 0 admitted" in ran.err
    assert "File too large" in ran.out


def test_an_input_that_kills_each_worker_fails_alone(site):
    with Cluster(workers=1) as cluster:

        async def kill_the_worker(request):
            cluster.kill(cluster.workers.pop())
            cluster.workers.append(cluster.add_worker())
            await asyncio.Event().wait()

        urls = site.handle("/deadly", kill_the_worker), site.serve("/sound", article())
        said, _ = start("run", *urls, *LOOPBACK, "--cluster", cluster.address).communicate(timeout=400)
    faults = {row["input"]: row["fault"] and row["fault"]["reason"] for row in map(json.loads, said.splitlines())}
    assert faults == {urls[0]: "worker_crashed", urls[1]: None}
    assert site.count("/deadly") == 5


def test_a_worker_that_does_not_share_the_folder_of_blobs_stops_the_run(lone):
    Path("page.html").write_text(article())
    coordinator = start("run", "-", "--cluster", lone.address, "--store", "desk")
    wait_until(lambda: list(Path("desk").rglob(".run-*")))
    next(Path("desk").rglob(".run-*")).rename("elsewhere")  # As the worker would find a folder of its own.
    said, complaint = coordinator.communicate(f"{Path('page.html').absolute()}\n", timeout=120)
    assert (coordinator.returncode, said) == (1, "")
    assert "does not share the folder" in complaint


def test_the_profiler_that_can_deadlock_python_3_11_is_stopped(lone):
    Path("page.html").write_text(article())
    assert parcferme("run", "page.html", "--cluster", lone.address).code == 0
    with Client(lone.address) as client:
        profiling = client.run(lambda dask_worker: dask_worker.periodic_callbacks["profile"].is_running())
    assert list(profiling.values()) == [sys.version_info >= (3, 12)]


LOSE_THE_CONNECTION = """
import asyncio, logging, os, sys
from parcferme.settings.schema import Settings
from parcferme.engine.cluster.link import Link

async def main():
    link = Link(Settings(cluster=sys.argv[1]))
    keeping = asyncio.create_task(link.keep())
    before = await link.call(os.getpid)
    sender = link._client.scheduler_comm
    sender.send({"op": "heartbeat-client"})
    sender.comm.abort()
    await sender.stopped.wait()
    print(before == await link.call(os.getpid))
    logging.getLogger("distributed.batched").error("Another fault", exc_info=ValueError())
    keeping.cancel()
    await link.close()

asyncio.run(main())
"""


def test_a_connection_lost_with_a_message_waiting_shows_no_traceback(lone):
    """Chance decides whether a killed scheduler leaves a message unsent, so the script cuts the connection itself."""
    ran = subprocess.run([sys.executable, "-c", LOSE_THE_CONNECTION, lone.address], capture_output=True, text=True)
    assert ran.stdout == "True\n", ran.stderr
    assert "Traceback" not in ran.stderr
    assert "Another fault" in ran.stderr
