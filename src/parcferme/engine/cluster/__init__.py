"""Runs the same processing on a Dask cluster. Dask places and reruns the work; the ledger keeps the accounts."""
