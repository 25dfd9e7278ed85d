"""The `parcferme` command."""

import gc

from parcferme.cli.exits import Exit


def main() -> None:
    try:
        gc.disable()  # Imports make many objects and no garbage.
        from parcferme.cli import app  # Here, so that Ctrl-C while the libraries load is no traceback.

        gc.freeze()
        gc.enable()
        app.main()
    except KeyboardInterrupt:
        raise SystemExit(Exit.INTERRUPTED) from None
