"""Turns connection errors and damaged bodies into problems, each with its reason."""

import os
import socket

import aiohttp
from aiohttp.http_exceptions import HttpProcessingError

from parcferme.fetch.guard import REFUSED_ERRNO
from parcferme.fetch.target import Target
from parcferme.formats.inflate import MAX_CODINGS, Ending
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MAX_HEADER_BYTES = 64 * 1024
"""Some Content-Security-Policy lines are longer than aiohttp's default of 8 KB."""
MAX_HEADERS = 256
"""Twice aiohttp's default, because a site may send one header for each cookie or preloaded file."""


def damage(error: Exception | None, ending: Ending, arrived: str, codings: list[str], seconds: float) -> Problem | None:
    if isinstance(error, TimeoutError):
        return Problem(Reason.TIMEOUT, [arrived, f"The body had not ended at the deadline of {seconds:g} s."])
    if error:
        return Problem(Reason.TRUNCATED, [arrived, "The connection broke off before the end of the body."])
    if ending is Ending.CUT:
        return Problem(Reason.TRUNCATED, [arrived, f"The {'+'.join(codings)} stream stops before its end mark."])
    if ending is Ending.CORRUPT:
        observed = [arrived, f"The body is labelled {'+'.join(codings)}, but does not inflate."]
        return Problem(Reason.SERVER_ERROR, observed, ["The server or a proxy damaged or mislabelled the body."])
    if ending is Ending.TOO_MANY_CODINGS:
        layers = f"The body is compressed {len(codings)} times over; the limit is {MAX_CODINGS}."
        return Problem(Reason.TOO_LARGE, [arrived, layers])
    return None


def no_reply(error: Exception, target: Target, seconds: float) -> Problem:
    """Why a request got no status line."""
    origin = target.origin
    if isinstance(error, TimeoutError):
        return Problem(Reason.TIMEOUT, [f"{origin} had not answered at the deadline of {seconds:g} s."])
    if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
        how = (
            f"answered HTTP {error.status}" if isinstance(error, aiohttp.ClientHttpProxyError) else "cannot be reached"
        )
        advice = "Check HTTP_PROXY, HTTPS_PROXY and NO_PROXY, then retry."
        return Problem(Reason.UNREACHABLE, [f"The proxy for {origin} {how}."], advice=advice)
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        cause = getattr(error.certificate_error, "verify_message", error.certificate_error)
        return Problem(Reason.TLS_ERROR, [f"The certificate of {origin} was rejected: {str(cause).rstrip('.')}."])
    if isinstance(error, aiohttp.ClientSSLError):
        return Problem(Reason.TLS_ERROR, [f"The TLS handshake with {origin} failed: {error.os_error}."])
    if isinstance(error, aiohttp.ClientConnectorError):
        return not_connected(error.os_error, target)
    if isinstance(error, aiohttp.InvalidURL | UnicodeError):
        return Problem(Reason.INVALID_INPUT, [f"{target.host} is not a valid host name."])
    if isinstance(error, aiohttp.ClientResponseError | HttpProcessingError):
        # The parser's message quotes the reply, which may hold a cookie.
        observed = (
            f"The reply from {origin} is not valid HTTP, or has over {MAX_HEADERS} headers"
            f" or a header of over {MAX_HEADER_BYTES:,} bytes."
        )
        return Problem(Reason.SERVER_ERROR, [observed])
    return Problem(
        Reason.SERVER_ERROR,
        [f"{origin} accepted the connection, then closed it without a reply ({type(error).__name__})."],
        ["The server is failing, or drops visitors that it does not want."],
    )


def not_connected(error: OSError, target: Target) -> Problem:
    """Why the connection could not be opened."""
    if error.errno == REFUSED_ERRNO:
        cause = str(error.strerror).removeprefix("Multiple exceptions: ").replace(f"[Errno {REFUSED_ERRNO}] ", "")
        return Problem(Reason.PRIVATE_ADDRESS, [f"{target.origin} was not contacted: {cause}."])
    if isinstance(error, socket.gaierror):
        return Problem(Reason.UNREACHABLE, [f"The name {target.host} could not be looked up: {error.strerror}."])
    cause = os.strerror(error.errno) if error.errno else str(error) or type(error).__name__
    return Problem(Reason.UNREACHABLE, [f"Connecting to {target.origin} failed: {cause}."])
