import asyncio
from time import monotonic

import pytest

from parcferme.fetch.pacing import Pacer
from parcferme.model.problem import StageFailed


async def test_turns_are_spaced_and_in_order():
    pacer, turns, start = Pacer(max_wait=1), [], monotonic()

    async def take(number):
        await pacer.wait_turn("a", 0.05)
        turns.append(number)

    await asyncio.gather(*map(take, range(4)))
    assert turns == [0, 1, 2, 3]
    assert monotonic() - start >= 0.15


async def test_held_host_holds_up_no_other():
    pacer = Pacer(max_wait=60)
    pacer.hold("slow", 30)
    waiting = asyncio.create_task(pacer.wait_turn("slow", 0))
    await asyncio.sleep(0)
    await pacer.wait_turn("quick", 30)
    assert not waiting.done()
    waiting.cancel()


async def test_hold_reaches_those_already_waiting_and_is_never_shortened():
    pacer = Pacer(max_wait=1)
    await pacer.wait_turn("a", 0)
    waiting = asyncio.create_task(pacer.wait_turn("a", 0.2))
    await asyncio.sleep(0)
    pacer.hold("a", 3600)
    pacer.hold("a", 0)
    with pytest.raises(StageFailed, match="rate_limited"):
        await waiting


async def test_idle_hosts_are_forgotten_but_holds_are_not():
    pacer = Pacer(max_wait=0)
    pacer.hold("held", 3600)
    for number in range(10_000):
        await pacer.wait_turn(f"host{number}", 0)
    assert len(pacer._hosts) <= 1024
    with pytest.raises(StageFailed):
        await pacer.wait_turn("held", 0)
