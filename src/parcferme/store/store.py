"""Opens a store: a ledger and its blobs."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sqlalchemy import select

from parcferme.formats.times import Clock, utc_now
from parcferme.settings.extras import needs_extra
from parcferme.settings.loading import SettingsError
from parcferme.settings.schema import Settings
from parcferme.store.blobs.base import Blobs
from parcferme.store.blobs.folder import OWNER_ONLY, FolderBlobs
from parcferme.store.errors import NoStore, StoreError
from parcferme.store.ledger.database import Database
from parcferme.store.ledger.tables import facts

LEDGER_FILE = "ledger.sqlite"
_POSTGRESQL = ("postgresql", "postgres", "postgresql+psycopg")


class NoPlaceForBlobs(SettingsError):
    """A PostgreSQL store has no folder of its own."""


@dataclass(frozen=True)
class Store:
    database: Database
    blobs: Blobs
    clock: Clock
    """Dates what is admitted and decided."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.blobs.close()
        self.database.close()


def open_store(settings: Settings, *, create: bool = False, clock: Clock = utc_now) -> Store:
    scheme, is_address, _ = settings.store.partition("://")
    if is_address and scheme not in _POSTGRESQL:
        raise SettingsError(f"A store is a folder or a postgresql:// address, not {settings.store_name}.")
    if not is_address and re.search(r"(?:^|\s)(?:host|dbname|password)=", settings.store):
        raise SettingsError("Name a PostgreSQL store by its address, like postgresql://user@host/database.")
    folder = None if is_address else _folder(settings.store, create)
    place = folder / LEDGER_FILE if folder else settings.store
    database = Database(place, str(place) if folder else settings.store_name, create=create)
    try:
        return Store(database, _blobs(database, settings.blobs, folder), clock)
    except (StoreError, SettingsError):
        database.close()
        raise


def remembered_blobs(database: Database) -> str | None:
    return database.scalar(select(facts.c.value).where(facts.c.name == "blobs"))


def _folder(name: str, create: bool) -> Path:
    folder = Path(name).expanduser().absolute()
    try:
        if not create and not (folder / LEDGER_FILE).exists():
            raise NoStore(f"There is no store in {folder}. Make one with `parcferme run`, or name one with --store.")
        folder.mkdir(OWNER_ONLY, parents=True, exist_ok=True)
    except OSError as error:
        raise StoreError(f"The store's folder {folder} cannot be made: {error.strerror}.") from error
    return folder


def _blobs(database: Database, named: str | None, folder: Path | None) -> Blobs:
    """The ledger remembers the first place that was named, so that later commands need only `--store`."""
    remembered = remembered_blobs(database)
    location = named or remembered or (str(folder / "blobs") if folder else None)
    if location is None:
        raise NoPlaceForBlobs("A PostgreSQL store needs a place for raw bytes: --blobs s3://BUCKET/PREFIX or a folder.")
    blobs = _bucket(location) if "://" in location else FolderBlobs(Path(location).expanduser().absolute())
    if named and not remembered and not (folder and (folder / "blobs").exists()):
        database.write(database.insert_new(facts), {"name": "blobs", "value": blobs.location})
    return blobs


def _bucket(location: str) -> Blobs:
    if not location.startswith("s3://"):
        raise SettingsError(f"Raw bytes go in a folder or at an s3:// address, not {location.partition(':')[0]}://.")
    if "@" in location:
        raise SettingsError("An s3:// address holds no keys: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY instead.")
    try:
        from parcferme.store.blobs.bucket import BucketBlobs
    except ImportError as error:
        raise SettingsError(needs_extra("Keeping raw bytes on S3", "cluster")) from error
    return BucketBlobs(location)
