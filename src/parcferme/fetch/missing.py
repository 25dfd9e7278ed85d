"""Apart from the browser's code, so that catching this error does not import Playwright."""


class BrowserMissing(Exception):
    """No Chromium was found, or it would not start. The argument says which."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]} Install one with `python -m playwright install --with-deps chromium` "
            "or your system's package manager, or give its path in PARCFERME_BROWSER."
        )
