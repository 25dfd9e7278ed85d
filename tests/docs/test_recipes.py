"""The recipes run as written, against the real libraries, with a story and a wall on loopback."""

import asyncio
import json
import subprocess
import sys
from functools import partialmethod
from pathlib import Path

import pytest
from aiohttp import web
from playwright.sync_api import BrowserType

from scripts.reference_pages import DOCS
from tests.support.browser import installed_chromium
from tests.support.manual import blocks, on_loopback
from tests.support.pages import PARAGRAPHS, TITLE, article

CHALLENGE = "<title>Just a moment...</title><h1>Checking your browser</h1><p>Verify you are human to continue.</p>"
LIBRARIES = ("scrapy", "langchain_core", "pandas", "playwright")
RECIPES = dict(zip(LIBRARIES, blocks(DOCS / "recipes.md", "python"), strict=True))


@pytest.fixture(params=[200, 403])
def recipe(request, site, monkeypatch):
    settings = {"PARCFERME_ALLOW_PRIVATE": "true", "PARCFERME_DELAY": "0", "PARCFERME_RENDER": "false"}
    for name, value in (settings | {"LANGSMITH_TRACING": "false", "LANGCHAIN_TRACING_V2": "false"}).items():
        monkeypatch.setenv(name, value)
    site.serve("/story", article())
    site.serve("/wall", CHALLENGE, status=request.param)
    return lambda library: on_loopback(RECIPES[library], {"https://example.com": site.url("")})


def run(code):
    exec(code, names := {})
    return names


def test_scrapy(recipe):
    Path("news.py").write_text(recipe("scrapy"))
    consoles_off = ["-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0"]
    command = [sys.executable, "-m", "scrapy", "runspider", "news.py", "-O", "records.jsonl", *consoles_off]
    subprocess.run(command, check=True, timeout=240)
    items = sorted(map(json.loads, Path("records.jsonl").read_text().splitlines()), key=lambda item: item["url"])
    story, wall = (item["record"] for item in items)
    assert (story["status"], story["sheet"]["title"]["value"]) == ("OK", TITLE)
    assert (wall["sheet"], wall["fault"]["reason"]) == (None, "bot_challenge")


def test_langchain(recipe, site):
    names = run(recipe("langchain_core"))
    (document,) = names["documents"]
    assert document.page_content.startswith(f"# {TITLE}") and PARAGRAPHS[0] in document.page_content
    assert document.metadata == {"source": site.url("/story"), "status": "OK"}
    assert names["loader"].left_out == {site.url("/wall"): "bot_challenge"}

    reserved = site.serve("/reserved", article(), headers={"Content-Signal": "ai-input=no"})
    loader = names["ArticleLoader"]([reserved])
    assert (loader.load(), loader.left_out) == ([], {reserved: "ai-input=no"})


def test_pandas(recipe):
    articles = run(recipe("pandas"))["articles"].set_index("desk")
    assert (len(articles), *articles.loc["sport", ["status", "title"]]) == (2, "OK", TITLE)
    assert tuple(articles.loc["city", ["status", "reason"]]) == ("DECONSTRUCTION_FAILED", "bot_challenge")


def test_playwright(recipe, site, monkeypatch, capsys):
    async def for_subscribers(request):
        paid = request.cookies.get("member") == "yes"
        return web.Response(
            text=article() if paid else "Subscribe", status=200 if paid else 402, content_type="text/html"
        )

    site.handle("/story", for_subscribers)
    Path("session.json").write_text(json.dumps({"cookies": [{"name": "member", "value": "yes", "url": site.url()}]}))
    launch = partialmethod(BrowserType.launch, executable_path=asyncio.run(installed_chromium()))
    monkeypatch.setattr(BrowserType, "launch", launch)
    story, wall = run(recipe("playwright"))["records"]
    assert (story.status, story.article.text) == ("OK", "\n\n".join(PARAGRAPHS))
    assert (wall.sheet, "/wall: bot_challenge" in capsys.readouterr().out) == (None, True)
