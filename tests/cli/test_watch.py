import json
import socket
from pathlib import Path
from urllib.request import urlopen

from tests.support import pages
from tests.support.command import LOOPBACK, parcferme, start, wait_until


def feed(site, path, *numbers):
    items = "".join(f"<item><link>{site.serve(f'/story-{n}', pages.numbered(n))}</link></item>" for n in numbers)
    return site.serve(path, f'<rss version="2.0"><channel>{items}</channel></rss>')


def test_once_appends_only_what_is_new_and_exits_as_run_does(site):
    flags = ("--once", "-o", "out.jsonl", "--metrics-file", "desk.prom", "--log-format", "json", *LOOPBACK)
    Path("out.jsonl").write_text('{"cut": ')
    assert parcferme("watch", feed(site, "/feed", 1), *flags).code == 0
    ran = parcferme("watch", feed(site, "/feed", 1, 2), site.url("/no-feed"), *flags)
    assert ran.code == 3
    written = [json.loads(line)["input"] for line in Path("out.jsonl").read_text("utf-8").splitlines()[1:]]
    assert sorted(written) == [site.url(path) for path in ("/no-feed", "/story-1", "/story-2")]
    [accounts] = [line for line in map(json.loads, ran.err.splitlines()) if line.get("event") == "accounts"]
    assert (accounts["articles"]["ok"], accounts["containers"]["failed"]) == (1, 1)
    [logged] = [json.loads(line) for line in ran.err.splitlines() if "/story-2" in line]
    assert min(logged[count] for count in ("raw_bytes", "text_chars", "filled_fields")) > 0
    assert 'parcferme_inputs{kind="article",state="OK"} 2.0' in Path("desk.prom").read_text()


def test_an_edited_list_needs_no_restart_and_sigterm_is_a_clean_stop(site):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    Path("sources.txt").write_text(feed(site, "/feed", 1))
    with start("watch", "sources.txt", "--every", "0.5s", "--metrics-port", port, *LOOPBACK) as watch:
        try:
            assert json.loads(watch.stdout.readline())["input"] == site.url("/story-1")
            with Path("sources.txt").open("a") as sources:
                sources.write("\n" + feed(site, "/other", 2))
            wait_until(lambda: site.count("/other") > 1)
            with urlopen(f"http://127.0.0.1:{port}/metrics") as reply:
                assert b'state="OK"} 2.0' in reply.read()
        finally:
            watch.terminate()
        out, err = watch.communicate()
    assert (watch.returncode, len(out.splitlines())) == (0, 1)
    assert "Traceback" not in err


def test_a_bad_webhook_is_refused_without_being_shown(monkeypatch):
    monkeypatch.setenv("PARCFERME_WEBHOOK", "hooks/s3cret")
    ran = parcferme("watch", "sources.txt")
    assert (ran.code, "webhook" in ran.err, "s3cret" in ran.err) == (2, True, False)
