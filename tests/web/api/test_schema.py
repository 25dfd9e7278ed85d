"""Generated requests against the real server. No generated address ever reaches it."""

import os

import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.support.command import LOOPBACK
from tests.support.pages import article
from tests.support.served import served
from tests.support.site import Site

# Behind the rewriting below: the server's process refuses, and notes, any other look-up or connection.
FENCE = """
import sys
def fence(event, arguments):
    if event == "socket.getaddrinfo" or (event == "socket.connect" and isinstance(arguments[1], tuple)):
        host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0]
        if host != "127.0.0.1":
            with open({noted!r}, "a") as file:
                print(ascii(host), file=file)
            raise OSError("beyond loopback")
sys.addaudithook(fence)
"""


def kept_home(body, home):
    """Each address becomes `home`. Raw bytes lose the characters that any address needs."""
    match body:
        case bytes():
            return body.translate(None, b".:")
        case str():
            return body.replace(".", "").replace(":", "")
        case dict():
            changed = {"url": home} if isinstance(body.get("url"), str) else {}
            if isinstance(body.get("inputs"), list):
                changed["inputs"] = [
                    home if isinstance(each, str) else kept_home(each, home) for each in body["inputs"]
                ]
            return body | changed
    return body


def test_generated_requests_find_no_server_error(monkeypatch, tmp_path):
    noted = tmp_path / "beyond-loopback"
    (tmp_path / "sitecustomize.py").write_text(FENCE.format(noted=str(noted)))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with Site() as site, served(*LOOPBACK, "--no-render", "--workers", "1") as server:
        home = site.serve("/story", article())
        assert server.post("/api/v1/deconstruct", {"url": home}).status == 200
        schema = schemathesis.openapi.from_url(server.url("/openapi.json"))
        operations = [found.ok() for found in schema.get_all_operations()]
        assert len(operations) == 21
        for operation in operations:
            try_out(operation, home)
    assert not noted.exists(), noted.read_text()


def try_out(operation, home):
    @settings(
        derandomize=True,
        max_examples=15,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]))
    def answers_as_documented(case):
        body = getattr(case.body, "data", case.body)
        is_file = operation.path.endswith("/uploads")
        case.body = kept_home(ascii(body).encode() if is_file and not isinstance(body, bytes) else body, home)
        checks = [not_a_server_error, status_code_conformance, response_schema_conformance]
        case.validate_response(case.call(timeout=120), checks=checks)

    answers_as_documented()
