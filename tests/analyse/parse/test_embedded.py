import json

import pytest

from tests.support.parsing import HEADLINE, STORY, linked_data, paragraphs, parse_one, site_page, story_page, verdict

TEXT = "\n\n".join(STORY)
HTML = paragraphs(STORY)
POST = {"title": HEADLINE, "body": HTML}
OTHER = {"title": "Bakery wins a national prize for rye", "body": paragraphs(["The bakery won again this year. " * 40])}
WORDPRESS = {
    "date": "2026-04-20T09:30:00",
    "title": {"rendered": HEADLINE},
    "content": {"rendered": HTML, "protected": False},
    "author": 7,
    "_embedded": {"author": [{"name": "Mara Lindt"}]},
}


def shell(script):
    return site_page('<div id="root"></div><script src="/app.js"></script>', after=script)


def data(value, name="__NEXT_DATA__"):
    return f'<script id="{name}" type="application/json">{json.dumps(value)}</script>'


def flight():
    stream = f"1a:T{len(HTML.encode()):x},{HTML}2:" + json.dumps(["$", "div", None, {"post": {**POST, "body": "$1a"}}])
    return "".join(
        f"<script>self.__next_f.push({json.dumps([1, part])})</script>" for part in (stream[:99], stream[99:])
    )


def rich_text(line):
    return {"nodeType": "paragraph", "content": [{"nodeType": "text", "value": part} for part in (line[:9], line[9:])]}


ARC = [{"type": "image", "content": "A caption"}, *({"type": "text", "content": line} for line in STORY)]
ARC_STORY = {"headlines": {"basic": HEADLINE}, "content_elements": ARC}
SCRIPTS = {
    "json-ld": linked_data(articleBody="\n".join(STORY)),
    "next": data({"props": {"pageProps": {"more": [OTHER], "article": POST}}}),
    "rich text": data({"entry": {"title": HEADLINE, "body": {"json": {"content": [rich_text(s) for s in STORY]}}}}),
    "flight": flight(),
    "nuxt": data([["Reactive", 1], {"data": 2, "self": 1}, {"title": 3, "body": 4}, HEADLINE, HTML], "__NUXT_DATA__"),
    "window": f'<script>window.__STATE__ = {{"user":undefined,"story":{json.dumps(POST)}}};start()</script>',
    "parsed string": f"<script>window.s = JSON.parse({json.dumps(json.dumps(POST))})</script>",
    "arc": f"<script>Fusion.globalContent={json.dumps(ARC_STORY)};</script>",
    "surrogate": data({"title": HEADLINE + "\ud83d", "body": HTML.replace("ferry", "fer\ud83dry")}),
}


@pytest.mark.parametrize("script", SCRIPTS.values(), ids=SCRIPTS)
def test_story_is_recovered_from_a_shell(script):
    result = parse_one(shell(script))
    assert (verdict(result), result.text, result.metadata.title.value) == ("article", TEXT, HEADLINE)
    assert [(each.step, each.problem and each.problem.reason) for each in result.tries] == [
        (None, "js_shell"),
        ("embedded_json", None),
    ]


def test_another_story_in_the_state_is_not_taken():
    assert verdict(parse_one(shell(data({"props": {"featured": OTHER}})))) == "js_shell"


def test_lead_is_completed_from_the_data():
    assert parse_one(story_page(STORY[:1], after=data(POST))).text == TEXT


def test_embedded_teaser_is_a_paywall():
    teaser = {"title": HEADLINE, "body": paragraphs([STORY[0], STORY[1][:80] + "…"]), "isPremium": True}
    assert verdict(parse_one(shell(data(teaser)))) == "paywall"


@pytest.mark.parametrize("content_type", ["application/json", "text/html", None])
@pytest.mark.parametrize("reply", [WORDPRESS, [WORDPRESS], {"data": WORDPRESS}])
def test_api_reply_gives_text_and_metadata(reply, content_type):
    result = parse_one(json.dumps(reply), content_type=content_type)
    metadata = result.metadata
    assert (result.text, metadata.title.value, metadata.title.origin) == (TEXT, HEADLINE, "page")
    assert (metadata.authors.value, metadata.published.value.isoformat()[:10]) == (("Mara Lindt",), "2026-04-20")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (json.dumps([POST, OTHER]), "not_an_article"),
        ('{"ok": true}', "extractor_missed"),
        (json.dumps(POST)[:200], "truncated"),
    ],
)
def test_api_reply_without_one_story_is_rejected(reply, reason):
    assert verdict(parse_one(reply, content_type="application/json")) == reason
