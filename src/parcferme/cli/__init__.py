"""The `parcferme` command."""

import os

from parcferme.cli.exits import Exit
from parcferme.cli.loading import load


def main() -> None:
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # Or it reads every installed package's metadata.
    try:
        load("parcferme.cli.app").main()  # Here, so that Ctrl-C while the libraries load is no traceback.
    except KeyboardInterrupt:
        raise SystemExit(Exit.INTERRUPTED) from None
