"""The Add page and a batch's page, as a new user meets them in real Chromium."""

import csv
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support.command import LOOPBACK
from tests.support.pages import TITLE, article, numbered
from tests.support.served import served

FLAGS = ("--workers", "1", "--no-render", *LOOPBACK)
FORM = {"Content-Type": "application/x-www-form-urlencoded"}
WAIT_MS = 90_000
MAKE_DROP = """files => {
  const dropped = new DataTransfer();
  for (const [name, body] of Object.entries(files)) dropped.items.add(new File([body], name));
  return dropped;
}"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PARCFERME_MAX_QUEUE", "6")
        patch.setenv("PARCFERME_MAX_BODY_BYTES", "2000000")
        with served("--store", tmp_path_factory.mktemp("store"), *FLAGS) as running:
            yield running


def drop(page, files, on=".drop"):
    page.dispatch_event(on, "drop", {"dataTransfer": page.evaluate_handle(MAKE_DROP, files)})


def send(page, heading):
    page.get_by_role("button", name="Send").click()
    expect(page.locator("h1")).to_have_text(heading, timeout=WAIT_MS)


def test_files_dropped_at_once_or_in_turn_are_all_read_with_the_pasted_text(server, page, site, tmp_path):
    page.goto(server.url("/add"))
    page.locator("textarea").fill(site.serve("/pasted", numbered(1)))
    table = f"url,desk\n{site.serve('/row', numbered(2))},sport\n"
    drop(page, {"desk.csv": table, "links.txt": site.serve("/listed", numbered(3)), "saved.html": numbered(4)})
    drop(page, {"beside.html": numbered(5), "mistake.html": numbered(0)}, on="h1")
    (tmp_path / "saved.html").write_text(numbered(6))
    page.locator("#file").set_input_files(tmp_path / "saved.html")
    page.get_by_role("button", name="Remove mistake.html").click()
    expect(page.locator(".chosen bdi")).to_have_text(
        ["desk.csv", "links.txt", "saved.html", "beside.html", "saved.html"]
    )
    send(page, "Finished: 6 sheets from 6 articles")
    assert sorted(page.locator(".results h2").all_text_contents()) == [f"{TITLE} in round {n}" for n in range(1, 7)]


def test_links_pasted_with_their_headlines_are_fetched(server, page, site):
    one, two, three = (site.serve(f"/{number}", numbered(10 + number)) for number in range(3))
    page.goto(server.url("/add"))
    page.locator("textarea").fill(
        f"Okonde wins again\n{one}\n\nStewards fine a team - {two}\n{three} Rain is due\n{one}"
    )
    send(page, "Finished: 3 sheets from 3 articles")
    expect(page.locator("main")).to_contain_text("Given more than once: 1.")


def test_skipped_lines_are_shown(server, page, site):
    page.goto(server.url("/add"))
    drop(page, {"links.txt": f"{site.serve('/a', numbered(15))}\n# ask the desk about Friday\n"})
    send(page, "Finished: 1 sheet from 1 article")
    expect(page.locator(".skipped")).to_contain_text("ask the desk about Friday")


def test_a_batch_is_found_again_retried_and_exported_on_a_phone(server, page, site):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(server.url("/add"))
    rows = {"sport": site.serve("/a", numbered(20)), "money": site.url("/b"), "arts": site.url("/c")}
    drop(page, {"monday.csv": "url,desk\n" + "".join(f"{url},{desk}\n" for desk, url in rows.items())})
    send(page, "Finished: 1 sheet from 3 articles")
    assert page.evaluate("() => document.documentElement.scrollWidth") == 360
    page.get_by_role("link", name="2 Failed").click()
    expect(page.locator("h1")).to_have_text("2 records")
    site.serve("/b", numbered(21))
    page.get_by_role("link", name=rows["money"]).click()
    page.get_by_role("button", name="Retry").click()
    expect(page.locator("h1")).to_have_text(f"{TITLE} in round 21", timeout=WAIT_MS)
    page.get_by_role("link", name="Batches").click()
    page.get_by_role("link", name="monday.csv").click()
    expect(page.locator("h1")).to_have_text("Finished: 2 sheets from 3 articles")
    site.serve("/c", numbered(22))
    page.get_by_role("button", name="Retry these").click()
    expect(page.locator("h1")).to_have_text("Finished: 3 sheets from 3 articles", timeout=WAIT_MS)
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert {row["desk"]: row["url"] for row in csv.DictReader(file)} == rows


def test_a_refusal_loses_neither_text_nor_files(server, page, site):
    page.goto(server.url("/add"))
    too_many = "\n".join(site.url(f"/{number}") for number in range(7))
    page.locator("textarea").fill(too_many)
    drop(page, {"kept.html": numbered(30), "large.html": "x" * 2_000_000})
    expect(page.get_by_role("alert")).to_contain_text("the limit is 2,000,000")
    page.get_by_role("button", name="Remove large.html").click()
    page.get_by_role("button", name="Send").click()
    expect(page.get_by_role("alert")).to_contain_text("max_queue", timeout=WAIT_MS)
    expect(page.locator("textarea")).to_have_value(too_many)
    page.locator("textarea").clear()
    send(page, "Finished: 1 sheet from 1 article")


def test_pasted_text_may_be_as_large_as_the_page_says(server):
    assert server.request("POST", "/add", urlencode({"text": article() + " " * 1_500_000}), FORM).status == 303


def test_a_refused_form_comes_back_without_its_secrets(server, site):
    plain = [site.url(f"/{number}") for number in range(7)]
    secrets = [site.url("/a?api_key=hunter2"), "A headline " + site.url("/b").replace("://", "://me:hunter2@")]
    reply = server.request("POST", "/add", urlencode({"text": "\n".join(plain + secrets)}), FORM)
    form = reply.body.decode()
    assert (reply.status, "hunter2" in form, "leaves out 2 lines" in form) == (413, False, True)
    assert "\n".join(plain) in form


def test_an_empty_store_takes_links_and_files_without_script(browser, site, tmp_path):
    for number in (1, 2):
        (tmp_path / f"{number}.html").write_text(numbered(number))
    with served(*FLAGS) as server, browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(server.url("/"))
        expect(page.locator("h1")).to_have_text("Start with a few articles")
        page.get_by_role("button", name="Send").click()
        expect(page.get_by_role("alert")).to_contain_text("Paste at least one link")
        page.locator("textarea").fill(site.serve("/story", article()))
        page.locator("#file").set_input_files([tmp_path / "1.html", tmp_path / "2.html"])
        send(page, "Finished: 3 sheets from 3 articles")


def test_a_withdrawn_story_says_so_above_its_sheet(page, site, monkeypatch):
    monkeypatch.setenv("PARCFERME_REFRESH", "0s")
    with served(*FLAGS) as server:
        story = {"url": site.serve("/story", article())}
        record = server.post("/api/v1/deconstruct", story).json
        site.serve("/story", "Gone", status=410)
        server.post("/api/v1/deconstruct", story)
        page.goto(server.url(f"/records/{record['id']}"))
        expect(page.locator("h1")).to_have_text(TITLE)
        expect(page.locator("header .notice")).to_contain_text("Withdrawn. The story’s address answered HTTP 410")
