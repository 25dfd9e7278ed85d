import pytest

from parcferme.fetch.settling import Settling


@pytest.mark.parametrize(
    ("chars", "busy_until", "seconds"),
    [
        pytest.param(lambda now: 5000, 0, 0.5, id="finished page"),
        pytest.param(lambda now: 5000 + int(now * 4) % 2, 0, 0.5, id="clock"),
        pytest.param(lambda now: 5000, 99, 2.5, id="long poll"),
        pytest.param(lambda now: 10, 0, 2.5, id="stays thin"),
        pytest.param(lambda now: 10 if now < 2 else 5000, 0, 2.5, id="timer"),
        pytest.param(lambda now: 10 if now < 8 else 5000, 8, 8.5, id="slow request"),
        pytest.param(lambda now: int(now * 1000), 0, 12, id="ticker"),
    ],
)
def test_when_a_page_settles(chars, busy_until, seconds):
    settling = Settling(100)
    ticks = (tick / 4 for tick in range(99))
    settled = (now for now in ticks if settling.is_settled(100 + now, chars=chars(now), requests_open=now < busy_until))
    assert next(settled) == seconds
