"""What a run tells its caller."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from parcferme.model.outcome import Accounts
from parcferme.model.record import Record
from parcferme.run.canary import Canary

Emit = Callable[[Record], Awaitable[None]]


@dataclass
class Progress:
    """Other threads may read it."""

    accounts: Accounts = field(default_factory=Accounts)
    canary: Canary | None = None
