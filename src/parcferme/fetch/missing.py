"""Errors for a browser that cannot start. They are here so that catching them does not import Playwright."""

_OR_DO_WITHOUT = (
    "Or, if you accept that a hostile page could then attack the machine, "
    "set browser_sandbox = false (PARCFERME_BROWSER_SANDBOX=false)."
)


class BrowserMissing(Exception):
    """No Chromium was found, or it would not start. The argument says which."""

    advice = (
        "Install one with `python -m playwright install --with-deps chromium` "
        "or your system's package manager, or give its path in PARCFERME_BROWSER."
    )

    def __str__(self) -> str:
        return f"{self.args[0]} {self.advice}"


class SandboxMissing(BrowserMissing):
    """Chromium is there, but cannot have its sandbox."""

    advice = f"Allow unprivileged user namespaces on this machine or in this container. {_OR_DO_WITHOUT}"


class NoUnprivilegedUser(SandboxMissing):
    """We are root, and could not start Chromium as another user."""

    advice = f"Run parcferme as a user other than root. {_OR_DO_WITHOUT}"
