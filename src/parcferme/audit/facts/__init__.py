"""Compares a sheet's figures, names and quotations with its source."""
