"""The real `parcferme serve` in a process of its own, and a plain client for it."""

import http.client
import json
import re
import signal
from contextlib import contextmanager
from dataclasses import dataclass

from tests.support.command import start, wait_until


@dataclass(frozen=True)
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass(frozen=True)
class Server:
    port: int

    def url(self, path="/"):
        return f"http://127.0.0.1:{self.port}{path}"

    def get(self, path, headers=None):
        return self.request("GET", path, None, headers)

    def post(self, path, value=None, headers=None):
        return self.request("POST", path, json.dumps(value), {"Content-Type": "application/json", **(headers or {})})

    def finished(self, accepted):
        """The batch that `accepted` started, once it has ended."""
        assert accepted.status == 202, accepted.body
        wait_until(lambda: self.get(accepted.headers["Location"]).json["state"] != "running")
        return self.get(accepted.headers["Location"]).json

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        try:
            connection.request(method, path, body, headers or {})
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read())
        finally:
            connection.close()


@contextmanager
def served(*flags, kill=False):
    with start("serve", "--port", "0", *flags) as process:
        try:
            said = process.stderr.readline()
            port = re.search(r":(\d+)/ until", said)
            assert port, said + process.stderr.read()
            yield Server(int(port[1]))
        finally:
            process.kill() if kill else process.terminate()
            _, err = process.communicate(timeout=60)
    assert (process.returncode, "Traceback" in err) == (-signal.SIGKILL if kill else 0, False), err
