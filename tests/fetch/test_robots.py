import asyncio
import gzip

import pytest

from parcferme.fetch import robots, site_cache
from parcferme.fetch.http import Fetcher
from parcferme.model.capture import Step
from parcferme.model.problem import StageFailed
from parcferme.settings.schema import Settings
from tests.support.site import Site

CLOSED = "User-agent: *\nDisallow: /\n"


def fetcher(**changes):
    return Fetcher(Settings(**{"allow_private": True, "delay": 0, **changes}))


async def outcome(client, url):
    try:
        await client.fetch(url, step=Step.FETCH)
    except StageFailed as failure:
        assert failure.capture is None
        return failure.problem.reason
    return "fetched"


async def outcome_at(site, path="/news/a", **changes):
    async with fetcher(**changes) as client:
        return await outcome(client, site.url(path))


@pytest.mark.parametrize(
    ("rules", "allowed"),
    [
        (CLOSED, False),
        (CLOSED + "# once\u2028Allow: /news/", False),
        ("\ufeff" + CLOSED, False),
        (CLOSED.replace("\n", "\r"), False),
        (CLOSED + "Allow: /news/", True),
        (CLOSED + "User-agent: ParcFerme\nAllow: /", True),
        (CLOSED + "User-agent: parc\nAllow: /", False),
        ("User-agent: parcferme\nDisallow: /x\n\nUser-agent: parcferme\nDisallow: /*/a$", False),
        ("User-agent: parcferme/9.9\nDisallow: /", False),
        ("User-agent: desk\nDisallow: /", True),
        ("<html>Welcome</html>", True),
        ("User-agent: *\nCrawl-delay: nan", True),
        ("User-agent: *\nCrawl-delay: -4", True),
    ],
)
async def test_rules(site, rules, allowed):
    site.serve("/robots.txt", rules)
    found = await outcome_at(site, "/news/a#top", user_agent="parcferme/1 (desk)")
    assert (found, site.count("/news/a")) == (("fetched", 1) if allowed else ("robots_disallowed", 0))


@pytest.mark.parametrize("path", ["//[", "/%", "/%ff?[]=|", "/समाचार", "/a b"])
async def test_odd_paths_are_judged_too(site, path):
    site.serve("/robots.txt", CLOSED)
    assert await outcome_at(site, path) == "robots_disallowed"


@pytest.mark.parametrize(
    ("status", "expected"), [(401, "fetched"), (403, "fetched"), (429, "rate_limited"), (503, "server_error")]
)
async def test_statuses(site, status, expected):
    site.serve("/robots.txt", CLOSED, status)
    assert await outcome_at(site) == expected


async def test_redirected_file_rules_the_first_origin_and_a_loop_rules_nothing(site):
    with Site() as other:
        site.serve("/robots.txt", status=301, headers={"Location": other.serve("/rules", CLOSED)})
        assert await outcome_at(site) == "robots_disallowed"
    site.serve("/robots.txt", status=301, headers={"Location": "/robots.txt"})
    assert await outcome_at(site) == "fetched"


async def test_each_hop_is_checked(site):
    with Site() as other:
        other.serve("/robots.txt", CLOSED)
        site.serve("/a", status=302, headers={"Location": other.url("/b")})
        assert await outcome_at(site, "/a") == "robots_disallowed"
    assert other.count("/b") == 0


@pytest.mark.parametrize(("coding", "pack"), [("identity", bytes), ("gzip", gzip.compress)])
async def test_whole_lines_in_the_first_500_kib_count(site, coding, pack):
    tail = b"\nDisallow: /news\nDisallow: /"
    rules = b"User-agent: *\n".ljust(robots.MAX_ROBOTS_BYTES - len(tail), b"#") + tail + b"cut\nDisallow: /sport"
    site.serve("/robots.txt", pack(rules), headers={"Content-Encoding": coding})
    assert (await outcome_at(site), await outcome_at(site, "/sport")) == ("robots_disallowed", "fetched")


async def test_one_download_serves_all_callers_until_it_expires(site, monkeypatch):
    async with fetcher() as client:
        await asyncio.gather(*(outcome(client, site.url(f"/{number}")) for number in range(10)))
        await outcome(client, site.url())
        assert site.count("/robots.txt") == 1
        tomorrow = site_cache.monotonic() + 24 * 3600
        monkeypatch.setattr(site_cache, "monotonic", lambda: tomorrow)
        await outcome(client, site.url())
    assert site.count("/robots.txt") == 2


async def test_cache_is_bounded(site, monkeypatch):
    monkeypatch.setattr(site_cache, "CACHE_BYTES", 1500)
    with Site() as other:
        async with fetcher() as client:
            for server in (site, other, site):
                await outcome(client, server.url())
    assert site.count("/robots.txt") == 2


async def test_failure_is_soon_forgotten(site):
    site.serve("/robots.txt", status=500)
    async with fetcher() as client:
        assert await outcome(client, site.url()) == "server_error"
        site.serve("/robots.txt", "")
        await asyncio.sleep(0.3)
        assert await outcome(client, site.url()) == "fetched"


async def test_its_retry_after_holds_the_host(site):
    site.serve("/robots.txt", status=503, headers={"Retry-After": "3600"})
    async with fetcher() as client:
        await outcome(client, site.url())
        await asyncio.sleep(0.3)
        assert await outcome(client, site.url()) == "rate_limited"
    assert len(site.hits) == 1


async def test_crawl_delay_is_kept_or_refused_by_name(site):
    site.serve("/robots.txt", "User-agent: *\nCrawl-delay: 0.5")
    assert await outcome_at(site) == "fetched"
    assert site.hits[1].at - site.hits[0].at > 0.3
    assert await outcome_at(site, max_wait=0.1) == "rate_limited"
