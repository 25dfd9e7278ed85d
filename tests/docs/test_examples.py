"""The manual's examples run as written, with example.com served on loopback."""

import json
import re
import tomllib
from pathlib import Path

import openpyxl
import pytest

import parcferme
from benchmarks.loads import write_warc
from parcferme.settings.loading import load_settings
from tests.support.command import at_a_terminal, wait_until
from tests.support.feeds import item, rss
from tests.support.manual import PAGES, blocks, commands, finished, on_loopback
from tests.support.pages import article, numbered
from tests.support.served import served

README = PAGES[0]


def pages_with(examples_of):
    found = [
        page for page in PAGES if page.name not in ("deployment.md", "recipes.md", "start.md") and examples_of(page)
    ]
    assert found
    return pytest.mark.parametrize("page", found, ids=lambda page: page.name)


@pytest.fixture
def places(site, monkeypatch):
    """Makes the files that the examples name."""
    monkeypatch.setenv("PARCFERME_ALLOW_PRIVATE", "true")
    monkeypatch.setenv("PARCFERME_DELAY", "0")
    monkeypatch.setenv("PARCFERME_WEBHOOK", site.serve("/hook"))
    story, other = site.serve("/story", article()), site.serve("/f1/other", numbered(1))
    feed = site.serve("/feed", rss(item(other)), content_type="application/rss+xml")
    hollow = {"title": "", "information_points": ["N/A"], "domain": "f1"}
    files = {
        "links.txt": other,
        "urls.csv": f"desk,url\nsport,{story}",
        "desk.csv": f"desk,url\nsport,{other}",
        "sources.txt": feed,
        "feeds.opml": f'<opml version="2.0"><body><outline type="rss" xmlUrl="{feed}"/></body></opml>',
        "saved-pages/story.html": numbered(2),
        "sheets.jsonl": json.dumps(hollow),
        "sheets.json": json.dumps([{"analysis": {"nuggets": ["N/A"]}, "beat": "f1"}]),
    }
    Path("saved-pages").mkdir()
    for name, content in files.items():
        Path(name).write_text(f"{content}\n", encoding="utf-8")
    workbook = openpyxl.Workbook()
    workbook.active.append([other])
    workbook.save("links.xlsx")
    write_warc(Path("crawl.warc.gz"), [("https://news.example/story", numbered(3).encode())])
    return {"https://example.com": site.url(""), "example.com": site.host}


@pages_with(lambda page: blocks(page, "python"))
def test_python_examples_run(page, places):
    names = {}
    for example in blocks(page, "python"):
        exec(on_loopback(example, places), names)


@pages_with(lambda page: commands(page, "parcferme"))
def test_commands_run(page, places):
    list(parcferme.run(on_loopback("https://example.com/story", places)))
    for line in commands(page, "parcferme"):
        _, name, *flags = on_loopback(line, places).split()
        if name == "serve":
            with served(*flags) as server:
                assert server.get("/").status == 200
            continue
        ending = " --once" if name == "watch" and "--once" not in flags else ""
        code, said = finished(on_loopback(line, places) + ending)
        assert code == (3 if name == "audit" else 0), f"{line}\n{said}"


@pages_with(lambda page: commands(page, "curl"))
def test_requests_are_answered(page, places):
    with served() as server:
        places["http://127.0.0.1:8765"] = server.url("")
        for line in commands(page, "curl"):
            code, said = finished(f"{on_loopback(line, places)} --silent --show-error --fail-with-body")
            assert code == 0, f"{line}\n{said}"
            if " -o " in line:
                assert "sport" in Path(line.split()[-1]).read_text(encoding="utf-8")
            elif "submitted" in (reply := json.loads(said)):
                batch = f"/api/v1/batches/{reply['id']}"
                wait_until(lambda batch=batch: server.get(batch).json["state"] == "finished")
                places |= {"/ID/": f"/{reply['id']}/", "=ID&": f"={reply['id']}&"}


@pages_with(lambda page: page.name != "languages.md" and blocks(page, "toml"))
def test_settings_are_accepted(page):
    for example in blocks(page, "toml"):
        if any(isinstance(label, dict) and "parent" in label for label in tomllib.loads(example).values()):
            Path("labels.toml").write_text(example, encoding="utf-8")
            example = 'labels = "labels.toml"'
        Path("parcferme.toml").write_text(example, encoding="utf-8")
        assert load_settings({}).model_fields_set >= tomllib.loads(example).keys()
        assert parcferme.deconstruct(article()).status == "OK"


def test_the_readmes_sheet_and_failure_are_the_demos_own():
    def words(text):
        return " ".join(re.sub(r"https?://\S+", "", text).split())

    shown = words(at_a_terminal("demo"))
    (excerpt,) = blocks(README, "text")
    assert [line for line in excerpt.splitlines() if words(line) not in shown] == []
