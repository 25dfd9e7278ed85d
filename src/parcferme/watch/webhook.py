"""Posts notices to a Slack-compatible webhook. Its address is a secret: no message here may hold it."""

import asyncio
import html
import logging
import re
from datetime import timedelta

import aiohttp
from pydantic import SecretStr

from parcferme.model.addresses import without_logins
from parcferme.store.alerts import claim_notice, note_delivery, undelivered_notices
from parcferme.store.store import Store

log = logging.getLogger("parcferme")

_TIMEOUT_SECONDS = 10
_WAITS = tuple(timedelta(minutes=minutes) for minutes in (1, 2, 5, 15, 30))  # The last repeats until it is delivered.
# Slack's mentions need "<", but its imitators act on a bare "@". One inside an address names nobody, bar these four.
_MENTION = re.compile(r"(?<![\w/])@|@(?=(?:all|channel|everyone|here)\b)", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://\S*[^\s.,]", re.IGNORECASE)  # Without the full stop or comma that follows it.
_QUERY = re.compile(r"([?#]).+")


def payload(text: str) -> dict[str, object]:
    masked = _ADDRESS.sub(lambda address: _without_secrets(address[0]), text)
    inert = _MENTION.sub("@\u200b", html.escape(masked, quote=False))
    return {"text": inert, "mrkdwn": False, "unfurl_links": False, "unfurl_media": False}


def _without_secrets(address: str) -> str:
    """A private feed's key may go by any name, so the whole query is left out."""
    return _QUERY.sub(r"\1…", without_logins(address))


async def post(webhook: SecretStr, text: str) -> str | None:
    """Why it failed, if it did."""
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_TIMEOUT_SECONDS), trust_env=True) as session,
            session.post(webhook.get_secret_value(), json=payload(text), allow_redirects=False) as reply,
        ):
            return None if 200 <= reply.status < 300 else f"The webhook answered HTTP {reply.status}."
    except TimeoutError:
        return f"The webhook did not answer in {_TIMEOUT_SECONDS} s."
    except (aiohttp.ClientError, ValueError) as error:
        return f"The webhook could not be reached ({type(error).__name__})."  # Its message would hold the address.


async def deliver(store: Store, webhook: SecretStr) -> None:
    """Post what is due, until one fails. A recovery never overtakes its alert."""
    held: set[int] = set()
    for notice in await asyncio.to_thread(undelivered_notices, store):
        now = store.clock()
        next_try_at = now + _WAITS[min(notice.tries, len(_WAITS) - 1)]
        is_due = notice.alert not in held and notice.next_try_at <= now
        if not is_due or not await asyncio.to_thread(claim_notice, store, notice, next_try_at):
            held.add(notice.alert)
            continue
        error = await post(webhook, notice.text)
        await asyncio.to_thread(note_delivery, store, notice, error)
        if error:
            facts = {"event": "undelivered", "alert": notice.alert, "tries": notice.tries + 1}
            log.error("A notice of alert %d is undelivered. %s", notice.alert, error, extra={"facts": facts})
            return
