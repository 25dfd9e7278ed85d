"""Posts notices to the webhook. Its address is a secret: no message here may hold it."""

import asyncio
import logging
from datetime import timedelta

import aiohttp
from pydantic import SecretStr

from parcferme.store.store import Store
from parcferme.store.writes.alerts import claim_notice, note_delivery, undelivered_notices
from parcferme.watch.payloads import Payload, payload, payloads_in_parts

log = logging.getLogger("parcferme")

_TIMEOUT_SECONDS = 10
_BETWEEN_PARTS_SECONDS = 1  # Discord limits the rate of one webhook.
_WAITS = tuple(timedelta(minutes=minutes) for minutes in (1, 2, 5, 15, 30))  # The last repeats until it is delivered.


async def post(webhook: SecretStr, text: str) -> str | None:
    """Why it failed, if it did."""
    return await _send(webhook, payload(text, webhook.get_secret_value()))


async def post_in_parts(webhook: SecretStr, text: str) -> str | None:
    """For a long text, which is not cut and keeps its links whole. Why it failed, if it did."""
    for number, part in enumerate(payloads_in_parts(text, webhook.get_secret_value())):
        await asyncio.sleep(_BETWEEN_PARTS_SECONDS if number else 0)
        if error := await _send(webhook, part):
            return error
    return None


async def _send(webhook: SecretStr, body: Payload) -> str | None:
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_TIMEOUT_SECONDS), trust_env=True) as session,
            session.post(webhook.get_secret_value(), json=body, allow_redirects=False) as reply,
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
