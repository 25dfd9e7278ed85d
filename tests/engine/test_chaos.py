import pytest

from benchmarks import chaos


@pytest.mark.slow
def test_nothing_is_lost_or_blamed_when_each_part_dies():
    assert chaos.main(["--inputs", "600", "--rounds", "1"]) == 0
