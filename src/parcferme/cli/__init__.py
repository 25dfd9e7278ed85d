"""The `parcferme` command."""

from parcferme.cli.exits import Exit


def main() -> None:
    try:
        from parcferme.cli import app  # Here, so that Ctrl-C while the libraries load is no traceback.

        app.main()
    except KeyboardInterrupt:
        raise SystemExit(Exit.INTERRUPTED) from None
