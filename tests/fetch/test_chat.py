import aiohttp
import pytest

from parcferme.fetch.chat import ChatFailed, complete
from parcferme.model.settings import Settings


async def ask(url):
    async with aiohttp.ClientSession() as session:
        return await complete(session, Settings(llm_url=url, llm_key="s3cret"), {})


@pytest.mark.parametrize("path", ["/v1", "/v1/", "/v1/chat/completions"])
async def test_the_endpoints_query_stays_a_query(site, path):
    site.serve("/v1/chat/completions?api-version=1", '{"choices": [{"message": {"content": "yes"}}]}')
    assert (await ask(site.url(f"{path}?api-version=1"))).content == "yes"


async def test_an_error_under_status_200_is_quoted_without_the_key(site):
    url = site.serve("/chat/completions", "\n" * 400 + '{"error": {"message": "No credit for s3cret"}}')
    with pytest.raises(ChatFailed, match=r"No credit for \[key\]"):
        await ask(url)
