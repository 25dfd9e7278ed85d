"""The ledger of inputs and outcomes, and the raw bytes that it points at."""
