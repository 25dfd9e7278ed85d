import json
import os
import re
import sys

import pytest
from mcp import Client, StdioServerParameters

import parcferme
from parcferme.agent.server import create_server
from parcferme.settings.loading import load_settings
from tests.support import feeds, pages
from tests.support.command import LOOPBACK

OWN = {"allow_private": True, "delay": 0, "render": False, "workers": 1}
TEASER = pages.article(
    paragraphs=[f"{pages.PARAGRAPHS[0]} She said that..."],
    after="<div class='paywall'>Subscribe to continue reading. This story is for subscribers only.</div>",
)


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return result.is_error, "".join(part.text for part in result.content)


def fetched(answer):
    return re.search(r"^<(untrusted-\w+)>\n(.*)\n</\1>\Z", answer, re.DOTALL | re.MULTILINE)[2]


def connected(**settings):
    return Client(create_server(load_settings(settings)))


async def test_the_command_reads_an_article_over_stdio(site):
    arguments = ["-m", "parcferme", "mcp", *LOOPBACK]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:
        assert (await client.list_tools()).tools[0].name == "read_article"
        failed, answer = await call(client, "read_article", url=site.serve("/race", pages.article()))
    assert not failed and fetched(answer).startswith(f"# {pages.TITLE}") and pages.PARAGRAPHS[-1] in fetched(answer)


@pytest.mark.parametrize(("page", "status", "reason"), [(TEASER, 200, "paywall"), ("Okonde", 403, "access_denied")])
async def test_a_wall_is_an_error_without_its_words(site, page, status, reason):
    async with connected(**OWN) as client:
        failed, answer = await call(client, "read_article", url=site.serve("/race", page, status))
    assert failed and reason in answer and "Advice" in answer
    assert "Okonde" not in answer and "Subscribe to" not in answer


async def test_private_addresses_and_files_are_refused(site, tmp_path):
    (saved := tmp_path / "saved.html").write_text(pages.article())
    async with connected(workers=1) as client:
        for url, reason in ((site.serve("/race", pages.article()), "private_address"), (str(saved), "invalid_input")):
            failed, answer = await call(client, "read_article", url=url)
            assert failed and reason in answer
    assert site.hits == []


async def test_a_long_article_comes_whole_in_pages_of_one_fetch(site):
    paragraphs = [f"On lap {lap}, {text[0].lower()}{text[1:]}" for lap in range(60) for text in pages.PARAGRAPHS[3:]]
    paragraphs = [*pages.PARAGRAPHS, *(f"{text} It was the {n}th such note." for n, text in enumerate(paragraphs))]
    url = site.serve("/long", pages.article(paragraphs=paragraphs))
    async with connected(**OWN) as client:
        (_, first), (_, second), past = [await call(client, "read_article", url=url, page=n) for n in (1, 2, 3)]
        assert "page" in (await call(client, "read_article", url=url, page=0))[1]
    assert "page=2" in first and past[0] and site.count("/long") == 1
    assert f"{fetched(first)}\n\n{fetched(second)}".endswith("\n\n".join(paragraphs))


async def test_the_stores_tools(site):
    race, lost = site.serve("/race", pages.article()), site.serve("/lost", "No", 403)
    async with connected(**OWN) as client:
        failed, answer = await call(client, "search", query="Okonde")
        assert failed and "There is no store" in answer
        ids = {record.url: record.id for record in parcferme.run([race, lost], **OWN)}
        (found,) = json.loads(fetched((await call(client, "search", query="wet tyres"))[1]))["records"]
        (story,) = json.loads(fetched((await call(client, "stories"))[1]))["stories"]
        assert (found["id"], story["title"], story["articles"]) == (ids[race], pages.TITLE, [found])
        assert pages.PARAGRAPHS[1] in (await call(client, "stored_article", id=found["id"]))[1]
        assert "access_denied" in (await call(client, "explain", url=lost))[1]
        failed, answer = await call(client, "search", published_since="soon")
        assert failed and "published_since" in answer


@pytest.mark.parametrize("rights", [(), ("elsewhere.example",), ("All",)])
async def test_ai_input_no_is_honoured_unless_the_user_holds_the_right(site, rights):
    site.serve("/robots.txt", "User-agent: *\nContent-Signal: ai-input=no", content_type="text/plain")
    url = site.serve("/race", pages.article())
    list(parcferme.run(url, **OWN))
    calls = {"read_article": {"url": url}, "stored_article": {"id": url}, "search": {}, "stories": {}}
    async with connected(**OWN, ai_input_rights=rights) as client:
        answers = [(await call(client, tool, **arguments))[1] for tool, arguments in calls.items()]
        explained = (await call(client, "explain", url=url))[1]
    holds_right = rights == ("All",)
    assert [("Okonde" in answer, "ai_input_rights" in answer) for answer in answers] == [
        (holds_right, not holds_right)
    ] * 4
    assert ("withheld" in explained) is not holds_right


NO = {"Content-Signal": "ai-input=no"}
BUDGET = (
    "Tobias Okonde, the mayor of Port Averil, presented a harbour budget of 40 million euros on Monday.",
    '"The dredging cannot wait another winter," Tobias Okonde said at the town hall.',
    "The council will vote on the plan in May, after the auditor Greta Halvorsen has reported on its cost.",
    "The harbour handled 2 million tonnes of cargo last year, a tenth less than in the year before.",
)


async def test_no_search_shows_what_a_withheld_article_says(site, either_store):
    budget = site.serve("/budget", pages.article("Mayor presents a harbour budget", BUDGET), headers=NO)
    race = site.serve("/race", pages.article())
    list(parcferme.run([budget, race], **OWN))

    async def answer(tool="search", **arguments):
        failed, text = await call(client, tool, **arguments)
        return text if failed else (text.partition(".")[0], json.loads(fetched(text)))

    async with connected(**OWN, ai_input_rights=["all"]) as client:
        assert "Greta Halvorsen" in str(await answer(entity="Ola Halvorsen"))
        assert "Tobias Okonde" in await answer(speaker="Okonde")
    async with connected(**OWN) as client:
        for tool in ("search", "stories"):
            assert await answer(tool, query="dredging") == await answer(tool, query="zeppelin")
            assert "Greta" not in str(await answer(tool, entity="Ola Halvorsen"))
            named, unnamed = [str(await answer(tool, entity=name)) for name in ("Greta Halvorsen", "Ines Marlow")]
            assert named.replace("Greta Halvorsen", "Ines Marlow") == unnamed
        note = "Not searched: 1 withheld article (ai-input=no; see the setting ai_input_rights)."
        for filters in ({"speaker": "Okonde"}, {"entity": "Okonde"}, {"language": "en"}):
            count, found = await answer(**filters)
            assert (count, found["records"][0]["url"], found["notes"]) == ("1 of 1 records", race, [note])
        assert (await answer(entity="Ola Okonde"))[1]["notes"][1].endswith("Did you mean Amara Okonde?")
        (by_address,) = (await answer(query=budget))[1]["records"]
        assert by_address.keys() == {"id", "url", "status", "withheld"}
        assert (await answer(query=budget, entity="Greta Halvorsen"))[1]["records"] == []
    async with connected(**OWN, ai_input_rights=[site.url()]) as client:
        assert (await answer(query="dredging"))[0] == "1 of 1 records"


async def test_a_copy_does_not_give_the_title_of_its_withheld_original(site):
    story = (*pages.PARAGRAPHS, *BUDGET)
    entry = f"<item><title>Gridline exclusive</title>{feeds.content(story)}</item>"
    (original,) = parcferme.run(site.serve("/feed", feeds.rss(entry), content_type="text/xml", headers=NO), **OWN)
    (copy,) = parcferme.run(site.serve("/copy", pages.article(paragraphs=story)), **OWN)
    async with connected(**OWN) as client:
        _, answer = await call(client, "explain", url=copy.url)
    assert "exclusive" in original.input and "exclusive" not in answer
    assert f"A copy of {original.id}." in answer


async def test_an_unknown_argument_is_named():
    async with connected(**OWN) as client:
        failed, answer = await call(client, "search", q="Okonde")
    assert failed and "no argument 'q'" in answer and "query" in answer
