"""Opens a store: a ledger and its blobs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from parcferme.model.settings import Settings
from parcferme.model.times import Clock, utc_now
from parcferme.store.blobs import Blobs
from parcferme.store.database import Database
from parcferme.store.errors import NoStore, StoreError

LEDGER_FILE = "ledger.sqlite"


@dataclass(frozen=True)
class Store:
    database: Database
    blobs: Blobs
    clock: Clock
    """Dates what is admitted and decided."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()


def open_store(settings: Settings, *, create: bool = False, clock: Clock = utc_now) -> Store:
    if "://" in settings.store:
        raise StoreError(f"A store is a folder; {settings.store.partition('://')[0]}:// addresses are not supported.")
    folder = Path(settings.store).expanduser().absolute()
    try:
        if not create and not (folder / LEDGER_FILE).exists():
            raise NoStore(f"There is no store in {folder}. Make one with `parcferme run`, or name one with --store.")
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"The store's folder {folder} cannot be made: {error.strerror}.") from error
    return Store(Database(folder / LEDGER_FILE), Blobs(folder / "blobs"), clock)
