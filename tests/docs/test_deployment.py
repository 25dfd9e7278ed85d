"""The deployment page's commands, against real PostgreSQL, S3 and Dask over TLS."""

from contextlib import ExitStack
from pathlib import Path

import parcferme
from scripts.reference_pages import DOCS
from tests.support.manual import blocks, commands, finished, on_loopback, shell
from tests.support.pages import article
from tests.support.programs import program
from tests.support.servers import HOST, free_ports

PAGE = DOCS / "deployment.md"
DATABASE, BUCKET = "postgresql://parcferme@db.internal/news", "s3://news-raw/pages"


def test_a_cluster_runs_over_tls(postgres, s3):
    Path("crawl").mkdir()
    Path("crawl/story.html").write_text(article(), encoding="utf-8")
    (port,) = free_ports(1)
    places = {"10.0.0.2": HOST, "10.0.0.3": HOST, "8786": port, ":8787": ":0", "--nthreads 16": "--nthreads 1"}
    places |= {f"{DATABASE}?sslmode=verify-full": postgres.new_database(), BUCKET: s3.new_prefix()}
    places |= {"/data/crawl": "crawl"}
    (certificate,) = commands(PAGE, "openssl")
    (variables,) = (block for block in blocks(PAGE, "sh") if "REQUIRE_ENCRYPTION" in block)
    (run,) = (line for line in commands(PAGE, "parcferme") if "--cluster" in line)
    assert finished(certificate)[0] == 0
    with ExitStack() as servers:
        for line in commands(PAGE, "dask"):
            servers.callback(servers.enter_context(shell(f"{variables}exec {on_loopback(line, places)}")).kill)
        code, said = finished(variables + on_loopback(run, places))
    assert (code, "1 admitted = 1 OK" in said) == (0, True), said


def test_a_store_is_copied_backed_up_and_restored(postgres, s3):
    list(parcferme.run({"id": "story", "html": article()}))
    places = {DATABASE: postgres.new_database(), BUCKET: s3.new_prefix(), "/backups/": "backups/"}
    lines = [line for line in commands(PAGE, "parcferme", "pg_dump", "pg_restore") if "--cluster" not in line]
    for line in lines:
        if line.startswith("pg_restore"):
            places[DATABASE] = postgres.new_database()
        code, said = finished(on_loopback(line, places), Path(program("pg_dump")).parent)
        assert code == 0, f"{line}\n{said}"
    assert lines[-1].startswith("parcferme verify")
    assert '"records":1' in said
