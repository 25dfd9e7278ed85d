"""The pages and routes for stories, people and the brief, over a real store, in real Chromium."""

import csv
import io
import re
from urllib.parse import quote, unquote

import pytest
from playwright.sync_api import expect

from parcferme.watch.filters import FILTERS
from parcferme.web.api.queries import Filters
from tests.support.command import parcferme, wait_until
from tests.support.ledger import Ledger
from tests.support.pages import PARAGRAPHS, TITLE, article, shell
from tests.support.served import served
from tests.support.site import Site
from tests.web import desk


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("desk") / "store"
    with Site() as correcting, Site() as withdrawing:
        desk.fill(folder, correcting, withdrawing)
    return folder


@pytest.fixture(scope="module")
def server(store):
    aliases = store.with_name("aliases.csv")
    aliases.write_text("name,alias\nAmara Okonde,अमारा ओकोंडे\n", encoding="utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PARCFERME_ALIASES", str(aliases))
        with served("--store", store, "--workers", "1") as running:
            wait_until(lambda: running.get("/api/v1/people").json["not_indexed"] == 0)
            yield running


@pytest.fixture(scope="module")
def race(server):
    return server.get("/api/v1/stories").json["items"][0]


def marked(page):
    return "".join(page.locator("#text [data-within~=linked]").all_text_contents())


def test_the_front_page_leads_to_a_story_with_each_report_marked(server, page):
    page.goto(server.url("/"))
    expect(page.locator("h1")).to_have_text("4 stories today")
    top = page.locator(".stories li").first
    expect(top).to_contain_text("4 sources")
    expect(top).to_contain_text("1 probably lost")
    top.locator("h2 a").click()
    reports = page.locator(".reports > li")
    expect(reports.locator("h3")).to_have_text([TITLE, desk.THIRD_TITLE, desk.FOURTH_TITLE, desk.SECOND_TITLE, TITLE])
    marks = [each.locator(".badge").all_text_contents() for each in reports.all()]
    assert marks == [[], ["Corrected"], ["Withdrawn"], [], ["Copy"]]
    assert reports.nth(0).bounding_box()["y"] == reports.nth(1).bounding_box()["y"]
    kinds = page.locator(".timeline li:not(.is-change)").evaluate_all("all => all.map(li => li.className.slice(3))")
    assert (kinds[:6], sorted(kinds[6:])) == (["report"] * 3 + ["lost"] + ["report"] * 2, ["corrected", "withdrawn"])
    expect(page.locator(".timeline li").nth(1)).to_contain_text("17 May 2026, 16:30 UTC")


def test_a_lost_report_is_an_inference_with_its_reason_and_leads_back(server, race, page):
    page.goto(server.url(f"/stories/{race['id']}"))
    for said in ("Inferred", "walled.example", "Access denied at ingest"):
        expect(page.locator("#lost")).to_contain_text(said)
    page.get_by_role("link", name=desk.LOST_TITLE).click()
    page.locator(".notice", has_text="Inferred").get_by_role("link").click()
    expect(page.locator("h1")).to_have_text(race["title"])


def test_a_persons_quotations_come_by_date_and_each_leads_to_its_span(server, page):
    page.goto(server.url("/people"))
    page.get_by_label("Find a name").fill("अमारा ओकोंडे")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Amara Okonde")
    expect(page.locator(".quotations > h2")).to_have_text(["18 May 2026", "17 May 2026"])
    exported = server.get(page.get_by_role("link", name="CSV").get_attribute("href")).body.decode("utf-8-sig")
    said = page.locator("blockquote a").all_text_contents()
    sites = [row["site"] for row in csv.DictReader(io.StringIO(exported))]
    assert (sites, len(said)) == (["pitwall.example", "reprint.example", "gridline.example"], 3)
    page.locator("blockquote a").first.click()
    assert marked(page) == said[0]
    expect(page.locator("#text [data-within~=linked]").first).to_be_in_viewport()
    expect(page.locator("main header")).to_contain_text("Its story has 5 reports from 4 independent sources")
    page.get_by_role("link", name="Nils Lindqvar", exact=True).click()
    expect(page.locator("blockquote")).to_contain_text("one lap too long")
    page.get_by_label("Published up to").fill("2026-05-17")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".empty")).to_contain_text("No article that the filters choose quotes Nils Lindqvar")


def test_a_link_to_a_span_that_has_moved_marks_nothing(server, race, page):
    page.goto(server.url(f"/records/{race['articles'][0]}?span=3-17"))
    expect(page.locator("header .notice")).to_contain_text("no longer a point")
    assert marked(page) == ""


def test_a_shared_surname_asks_which_person_is_meant(server, page):
    page.goto(server.url("/people?name=okonde"))
    expect(page.locator(".people th a")).to_have_text(["Amara Okonde", "Tobias Okonde"])
    refused = server.get("/api/v1/quotations?name=okonde")
    assert (refused.status, "Amara Okonde or Tobias Okonde" in refused.json["detail"]) == (400, True)
    assert "Tobias Okonde" in server.get("/api/v1/records?entity=okonde").headers["Parcferme-Notice"]


@pytest.mark.parametrize(
    ("filters", "sites"),
    [
        ({"language": "hi,ur"}, {"khabar.example", "roznama.example"}),
        ({"speaker": "अमारा ओकोंडे"}, {"gridline.example", "reprint.example", "pitwall.example"}),
        ({"published_since": "2026-05-18", "speaker": "Amara Okonde"}, {"pitwall.example"}),
        ({"published_until": "2026-05-17", "speaker": "Amara Okonde"}, {"gridline.example", "reprint.example"}),
        ({"q": "हिंदी"}, {"khabar.example"}),
        ({"q": "https://pitwall.example/okonde?utm_source=mail"}, {"pitwall.example"}),
        ({"q": "https://walled.example/f1/okonde"}, {"walled.example"}),
    ],
)
def test_the_search_form_and_the_api_take_the_same_filters(server, page, filters, sites):
    page.goto(server.url("/records"))
    for name, value in filters.items():
        page.locator(f"main [name={name}]").fill(value)
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".results a[href*='source=']")).to_have_count(len(sites))
    assert set(page.locator(".results a[href*='source=']").all_text_contents()) == sites
    export = page.get_by_role("link", name="JSON Lines").get_attribute("href")
    listed = server.get(export.replace("/export", "/records").replace("format=jsonl", ""))
    assert {item["source"] for item in listed.json["items"]} == sites


def test_the_api_has_every_filter_of_the_commands():
    assert set(Filters.model_fields) == {*FILTERS, "id", "batch"}


def test_records_are_chosen_by_their_reservations_and_show_them(server, page):
    page.goto(server.url("/records"))
    page.get_by_label("Reserved").select_option(label="Text and data mining")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".results h2")).to_have_text([desk.SECOND_TITLE])
    assert server.get(page.get_by_role("link", name="JSON Lines").get_attribute("href")).body.count(b"\n") == 1
    page.get_by_role("link", name=desk.SECOND_TITLE).click()
    expect(page.locator(".reservations")).to_contain_text("Text and data mining: tdm-reservation, in a meta tag.")
    expect(page.locator(".reservations a")).to_have_attribute("href", "https://pitwall.example/terms")
    page.goto(server.url("/records?reserved=none&language=hi"))
    page.get_by_role("link", name=desk.HINDI_TITLE).click()
    expect(page.locator(".reservations")).to_have_text("No reservation was found.")


def test_the_api_names_an_unknown_story_and_counts_the_undated_as_the_commands_do(server):
    refused = server.get("/api/v1/export?story=unknown")
    assert (refused.status, "there is no story 'unknown'" in refused.json["detail"]) == (400, True)
    notice = server.get("/api/v1/records?published_since=2026").headers["Parcferme-Notice"]
    assert unquote(notice) == "Left out for want of a date of publication: 1 article."


def test_search_finds_a_record_by_its_id_and_marks_another_spelling(server, race, page):
    page.goto(server.url(f"/records?q={race['articles'][0]}"))
    expect(page.locator(".results h2")).to_have_text([TITLE])
    page.get_by_role("link", name="its story").click()
    expect(page.locator("h1")).to_have_text(race["title"])
    page.goto(server.url(f"/records?q={quote('हिंदी')}"))
    expect(page.locator(".snippet mark")).to_have_text(["हिन्दी"])
    page.get_by_role("link", name="As stories").click()
    expect(page.locator(".stories h2")).to_have_text([desk.HINDI_TITLE])


def test_the_api_gives_the_stories_that_the_command_prints(server, store, race):
    assert parcferme("stories", "--store", store, "--json").out.count(race["id"]) == 1
    listed = server.get("/api/v1/stories?limit=2&offset=1").json
    assert (listed["total"], len(listed["items"]), race in listed["items"]) == (4, 2, False)
    whole = server.get(f"/api/v1/stories/{race['id']}").json
    assert whole.items() >= race.items()
    assert [each["title"] for each in whole["lost_reports"]] == [desk.LOST_TITLE]
    rows = server.get(f"/api/v1/export?story={race['id']}&format=csv").body.decode("utf-8-sig")
    assert [row["story"] for row in csv.DictReader(io.StringIO(rows))] == [race["id"]] * 6


def test_the_api_gives_each_quotation_with_its_span(server):
    assert "Amara Okonde" in [each["name"] for each in server.get("/api/v1/people").json["items"]]
    found = server.get("/api/v1/quotations?name=amara+okonde&limit=1").json
    (latest,) = found["items"]
    text = server.get(f"/api/v1/records/{latest['record']}").json["article"]["text"]
    assert (found["total"], text[latest["start"] : latest["end"]]) == (3, desk.SECOND[2])


def test_the_brief_is_a_page_and_the_commands_two_files(server, store, page):
    page.goto(server.url("/brief"))
    expect(page.locator(".brief h2").last).to_have_text("What is missing")
    for link, format in (("Markdown", "markdown"), ("HTML for e-mail", "html")):
        saved = server.get(page.get_by_role("link", name=link).get_attribute("href"))
        assert saved.headers.get_content_type() == f"text/{format}"
        assert saved.body.decode() == parcferme("brief", "--store", store, "--format", format).out


def test_no_new_page_overflows_a_phone_or_runs_fetched_markup(server, page):
    page.set_viewport_size({"width": 360, "height": 700})
    stories = [f"/stories/{each['id']}" for each in server.get("/api/v1/stories").json["items"]]
    as_text = []
    for path in (
        "/",
        "/brief",
        "/people",
        "/people?name=Tobias+Okonde",
        f"/people?name={quote(desk.MARKUP)}",
        *stories,
    ):
        page.goto(server.url(path))
        assert page.evaluate("() => document.documentElement.scrollWidth") == 360, path
        assert page.locator("main script, main img").count() == 0
        as_text.append("<script>" in page.locator("main").text_content())
    assert sum(as_text) == 5
    page.goto(server.url("/"))
    assert page.locator(".tally span").first.evaluate("word => word.offsetHeight < 25")
    expect(page.locator(".stories h2", has_text=desk.URDU_TITLE)).to_have_css("direction", "rtl")


@pytest.mark.parametrize(
    ("path", "status", "says"),
    [
        ("/stories/unknown", 404, "holds no story"),
        ("/stories/%00", 404, "holds no story"),
        ("/stories?page=9", 404, "ends at page 1"),
        ("/stories?day=9999-12-31", 400, "day"),
        ("/stories?language=english", 400, "such as en or hi"),
        ("/people?name=Zed+Nobody", 404, "No article in the store names"),
        ("/people?name=%00", 404, "No article in the store names"),
        ("/brief?words=0", 400, "words must be"),
        ("/api/v1/stories/unknown", 404, "holds no story"),
        ("/api/v1/stories?order=loudest", 400, "order"),
        ("/api/v1/quotations/export?name=Zed+Nobody", 404, "No article in the store names"),
        ("/api/v1/brief?words=0", 400, "words must be"),
    ],
)
def test_errors_name_the_cause(server, path, status, says):
    reply = server.get(path)
    assert (reply.status, says in reply.body.decode()) == (status, True)


def test_the_server_groups_what_others_commit_and_opens_on_the_last_day_that_holds_any(either_store, page):
    ledger = Ledger()
    with ledger.store, served("--workers", "1") as server:
        ledger.add("https://broken.example/1", shell())
        waiting = ledger.add("https://slow.example/1")
        page.goto(server.url("/"))
        expect(page.locator("h1")).to_have_text("No stories yet")
        expect(page.locator("main")).to_contain_text("1 input could not be read")
        page.goto(server.url("/records?q=https://slow.example/1"))
        expect(page.locator(".notice a")).to_have_attribute("href", f"/records/{waiting}")

        ledger.add("https://gridline.example/1", article(TITLE, PARAGRAPHS))
        ledger.wait(3)
        ledger.add("https://harbour.example/1", article("Harbour budget passes", desk.BUDGET))
        wait_until(lambda: server.get("/api/v1/stories").json["total"] == 2)
        page.goto(server.url("/"))
        expect(page.locator("h1")).to_have_text("1 story on 20 May 2026")
        expect(page.locator("main")).to_contain_text("This is the last day that holds any stories")
        page.get_by_role("link", name="17 May 2026").click()
        page.get_by_role("link", name=TITLE).click()
        expect(page.locator(".reports h3")).to_have_text([TITLE])
        wait_until(lambda: server.get("/api/v1/people").json["not_indexed"] == 0)
        page.goto(server.url(page.get_by_role("link", name="Amara Okonde").first.get_attribute("href")))
        expect(page.locator("blockquote")).to_have_text(PARAGRAPHS[2])
        assert re.search(r"## Harbour budget passes", server.get("/api/v1/brief").body.decode())


def test_a_posted_text_may_state_its_date_source_and_authors():
    stated = {"published": "2026-05-17", "source": "Gridline", "authors": ["Ines Varga"]}
    with served("--workers", "1") as server:
        record = server.post("/api/v1/deconstruct", {"title": TITLE, "text": "\n\n".join(PARAGRAPHS), **stated}).json
        walled = server.post("/api/v1/deconstruct", {"html": "<h1>Forbidden</h1>", "http_status": 403}).json
    fields = (record["article"]["published"], record["sheet"]["source"], record["article"]["authors"])
    assert [field["value"] for field in fields] == list(stated.values())
    assert walled["fault"]["reason"] == "access_denied"
