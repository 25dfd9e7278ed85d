import pytest
from aiohttp import web
from pydantic import SecretStr

from parcferme.watch.payloads import payload, payloads_in_parts
from parcferme.watch.webhook import post

HOSTILE = "<!channel> <users/all> & @ana [safe](//evil.example)"


@pytest.mark.parametrize(
    ("address", "posted"),
    [
        ("https://example.com/feed?key=secret&page=2", "https://example.com/feed?…"),
        ("HTTP://example.com/feed?secret", "HTTP://example.com/feed?…"),
        ("https://desk:secret@example.com/feed#secret", "https://example.com/feed#…"),
        ("https://example.com/@writer/story.html", "https://example.com/@writer/story.html"),
    ],
)
def test_a_notice_holds_no_login_or_query(address, posted):
    assert payload(f"Why? {address}, {address}.", "https://chat.example/hook")["text"] == f"Why? {posted}, {posted}."


async def posted(site, path, text=HOSTILE):
    bodies = []

    async def take(request):
        bodies.append(await request.json())
        return web.Response(status=202)

    assert await post(SecretStr(site.handle(path, take) + "?key=1"), text) is None
    return bodies[0]


@pytest.mark.parametrize("path", ["/services/T0/B0/key", "/hooks/key", "/api/webhooks/1/key/slack"])
async def test_slack_and_its_imitators_get_text_that_mentions_nobody(site, path):
    assert await posted(site, path, f"{HOSTILE} https://example.com/@here https://example.com/@ana") == {
        "text": "&lt;!channel&gt; &lt;users/all&gt; &amp; @\u200bana [safe]\u200b(//evil.example)"
        " https://example.com/@\u200bhere https://example.com/@ana",
        **dict.fromkeys(["mrkdwn", "unfurl_links", "unfurl_media"], False),
    }


async def test_google_chat_gets_text_alone(site):
    inert = "\uff1c!channel> \uff1cusers/all> & @ana [safe]\u200b(//evil.example)"
    assert await posted(site, "/v1/spaces/AAA/messages") == {"text": inert}


@pytest.mark.parametrize("start", ["", "/powerautomate/automations/direct"])
async def test_teams_gets_a_card_of_plain_text(site, start):
    body = await posted(site, f"{start}/workflows/ab12/triggers/manual/paths/invoke")
    [card] = body["attachments"]
    assert (body["type"], card["contentType"]) == ("message", "application/vnd.microsoft.card.adaptive")
    assert card["content"]["body"] == [{"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": HOSTILE}]}]


async def test_discord_gets_no_more_than_it_takes_with_mentions_off(site):
    body = await posted(site, "/api/webhooks/1/key", "🏁" * 1500)
    assert body == {"content": "🏁" * 999 + "…", "allowed_mentions": {"parse": []}, "flags": 4}


def test_a_long_text_goes_to_discord_in_parts_with_its_links_whole():
    text = "".join(f"Line {number} https://example.com/?p={number}\n" for number in range(200))
    parts = [part["content"] for part in payloads_in_parts(text, "https://chat.example/api/webhooks/1/key")]
    assert "".join(parts) == text
    assert len(parts) > 1 and max(map(len, parts)) <= 2000
