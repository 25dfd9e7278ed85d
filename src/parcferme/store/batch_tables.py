"""The ledger's tables for batches sent to the server."""
