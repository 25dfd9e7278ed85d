import csv
import io
import json
import socket
import subprocess
from pathlib import Path

import pyarrow.parquet as pq
import pytest
import typer

from parcferme.cli.exits import Exit
from parcferme.cli.output import record_writer
from tests.support.command import COMMAND, LOOPBACK, parcferme, start, wait_until
from tests.support.pages import article


def rows_in(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_run_and_its_exports_account_for_every_input():
    rows = [{"id": "a", "html": article(), "desk": "खेल"}, {"id": "b", "html": "<p></p>", "shift": "night"}]
    ran = parcferme("run", "-", "-o", "run.CSV", "--workers", "1", stdin="\n".join(map(json.dumps, rows)))
    assert ran.code == 3, ran.err
    assert {(row["input"], row["desk"], row["shift"]) for row in rows_in("run.CSV")} == {
        *(("a", "खेल", ""), ("b", "", "night"))
    }

    piped = subprocess.run([*COMMAND, "export", "--format", "parquet"], capture_output=True, check=True)
    assert pq.read_table(io.BytesIO(piped.stdout))["input"].to_pylist() == ["a", "b"]
    assert piped.stderr.decode().splitlines() == ["2 exported = 1 OK + 0 suspect + 1 failed"]

    ran = parcferme("export", "--status", "ok", "--per", "point", "-o", "points.csv")
    assert (ran.code, {row["input"] for row in rows_in("points.csv")}) == (0, {"a"})
    assert "Left out by your filter: 1 failed, 0 suspect." in ran.err


def test_an_unwritable_format_is_refused_before_any_work():
    ran = parcferme("run", "-", "-o", "sheets.xlsx")
    assert (ran.code, list(Path().iterdir())) == (2, [])
    assert "does not write .xlsx" in ran.err


def test_a_stopped_run_leaves_a_whole_table_and_export_counts_what_waits():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        rows = [{"id": "a", "html": article()}, {"url": f"http://127.0.0.1:{silent.getsockname()[1]}/never"}]
        Path("rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        with start("run", "rows.jsonl", "-o", "a.csv", "--workers", "1", "--timeout", "120", *LOOPBACK) as running:
            try:
                wait_until(lambda: parcferme("show").out)
            finally:
                running.terminate()
            running.communicate(timeout=60)
    assert (running.returncode, [row["input"] for row in rows_in("a.csv")]) == (130, ["a"])
    assert "1 waiting" in parcferme("export").err


@pytest.mark.parametrize(("code", "left"), [(Exit.BROKEN, "earlier"), (Exit.INTERRUPTED, "earlier"), (0, "[\n]\n")])
def test_a_run_that_stops_with_nothing_finished_keeps_the_earlier_file(code, left):
    path = Path("a.json")
    path.write_text("earlier")
    with pytest.raises(typer.Exit) as stop, record_writer(path, readable=None):
        raise typer.Exit(code)
    assert (stop.value.exit_code, path.read_text()) == (code, left)
