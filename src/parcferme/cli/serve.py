"""`parcferme serve`."""

import socket
from typing import Annotated

import typer

from parcferme.cli.exits import Exit
from parcferme.cli.setting_flags import ANALYSING, FETCHING, from_flags
from parcferme.cli.terminal import say
from parcferme.settings.schema import Settings

_SHUTDOWN_SECONDS = 5


def serve(settings: Annotated[Settings, from_flags("host", "port", *ANALYSING, *FETCHING)]) -> None:
    """Serve the web pages and the HTTP API."""
    import uvicorn

    from parcferme.store.store import open_store
    from parcferme.web.app import create_app

    app = create_app(settings)
    with open_store(settings, create=True):
        pass  # A store that cannot be opened is a message here, not a traceback later.
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise typer.BadParameter(f"cannot listen on {settings.host} port {settings.port}: {error}.") from error
    shown = f"[{settings.host}]" if family == socket.AF_INET6 else settings.host
    say(f"Serving {settings.store_name} at http://{shown}:{listener.getsockname()[1]}/ until Ctrl-C.")
    config = uvicorn.Config(
        app, log_level="warning", lifespan="on", ws="none", timeout_graceful_shutdown=_SHUTDOWN_SECONDS
    )
    server = uvicorn.Server(config)
    try:
        server.run([listener])
    except KeyboardInterrupt:
        raise typer.Exit(Exit.OK) from None  # uvicorn raises the signal again once it has shut down cleanly.
    raise typer.Exit(Exit.OK if server.started else Exit.BROKEN)
