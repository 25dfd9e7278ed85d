from pathlib import Path

import pytest
from aiohttp import web

from parcferme.settings.schema import ENCODER
from tests.support.command import parcferme
from tests.support.pages import article

FILE = {"X-Repo-Commit": "a" * 40, "ETag": '"abc"', "Content-Length": "1000"}


async def cut(request):
    response = web.StreamResponse(headers=FILE)
    await response.prepare(request)
    if request.method == "GET":
        request.transport.close()
    return response


async def not_gzip(request):
    return web.Response(body=b"x" * 1000, headers={**FILE, "Content-Encoding": "gzip"})


async def sign_in(request):
    return web.Response(text="<html>Sign in</html>", content_type="text/html")


async def refused(request):
    return web.Response(status=403)


@pytest.mark.parametrize("answer", [cut, not_gzip, sign_in, refused])
def test_a_failed_download_is_a_model_error_and_its_cause_is_told(answer, site, monkeypatch):
    path = f"/{ENCODER}/resolve/main/model.safetensors"
    monkeypatch.setenv("HF_ENDPOINT", site.handle(path, answer).removesuffix(path))
    monkeypatch.setenv("HF_HUB_CACHE", str(Path("hub").absolute()))
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    Path("page.html").write_text(article())
    ran = parcferme("run", "page.html", "--tier", "models")
    assert site.count(path)
    assert "Traceback" not in ran.err
    assert [record.fault.reason for record in ran.records] == ["model_error"]
    assert ran.err.count("the hub did not give it") == 1, ran.err
