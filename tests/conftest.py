import asyncio
import os
import signal
import ssl

import pytest
import trustme
from hypothesis import settings

from tests.support.servers import S3, Postgres
from tests.support.site import Site

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# Under `nohup` or `&` these are ignored, and the commands that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(autouse=True)
def _own_folder_and_settings(tmp_path, monkeypatch):
    """No test sees the developer's store, settings or proxies."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("PARCFERME_", "AWS_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    # The tests' pages are our own, and the suite must pass on a system that allows Chromium no sandbox.
    monkeypatch.setenv("PARCFERME_BROWSER_SANDBOX", "false")


@pytest.fixture(scope="session")
def sandbox():
    """Whether this system allows Chromium its sandbox."""
    from tests.support.browser import sandbox_is_allowed

    return asyncio.run(sandbox_is_allowed())


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def secure_site(tmp_path, monkeypatch):
    """An HTTPS server whose certificate our HTTP client trusts."""
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", "localhost").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    with Site(ssl_context=context) as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session")
def s3_server():
    with S3() as server:
        yield server


@pytest.fixture
def s3(s3_server, monkeypatch):
    for name, value in s3_server.variables.items():
        monkeypatch.setenv(name, value)
    return s3_server


@pytest.fixture(params=["sqlite", "postgresql"])
def either_store(request, monkeypatch):
    """Points the settings at SQLite and a folder, then at PostgreSQL and S3."""
    if request.param == "postgresql":
        monkeypatch.setenv("PARCFERME_STORE", request.getfixturevalue("postgres").new_database())
        monkeypatch.setenv("PARCFERME_BLOBS", request.getfixturevalue("s3").new_prefix())
    return request.param


SERVER_FIXTURES = {"site", "secure_site", "postgres", "s3_server", "sandbox"}
SERVER_SUPPORT = {f"tests.support.{name}" for name in ("command", "manual", "served", "servers", "site")}


def pytest_collection_modifyitems(items):
    """Marks the tests that start a server, a browser or the command, which `make quick` leaves out."""
    modules = {item.module for item in items}
    starters = {m for m in modules if SERVER_SUPPORT & {getattr(each, "__module__", "") for each in vars(m).values()}}
    for item in items:
        if item.module in starters or SERVER_FIXTURES.intersection(item.fixturenames) or "postgresql" in item.name:
            item.add_marker("slow")
    items.sort(key=lambda item: item.path.name != "test_week.py")  # The longest test would otherwise end last, alone.


def pytest_sessionfinish(session):
    """A skipped test is a silent failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and parallel workers must all collect the same names."""
    return argname if isinstance(val, bytes) else None
