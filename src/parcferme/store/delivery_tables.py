"""The ledger's tables for what has been written to each output file."""
