import asyncio
import gc

import pytest

from parcferme.engine.pool import Pool
from parcferme.engine.scraper import open_scraper
from parcferme.model.inputs import Input, input_id
from parcferme.settings.schema import Settings
from tests.support.pages import numbered


async def test_a_line_cancelled_while_it_closes_leaves_nothing_open(site):
    url = site.serve("/story", numbered(1))
    settings = Settings(allow_private=True, delay=0, workers=1)
    loop, complaints = asyncio.get_running_loop(), []
    loop.set_exception_handler(lambda _, context: complaints.append(context["message"]))

    async def work():
        async with Pool(settings) as pool, open_scraper(settings, pool, None) as line:
            outcome = await line.work_on(Input(input_id(url), url, url))
            assert outcome.record.status == "OK"
            loop.call_soon(asyncio.current_task().cancel)

    with pytest.raises(asyncio.CancelledError):
        await asyncio.create_task(work())
    await asyncio.sleep(0)
    gc.collect()
    assert complaints == []
