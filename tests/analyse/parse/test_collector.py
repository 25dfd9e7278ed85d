import gc

import pytest

from parcferme.analyse.parse.collector import collector_paused


def test_collector_runs_again_after_an_error():
    with pytest.raises(ZeroDivisionError), collector_paused():
        _ = 1 / gc.isenabled()
    assert gc.isenabled()


def test_collector_that_was_off_stays_off():
    with collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
