import pytest

from tests.support.ledger import Ledger


@pytest.fixture
def ledger(either_store):
    made = Ledger()
    with made.store:
        yield made


@pytest.fixture
def store(ledger):
    return ledger.store
