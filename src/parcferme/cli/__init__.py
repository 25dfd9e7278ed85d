"""The `parcferme` command."""

from parcferme.cli.app import main

__all__ = ["main"]
