"""Decides which reports are about one event. The ledger's part is in `store.stories`."""
