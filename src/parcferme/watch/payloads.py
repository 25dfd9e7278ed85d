"""A notice in the form that the webhook's service takes. Fetched text in it mentions nobody and hides no link."""

import html
import re
from collections.abc import Callable

from parcferme.formats.addresses import web_address
from parcferme.formats.masking import without_logins

Payload = dict[str, object]

# Slack's mentions need "<", but similar services act on a bare "@". Inside an address, only these four count.
_MENTION = re.compile(r"(?<![\w/])@|@(?=(?:all|channel|everyone|here)\b)", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://\S*[^\s.,]", re.IGNORECASE)  # Without the full stop or comma that follows it.
_QUERY = re.compile(r"([?#]).+")
_DISCORD_UNITS = 2000  # Of UTF-16. It refuses a longer message.
_DISCORD_SUPPRESS_EMBEDS = 4
_MESSAGE_BYTES = 13_000  # Teams takes 28 KB, and JSON doubles the bytes of most scripts.


def payload(text: str, webhook: str) -> Payload:
    return _form_for(webhook)(_ADDRESS.sub(lambda found: _without_secrets(found[0]), text))


def payloads_in_parts(text: str, webhook: str) -> list[Payload]:
    """As few messages as the service allows, parted at line ends. The text's addresses must be masked already."""
    form = _form_for(webhook)
    encoding, most = ("utf-16-le", 2 * _DISCORD_UNITS - 100) if form is _discord else ("utf-8", _MESSAGE_BYTES)
    parts = [""]
    for line in text.splitlines(keepends=True):
        if parts[-1] and len((parts[-1] + line).encode(encoding)) > most:
            parts.append("")
        parts[-1] += line
    return [form(part) for part in parts]


def _form_for(webhook: str) -> Callable[[str], Payload]:
    address = web_address(webhook)
    path = address.pathname if address else ""
    return next((form for pattern, form in _SERVICES if re.search(pattern, path)), _slack)


def _without_secrets(address: str) -> str:
    """A private feed's key may go by any name, so the whole query is left out."""
    return _QUERY.sub(r"\1…", without_logins(address))


def _slack(text: str) -> Payload:
    """Mattermost and Rocket.Chat take it too, but read Markdown's links whatever `mrkdwn` says."""
    inert = _MENTION.sub("@\u200b", html.escape(text, quote=False)).replace("](", "]\u200b(")
    return {"text": inert, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}


def _google_chat(text: str) -> Payload:
    """It refuses keys that it does not know, and has no escape for the "<" that starts a mention or a link."""
    return {"text": text.replace("<", "\N{FULLWIDTH LESS-THAN SIGN}").replace("](", "]\u200b(")}


def _teams(text: str) -> Payload:
    """A TextRun is not read as Markdown, and a card mentions only those whom it lists."""
    block = {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": text}]}
    card = {"type": "AdaptiveCard", "version": "1.2", "body": [block]}
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "contentUrl": None, "content": card}
    return {"type": "message", "attachments": [attachment]}


def _discord(text: str) -> Payload:
    content = text.replace("](", "]\u200b(")
    if len(units := content.encode("utf-16-le")) > 2 * _DISCORD_UNITS:
        content = units[: 2 * (_DISCORD_UNITS - 1)].decode("utf-16-le", "ignore") + "…"
    return {"content": content, "allowed_mentions": {"parse": []}, "flags": _DISCORD_SUPPRESS_EMBEDS}


# By path, which stays the same on each of a service's hosts and behind a relay.
_SERVICES: tuple[tuple[str, Callable[[str], Payload]], ...] = (
    (r"/v1/spaces/[^/]+/messages/?$", _google_chat),
    (r"/workflows/[^/]+/triggers/[^/]+/paths/invoke|^/webhookb2/", _teams),
    (r"/api/(?:v\d+/)?webhooks/\d+/[^/]+/?$", _discord),
)
