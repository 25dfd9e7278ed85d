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
    listener = listen(settings.host, settings.port)
    shown = f"[{settings.host}]" if listener.family == socket.AF_INET6 else settings.host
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


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise typer.BadParameter(f"cannot listen on {host} port {port}: {error}.") from error
    # Or a small reply's body waits 40 ms for the client to acknowledge its headers. asyncio sets this only on sockets
    # that name their protocol, and `create_server` names none. Connections inherit it.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
