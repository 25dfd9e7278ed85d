"""A small web server on loopback for pages of our own: the canary's, and the demo's."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

HOST = "127.0.0.1"


@dataclass(frozen=True, slots=True)
class StaticPage:
    body: bytes
    status: int = 200
    content_type: str = "text/html; charset=utf-8"


@contextmanager
def serving(replies: Mapping[str, StaticPage]) -> Iterator[int]:
    """Serve `replies` by path, and yield the port."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            reply = replies.get(self.path, StaticPage(b"Not found", 404, "text/plain"))
            self.send_response(reply.status)
            self.send_header("Content-Type", reply.content_type)
            self.send_header("Content-Length", str(len(reply.body)))
            self.end_headers()
            self.wfile.write(reply.body)

        def log_message(self, format: str, *args: object) -> None:
            """Log nothing: the records describe these requests."""

    with ThreadingTCPServer((HOST, 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.02,), name="parcferme-loopback", daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()
