import asyncio

from parcferme.engine.batcher import Batcher


def batches_of(is_needed):
    batches = []

    async def handle(requests):
        batches.append(list(requests))
        return requests

    async def main():
        needed = asyncio.Event()
        if is_needed:
            needed.set()
        batcher = Batcher(handle, 0, needed=needed)
        first = asyncio.create_task(batcher("first"))
        for _ in range(8):
            await asyncio.sleep(0)
        assert await asyncio.gather(first, batcher("second")) == ["first", "second"]

    asyncio.run(main())
    return batches


def test_a_batch_goes_at_once_if_others_wait_for_it():
    assert batches_of(is_needed=True) == [["first"], ["second"]]


def test_a_batch_that_holds_nothing_up_gathers_more_but_still_goes():
    assert batches_of(is_needed=False) == [["first", "second"]]
