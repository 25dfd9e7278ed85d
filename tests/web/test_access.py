from base64 import b64encode

import pytest

from tests.support.command import parcferme
from tests.support.served import served

TOKEN = "a-secret-of-enough-length"
BEARER = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PARCFERME_TOKEN", TOKEN)
        patch.setenv("PARCFERME_ALLOWED_HOSTS", "desk.example, other.example")
        patch.setenv("PARCFERME_MAX_BODY_BYTES", "1000")
        with served("--store", tmp_path_factory.mktemp("store")) as running:
            yield running


def test_beyond_loopback_it_does_not_start_without_a_token():
    ran = parcferme("serve", "--host", "0.0.0.0")
    assert (ran.code, "PARCFERME_TOKEN" in ran.err) == (2, True)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 401),
        ({"Authorization": "Bearer wrong"}, 401),
        ({"Authorization": "Basic \xe9!"}, 401),
        (BEARER, 200),
        ({"Authorization": f"Basic {b64encode(f'anyone:{TOKEN}'.encode()).decode()}"}, 200),
        (BEARER | {"Host": "rebound.example"}, 400),
        (BEARER | {"Host": "Desk.example:443", "Origin": "https://desk.example:443"}, 200),
        (BEARER | {"Origin": "http://evil.example"}, 403),
        (BEARER | {"Origin": "null"}, 403),
    ],
)
def test_token_host_and_origin_are_checked_and_the_policy_is_always_sent(server, headers, status):
    reply = server.get("/openapi.json", headers)
    assert reply.status == status
    assert reply.headers["Content-Security-Policy"].startswith("default-src 'none'")


def test_a_form_on_another_site_and_a_large_body_are_refused(server):
    assert server.post("/openapi.json", {}, BEARER | {"Sec-Fetch-Site": "cross-site"}).status == 403
    assert server.post("/openapi.json", "x" * 1000, BEARER).status == 413


@pytest.mark.parametrize(
    ("headers", "status", "in_a_browser"),
    [
        ({}, 401, "text/plain"),
        (BEARER | {"Host": "rebound.example"}, 400, "text/plain"),
        (BEARER | {"Origin": "null"}, 403, "text/html"),
    ],
)
def test_a_refusal_is_words_for_a_browser_and_json_for_a_program(server, headers, status, in_a_browser):
    for accept, content_type in (("text/html,*/*", in_a_browser), ("*/*", "application/json")):
        reply = server.get("/", headers | {"Accept": accept})
        assert (reply.status, reply.headers["Content-Type"].partition(";")[0]) == (status, content_type)
        assert ("WWW-Authenticate" in reply.headers) == (status == 401)
