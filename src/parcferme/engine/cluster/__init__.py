"""The same desk on a Dask cluster. Dask places and reruns the work; the ledger keeps the accounts."""
