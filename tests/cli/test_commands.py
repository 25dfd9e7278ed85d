import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.support.command import COMMAND, LOOPBACK, at_a_terminal, parcferme, start, wait_until
from tests.support.feeds import item, rss
from tests.support.pages import PARAGRAPHS, TITLE, article
from tests.support.sabotage import sabotage


@pytest.fixture
def pages():
    Path("good.html").write_text(article())
    Path("empty.html").write_text("")
    return "good.html", "empty.html"


def test_the_demo_ends_each_page_as_it_should():
    ran = parcferme("demo")
    assert ran.code == 0, ran.err
    assert {record.article.language.value for record in ran.records if record.sheet} == {"en", "hi"}
    assert "10 admitted = 5 OK + 0 suspect + 5 failed + 0 waiting" in ran.err
    assert re.search(r"Lost reports by story.*\n• Duarte .*how-duarte-won +\(paywall\)", ran.err)


@pytest.mark.parametrize(("flags", "code"), [((), 3), (("--tolerate", "0.49"), 3), (("--tolerate", "0.5"), 0)])
def test_the_exit_code_follows_the_failed_share(pages, flags, code):
    ran = parcferme("run", *pages, *flags)
    assert (ran.code, len(ran.records)) == (code, 2)
    assert "2 admitted = 1 OK + 0 suspect + 1 failed + 0 waiting" in ran.err


@pytest.mark.parametrize(
    ("package", "flags", "extra"),
    [
        ("pyarrow", ("-o", "sheets.parquet"), "parquet"),
        ("onnxruntime", ("--tier", "models"), "models"),
        ("distributed", ("--cluster", "tcp://127.0.0.1:{port}"), "cluster"),
        ("psycopg", ("--store", "postgresql://127.0.0.1:{port}/desk"), "cluster"),
        ("obstore", ("--blobs", "s3://desk/raw"), "cluster"),
    ],
)
def test_a_missing_extra_is_wrong_usage_and_says_how_to_install_it(pages, site, monkeypatch, package, flags, extra):
    Path("sitecustomize.py").write_text(f"import sys; sys.modules[{package!r}] = None")
    monkeypatch.setenv("PYTHONPATH", str(Path.cwd()))
    ran = parcferme("run", "good.html", *(flag.format(port=site.port) for flag in flags))
    assert ran.code == 2
    assert f'pip install "parcferme[{extra}]"' in ran.err


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (("run",), "INPUT"),
        (("run", "good.html", "--tolerate", "5"), "tolerate"),
        (("run", "good.html", "-o", "good.html"), "would be overwritten"),
        (("run", "good.html", "-o", "no/such/folder.jsonl"), "cannot be written"),
        (("run", ".", "-o", "good.html"), "inside the input folder"),
        (("run", ".", "-o", "sheets.json"), "inside the input folder"),
        (("show",), "no store"),
        (("watch", "feeds.txt", "-o", "new.csv"), "only JSON Lines can be appended"),
    ],
)
def test_wrong_usage_exits_2_and_names_the_cause(pages, arguments, complaint):
    ran = parcferme(*arguments)
    assert ran.code == 2
    assert complaint in ran.err


def test_with_the_deconstructor_broken_the_run_says_so_first_and_exits_1(pages, monkeypatch, tmp_path):
    assert parcferme("canary").code == 0
    sabotage(monkeypatch, tmp_path, "deconstruct", "raise KeyError('points')")
    ran = parcferme("run", "good.html", "--tolerate", "1")
    assert (ran.code, parcferme("canary").code) == (1, 1)
    assert ran.err.startswith("THE LINE IS BROKEN")


def test_an_empty_list_is_a_failure_with_a_record():
    Path("rows.jsonl").write_text("\n")
    ran = parcferme("run", "rows.jsonl")
    assert (ran.code, [record.input for record in ran.records]) == (3, ["rows.jsonl"])


def test_rows_on_stdin_go_to_a_file_with_their_columns():
    row = {"id": "a", "title": TITLE, "text": "\n\n".join(PARAGRAPHS), "note": "one\u2028line"}
    ran = parcferme("run", "-", "-o", "out.jsonl", stdin=json.dumps(row))
    (line,) = Path("out.jsonl").read_text(encoding="utf-8").splitlines()
    assert (ran.code, ran.out, json.loads(line)["extra"]) == (0, "", {"note": "one\u2028line"})


def test_show_finds_a_record_and_its_bytes(pages):
    (record,) = parcferme("run", "good.html").records
    assert parcferme("show", record.id, "./good.html").records == [record, record]
    assert parcferme("show", "--raw", record.id).out == article()
    assert parcferme("show", "other.html").code == 3


def test_a_page_cannot_style_or_steer_the_terminal():
    row = {"id": "\x1b[2J[bold]x", "title": TITLE, "text": "\n\n".join(PARAGRAPHS)}
    out = parcferme("run", "-", "--readable", stdin=json.dumps(row)).out
    assert "\x1b" not in out
    assert "[bold]x" in out


@pytest.mark.parametrize(("flags", "opening"), [((), "OK  good.html"), (("--json",), '{"schema"')])
def test_at_a_terminal_a_record_does_not_share_a_line_with_the_bar(pages, flags, opening):
    lines = at_a_terminal("run", "good.html", *flags).splitlines()
    assert any("━" in line for line in lines)
    (first,) = (line for line in lines if line.startswith(opening))
    assert not flags or json.loads(first)["status"] == "OK"


def test_a_closed_pipe_is_not_a_broken_line(pages):
    parcferme("run", "good.html")
    Path("hollow.json").write_text('{"points": []}')
    for command in ("show", "show --raw good.html", "status --readable", "export --format csv", "audit hollow.json"):
        with start(*command.split()) as process:
            process.stdout.close()
            assert (command, process.stderr.read(), process.wait()) == (command, "", 130)


def test_piped_text_is_utf8_whatever_the_locale(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    Path("ख़बर एक.html").write_text(article("राठौड़ की जीत"), encoding="utf-8")
    out = parcferme("run", "ख़बर एक.html", "--readable").out
    assert "ख़बर एक.html" in out
    assert "राठौड़ की जीत" in out


def test_a_second_run_says_that_failures_wait_for_retry(pages):
    assert ["parcferme retry" in parcferme("run", "empty.html").err for _ in range(2)] == [False, True]


def test_a_closed_stream_matters_only_if_records_must_go_there(pages):
    def closed(redirection, *flags):
        command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *COMMAND, "run", "good.html", *flags]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    lost = closed(">&-")
    assert lost.returncode == 1
    assert "Standard output is closed" in lost.stderr and "Traceback" not in lost.stderr
    assert closed(">&-", "-o", "sheets.jsonl").returncode == 0
    assert json.loads(Path("sheets.jsonl").read_text())["status"] == "OK"
    assert json.loads(closed("2>&-", "--store", "other").stdout)["status"] == "OK"


def test_a_login_is_never_printed_however_it_is_typed(site):
    good = site.serve("/story", article()).replace("//", "//ann:hunter2@")
    mistyped = [good.removeprefix("http://") + "/1", good.replace("hunter2", "hunter2/x") + "/2"]
    ran = parcferme("run", good, *mistyped, *LOOPBACK, "--log-format", "plain")
    assert sorted(record.status for record in ran.records) == ["DECONSTRUCTION_FAILED"] * 2 + ["OK"]
    assert ran.out.count("Its login is not shown") == 2
    asked = [("explain", good), ("explain", f"{good}/new"), ("explain", mistyped[0]), ("show", f"{good}/new")]
    for each in (ran, *(parcferme(*arguments) for arguments in asked)):
        assert "/story" in each.out + each.err
        assert "hunter2" not in each.out + each.err


def test_a_file_that_has_gone_keeps_its_sheet(pages):
    (first,) = parcferme("run", "good.html").records
    Path("good.html").unlink()
    again = parcferme("run", "good.html")
    assert again.records == [first]
    assert "keep their earlier record" in again.err
    assert "did worse (invalid_input)" in parcferme("explain", "good.html").out
    assert parcferme("replay", "-o", "-").records == [first]
    Path("good.html").write_text(article().replace(TITLE, "Another headline"))
    assert parcferme("run", "good.html").records[0].sheet.title.value == "Another headline"
    assert parcferme("verify").code == 0


def test_a_run_names_what_a_kill_left_waiting_and_the_feed_has_since_dropped(site):
    story = site.serve("/story", article())
    site.serve("/robots.txt", "User-agent: *\nCrawl-delay: 30", content_type="text/plain")
    Path("feed.xml").write_text(rss(item(story)))
    with start("run", "feed.xml", *LOOPBACK) as killed:
        wait_until(lambda: site.count("/robots.txt"))
        killed.kill()
    Path("feed.xml").write_text(rss())
    assert "Waiting in the store from other runs: 1." in parcferme("run", "feed.xml", *LOOPBACK).err


def test_a_page_with_many_headers_is_read(site):
    address = site.serve("/story", article(), headers={f"X-Preload-{number}": "a" for number in range(200)})
    assert parcferme("run", address, *LOOPBACK).records[0].status == "OK"


def test_an_audit_takes_our_own_csv_wording_for_an_abstention():
    Path("sheets.csv").write_text("title,information_points\nLost,INDETERMINATE (too_little_text)\n")
    assert json.loads(parcferme("audit", "sheets.csv").out)["kind"] == "hollow_record"


def test_earlier_output_survives_a_run_that_cannot_start(pages):
    (output := Path("sheets.jsonl")).write_text("earlier\n")
    assert parcferme("run", "good.html", "-o", output, "--store", "empty.html").code == 1
    assert output.read_text() == "earlier\n"
    assert parcferme("run", "good.html", "-o", output).code == 0
    assert json.loads(output.read_text())["input"] == "good.html"
    assert parcferme("retry", "-o", output).code == 0
    assert output.read_text() == ""


def test_standard_input_is_not_overwritten():
    (rows := Path("rows.jsonl")).write_text('{"text": "It rained."}\n')
    with rows.open() as given:
        ran = subprocess.run([*COMMAND, "run", "-", "-o", rows], stdin=given, capture_output=True, check=False)
    assert (ran.returncode, rows.read_text()) == (2, '{"text": "It rained."}\n')


def test_a_title_supplied_later_mends_a_stored_story_without_a_fetch(site):
    address = site.serve("/story", article().replace(TITLE, ""))
    assert parcferme("run", address, *LOOPBACK).records[0].fault.reason == "no_title"
    parcferme("run", "-", *LOOPBACK, stdin=json.dumps({"url": address, "title": "My headline"}))
    (record,) = parcferme("replay", "-o", "-").records
    assert (record.status, record.sheet.title.value, site.count("/story")) == ("OK", "My headline", 1)
