import asyncio

import pytest
from fastapi import FastAPI

from parcferme.web.pages.routes import add_pages


@pytest.mark.parametrize(("accept", "start"), [(b"text/html", b"<!DOCTYPE html>"), (b"*/*", b'{"detail":')])
def test_a_bug_is_named_in_the_askers_format_and_still_reaches_the_log(accept, start):
    app, sent = FastAPI(), []
    add_pages(app)
    app.add_api_route("/broken", lambda: 1 / 0)
    scope = {"type": "http", "method": "GET", "path": "/broken", "query_string": b"", "headers": [(b"accept", accept)]}

    async def send(message):
        sent.append(message)

    with pytest.raises(ZeroDivisionError):
        asyncio.run(app(scope, asyncio.Queue().get, send))
    assert sent[0]["status"] == 500
    assert sent[1]["body"].startswith(start)
    assert b"a bug in parcferme" in sent[1]["body"]
