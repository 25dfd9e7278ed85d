"""The command before its work begins, and the canary on its own."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from parcferme.settings.schema import Settings
from parcferme.store.store import open_store
from parcferme.store.writes.canaries import latest_canary
from tests.support.command import parcferme
from tests.support.pages import article
from tests.support.sabotage import sabotage

INTERRUPTED_IMPORT = """
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(lambda event, args: event == "import" and args[0] == "pydantic" and signal.raise_signal(signal.SIGINT))
runpy.run_module("parcferme", run_name="__main__")
"""


def test_ctrl_c_while_the_libraries_load_is_no_traceback():
    done = subprocess.run([sys.executable, "-c", INTERRUPTED_IMPORT, "status"], capture_output=True, check=False)
    assert (done.returncode, done.stderr) == (130, b"")


def imports_of(monkeypatch, *arguments):
    """How many processes imported each module."""
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    ran = parcferme(*arguments)
    assert ran.code == 0
    return Counter(re.findall(r"^import time:.*\| +(\S+)$", ran.err, re.MULTILINE))


def test_a_run_on_one_english_page_loads_only_what_it_needs(monkeypatch):
    canonical = '<link rel="canonical" href="https://news.example/race">'
    Path("page.html").write_text(article(head=canonical, after='<a href="https://other.example/a">The report</a>'))
    imported = imports_of(monkeypatch, "run", "page.html")
    libraries = "aiohttp alembic fastapi jinja2 lxml numpy.ma playwright regex requests rich tldextract trafilatura"
    unwanted = {*libraries.split(), "sqlalchemy.dialects.postgresql", "parcferme.cli.serve", "parcferme.sources.remote"}
    unwanted |= {"parcferme.sources.readers", "parcferme.sources.sniff", "parcferme.store.queries.selection"}
    assert not unwanted & imported.keys()
    assert (imported["numpy"], imported["sqlalchemy"]) == (1, 1)
    assert imported["pydantic"] == (1 if sys.platform == "linux" else 2)


def test_the_version_needs_no_command(monkeypatch):
    assert not {"asyncio", "numpy", "sqlalchemy"} & imports_of(monkeypatch, "--version").keys()


@pytest.mark.parametrize(
    ("fault", "reason"),
    [("ctypes.string_at(0)", "worker_crashed"), ("importlib.import_module('time').sleep(999)", "timeout")],
)
def test_the_commands_first_worker_is_replaced_when_a_page_ends_it(monkeypatch, tmp_path, fault, reason):
    Path("a.html").write_text(article(after="<!-- fatal -->"))
    Path("b.html").write_text(article())
    sabotage(monkeypatch, tmp_path, "parse", f"if b'fatal' in args[0][0].body:\n    {fault}")
    ran = parcferme("run", "a.html", "b.html", "--workers", 1, "--timeout", 15)
    reasons = {record.input: record.fault and record.fault.reason for record in ran.records}
    assert reasons == {"a.html": reason, "b.html": None}


def test_the_second_extractor_loads_without_a_warning():
    script = (
        "from parcferme.analyse.parse.body.second_opinion import Page, second_opinion\n"
        "second_opinion(Page('<p>A line.', None))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stderr == b""


def test_the_canarys_result_is_noted_in_an_existing_store():
    with open_store(Settings(store="desk"), create=True) as store:
        assert parcferme("canary", "--store", "desk").code == 0
        assert latest_canary(store).passed


def test_a_stores_name_holds_no_part_of_a_password_given_as_an_option():
    assert Settings(store="postgresql://db/desk?password=a@b").store_name == "postgresql://db/desk"
