import os
import signal

import pytest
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


@pytest.fixture
def site():
    with Site() as server:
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


def pytest_sessionfinish(session):
    """A skipped test is a silent failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_make_parametrize_id(val, argname):
    """Compressed bytes hold the time, and parallel workers must all collect the same names."""
    return argname if isinstance(val, bytes) else None
