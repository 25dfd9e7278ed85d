"""Posts the brief to the webhook once a day."""

import asyncio
import logging
from datetime import datetime, timedelta
from hashlib import sha256

from pydantic import SecretStr

from parcferme.briefing.compose import compose_brief
from parcferme.briefing.formats import as_text
from parcferme.engine.stories import group_stories
from parcferme.formats.times import TimeOfDay
from parcferme.store.queries.selection import Selection
from parcferme.store.store import Store
from parcferme.store.writes.daily import claim_job, hold_job
from parcferme.watch.webhook import post_in_parts

log = logging.getLogger("parcferme")

_RETRY_AFTER = timedelta(minutes=5)


async def post_daily_brief(store: Store, webhook: SecretStr, at: TimeOfDay) -> None:
    """Post today's, if its time has come and no watch of this store has posted it to this webhook."""
    now = store.clock()
    due = at.on_day_of(now)
    job = f"brief {sha256(webhook.get_secret_value().encode()).hexdigest()[:12]}"
    if now < due or not await asyncio.to_thread(claim_job, store, job, now + _RETRY_AFTER):
        return
    if error := await post_in_parts(webhook, await asyncio.to_thread(_text, store, due)):
        log.error("The daily brief is undelivered. %s", error, extra={"facts": {"event": "brief_undelivered"}})
    else:
        await asyncio.to_thread(hold_job, store, job, due + timedelta(days=1))
        log.info("Posted the daily brief.", extra={"facts": {"event": "brief"}})


def _text(store: Store, due: datetime) -> str:
    """A day with no news says so: yesterday's stories are not posted again."""
    group_stories(store)
    return as_text(compose_brief(store, Selection(since=due - timedelta(days=1))))
