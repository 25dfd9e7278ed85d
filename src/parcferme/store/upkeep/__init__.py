"""Copying, verifying and pruning a store."""
