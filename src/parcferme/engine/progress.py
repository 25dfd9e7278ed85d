"""A run's options, its results and its progress."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from parcferme.engine.canary import Canary
from parcferme.model.outcome import Accounts
from parcferme.model.record import Record

if TYPE_CHECKING:
    from parcferme.store.store import Store


@dataclass(frozen=True, slots=True)
class RunOptions:
    replay: bool = False
    """Analyse the stored bytes again, with no network."""
    dry_run: bool = False
    """A replay that commits nothing."""
    may_lower_tier: bool = False
    """A replay that replaces sheets of a higher tier too, because the user has named this one."""
    only_new: bool = False
    """Leave articles that already have an outcome out of the output and the tally, as a poll does."""
    retry_passing: bool = False
    """Fetch again the articles whose stored failure is retryable, as the server does when one is sent again."""
    admitted: Callable[["Store", Sequence[int]], None] | None = None
    """Called with the ledger's numbers of each group of inputs, repeats included, before work on them starts."""


@dataclass(frozen=True, slots=True)
class Done:
    record: Record
    kept: bool = False
    """A refetch or replay did worse than this earlier record, which stands."""
    changes: tuple[str, ...] = ()
    """What a replay changed."""


Emit = Callable[[Done], Awaitable[None]]


@dataclass
class Progress:
    """Other threads may read it."""

    accounts: Accounts = field(default_factory=Accounts)
    canary: Canary | None = None
    left_waiting: int = 0
    """Inputs that wait in the store when the run has finished its own."""
