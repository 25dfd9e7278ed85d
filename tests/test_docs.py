import pytest

from scripts.reference_pages import DOCS, pages


@pytest.mark.parametrize("name", list(pages()))
def test_the_reference_pages_are_up_to_date(name):
    assert (DOCS / name).read_text(encoding="utf-8") == pages()[name], "run `make docs`"
