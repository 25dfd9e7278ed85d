"""What can go wrong with a store. None of it is ever an article's fault."""


class StoreError(Exception):
    """The store cannot be opened, read or written."""


class NoStore(StoreError):
    """There is no store at the place named."""


class StoreUnavailable(StoreError):
    """The database or bucket is not answering just now, or asks us to try again."""
