"""The examples in the source's docstrings run as written."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

import parcferme

SOURCE = Path(parcferme.__file__).parent.parent
WITH_EXAMPLES = [
    ".".join(file.relative_to(SOURCE).with_suffix("").parts)
    for file in sorted((SOURCE / "parcferme").rglob("*.py"))
    if ">>> " in file.read_text(encoding="utf-8")
]


@pytest.mark.parametrize("name", WITH_EXAMPLES)
def test_the_examples_give_what_they_show(name):
    failed, attempted = doctest.testmod(import_module(name))
    assert attempted
    assert not failed
