import aiohttp
import pytest

from parcferme.fetch.chat import ChatFailed, complete
from parcferme.settings.schema import Settings


async def ask(url, key="s3cret"):
    async with aiohttp.ClientSession(trust_env=True) as session:
        return await complete(session, Settings(llm_url=url, llm_key=key), {})


@pytest.mark.parametrize("path", ["/v1", "/v1/", "/v1/chat/completions"])
async def test_the_endpoints_query_stays_a_query(site, path):
    site.serve("/v1/chat/completions?api-version=1", '{"choices": [{"message": {"content": "yes"}}]}')
    assert (await ask(site.url(f"{path}?api-version=1"))).content == "yes"


async def test_an_error_under_status_200_is_quoted_without_the_key(site):
    url = site.serve("/chat/completions", "\n" * 400 + '{"error": {"message": "No credit for s3cret"}}')
    with pytest.raises(ChatFailed, match=r"No credit for \[key\]"):
        await ask(url)


async def test_an_error_is_quoted_without_the_endpoints_query(site):
    url = site.serve("/chat/completions?code=hidden", "No route for /chat/completions?code=hidden", status=404)
    with pytest.raises(ChatFailed, match=r"completions\?\[query\]$"):
        await ask(url)


async def test_the_key_is_sent_despite_a_netrc_login_and_a_final_newline(site, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login desk password pw")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    await ask(site.serve("/chat/completions", '{"choices": [{"message": {"content": "yes"}}]}'), "s3cret\n")
    assert site.hits[-1].headers["Authorization"] == "Bearer s3cret"


@pytest.mark.parametrize(("port", "key", "named"), [("1", "s3\ncret", "llm_key"), ("port", "s3cret", "llm_url")])
async def test_a_setting_that_cannot_be_sent_is_named_and_costs_nothing(port, key, named):
    with pytest.raises(ChatFailed, match=named) as caught:
        await ask(f"http://127.0.0.1:{port}/v1", key)
    assert not (caught.value.charged or caught.value.passing)
