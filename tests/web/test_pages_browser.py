"""Walks through the pages of the real server in real Chromium."""

import json
import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.support.command import LOOPBACK, parcferme, wait_until
from tests.support.pages import PARAGRAPHS, TITLE, article
from tests.support.served import served
from tests.support.site import Site

ENGLISH = (f"🏁🇮🇳 {PARAGRAPHS[0]}", *PARAGRAPHS[1:])
HINDI_TITLE = "सरिन झील पर मीरा राठौड़ ने जीती नौका दौड़"
HINDI = (
    "🏆🎉 मीरा राठौड़ ने रविवार को सरिन झील पर हुई राष्ट्रीय नौका दौड़ में पहला स्थान हासिल किया।",
    "उन्होंने दो हज़ार मीटर की दूरी 7 मिनट 12 सेकंड में पूरी की और पिछला रिकॉर्ड तोड़ दिया।",
    'मीरा राठौड़ ने कहा, "हमारी टीम ने इस दिन के लिए पूरे साल मेहनत की थी और मुझे सब पर गर्व है।"',
    "आयोजकों ने बताया कि अगली प्रतियोगिता अगले महीने केसरगढ़ में होगी, जहाँ नया घाट बनाया गया है।",
)
MARKUP = '<script>document.title="ran"</script><img src=x onerror="document.title=1"><b>bold</b>'
WAIT_MS = 90_000


@pytest.fixture(scope="module")
def origin():
    with Site() as site:
        yield site


@pytest.fixture(scope="module")
def server(tmp_path_factory, origin):
    folder = tmp_path_factory.mktemp("pages")
    hindi = article(HINDI_TITLE, HINDI).replace('lang="en"', 'lang="hi"')
    rows = [
        {"url": "https://gridline.example/f1/sarrin", "html": article(TITLE, ENGLISH)},
        {"url": "https://khel.example/nauka", "html": hindi},
        {"id": MARKUP, "title": f"Zebra {MARKUP}", "text": f"The council said on Monday that {MARKUP} broke its site."},
        {"url": origin.url("/late")},
        {"url": "javascript:alert(1)"},
    ]
    (folder / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    flags = ("--store", folder / "store", "--workers", "1", "--no-render", *LOOPBACK)
    ran = parcferme("run", folder / "rows.jsonl", *flags)
    assert ran.code == 3, ran.err
    with served(*flags) as running:
        wait_until(lambda: b"1 record for" in running.get("/records?q=zebra").body)
        wait_until(lambda: b"could not be searched" not in running.get("/records?q=zebra").body)
        yield running


def lit(page):
    return "".join(page.locator("#text .lit").all_text_contents())


def test_every_number_on_the_overview_and_sources_leads_to_that_many_records(server, page):
    numbers = {}
    for path in ("/overview", "/sources"):
        page.goto(server.url(path))
        links = page.locator("main a:not(nav a)").evaluate_all(
            "all => all.map(a => [a.getAttribute('href'), a.textContent])"
        )
        numbers |= {href: text.split()[0] for href, text in links if text.split()[0].isdigit()}
    assert len(numbers) > 10
    for href, number in numbers.items():
        assert re.search(r"<h1>(\d+)", server.get(href).body.decode())[1] == number, href


def test_overview_leads_to_a_failure_and_a_retry_mends_it(server, origin, page):
    page.goto(server.url("/overview"))
    page.get_by_role("link", name="lost at ingest").click()
    page.get_by_role("link", name=origin.url("/late")).click()
    expect(page.locator("h1")).to_have_text("There is no story at this address.")
    expect(page.locator(".counts .fell")).to_contain_text("Characters of text")
    expect(page.locator(".attempts")).to_contain_text("Not found")
    expect(page.locator("a.address").first).to_have_attribute("rel", "noreferrer")
    page.get_by_role("link", name="Raw bytes as text").click()
    expect(page.locator("pre")).to_have_text("Not found")
    page.go_back()
    origin.serve("/late", article("Harbour reopens after the storm", [PARAGRAPHS[1], *PARAGRAPHS[3:]]))
    page.get_by_role("button", name="Retry").click()
    expect(page.locator("h1")).to_have_text("Harbour reopens after the storm", timeout=WAIT_MS)
    expect(page.get_by_role("status").first).to_contain_text("tried again")


@pytest.mark.parametrize(
    ("word", "title", "language", "said"),
    [("rookie amara", TITLE, "en", "exactly the right moment"), ("नौका", HINDI_TITLE, "hi", "पूरे साल मेहनत")],
    ids=["english", "hindi"],
)
def test_search_leads_to_a_highlighted_quote_after_an_emoji(server, page, word, title, language, said):
    page.goto(server.url("/"))
    page.get_by_role("searchbox").fill(word)
    page.keyboard.press("Enter")
    expect(page.locator(".snippet mark").first).to_be_visible()
    page.get_by_role("link", name=title).click()
    expect(page.locator("#text")).to_have_attribute("lang", language)
    point = page.locator(".points .quote a").first
    point.focus()
    page.keyboard.press("Enter")
    assert said in lit(page)
    assert lit(page) == point.locator(".words").text_content()
    expect(page.locator("#text .lit").first).to_be_in_viewport()
    page.keyboard.press("Escape")
    assert lit(page) == ""
    expect(point).to_be_focused()


def test_entity_is_highlighted_at_each_mention(server, page):
    page.goto(server.url("/records?entity=amara+okonde"))
    page.get_by_role("link", name=TITLE).click()
    page.locator(".entities a", has_text="Amara Okonde").click()
    assert page.locator("#text .lit").all_text_contents() == ["Amara Okonde", "Okonde"]
    page.get_by_role("button", name="Next place").click()
    expect(page.locator(".stepper output")).to_have_text("2 of 2 · Amara Okonde")
    page.get_by_role("link", name="All articles").click()
    expect(page.locator(".results h2")).to_have_text([TITLE])


def test_markup_and_foreign_schemes_stay_text(server, page):
    def shows_as_text(selector):
        expect(page.locator(selector).first).to_contain_text(MARKUP)
        assert page.locator("main script, main img, a[href^=javascript]").count() == 0

    page.goto(server.url("/records?q=zebra"))
    shows_as_text(".results h2")
    page.locator(".results h2 a").click()
    shows_as_text("h1")
    shows_as_text("#text")
    page.get_by_role("link", name="Raw bytes as text").click()
    shows_as_text("pre")
    page.goto(server.url(f"/records?source={quote(MARKUP)}&q={quote(MARKUP)}"))
    expect(page.get_by_role("searchbox")).to_have_value(MARKUP)
    page.goto(server.url("/records?reason=invalid_input"))
    page.locator(".results h2 a").click()
    expect(page.locator("main")).to_contain_text("javascript:alert(1)")
    assert page.locator("a[href^=javascript]").count() == 0


def test_export_and_download_links_give_what_the_page_shows(server, page):
    page.goto(server.url(f"/records?q={quote('नौका')}&status=ok,suspect"))
    exported = server.get(page.get_by_role("link", name="JSON Lines").get_attribute("href"))
    assert [json.loads(line)["sheet"]["title"]["value"] for line in exported.body.splitlines()] == [HINDI_TITLE]
    page.get_by_role("link", name=HINDI_TITLE).click()
    assert HINDI[1].encode() in server.get(page.get_by_role("link", name="Download").get_attribute("href")).body
    assert server.get(page.get_by_role("link", name="JSON", exact=True).get_attribute("href")).json["schema"] == 1


def test_skip_link_comes_first_and_no_page_overflows_a_phone(server, page):
    page.set_viewport_size({"width": 360, "height": 700})
    records = re.findall(r'href="(/records/\w+)', server.get("/records").body.decode())
    for path in ("/", "/overview", "/brief", "/people", "/sources", "/records", "/add", "/batches", *records):
        page.goto(server.url(path))
        assert page.evaluate("() => document.documentElement.scrollWidth") == 360, path
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()


@pytest.mark.parametrize(
    ("path", "status", "says"),
    [
        ("/nowhere", 404, "No page has this address"),
        ("/records/unknown", 404, "holds no input"),
        ("/records/%00/raw", 404, "holds no input"),
        ("/batches/old", 404, "holds no batch"),
        ("/sources?page=99", 404, "ends at page 1"),
        ("/overview?period=fortnight", 400, "period"),
        ("/records?since=soon", 400, "is not a date"),
        ("/records?cursor=x", 400, "cursor"),
    ],
)
def test_errors_are_pages_that_name_the_cause(server, path, status, says):
    reply = server.get(path, {"Accept": "text/html"})
    assert (reply.status, reply.headers.get_content_type()) == (status, "text/html")
    assert says in reply.body.decode()
