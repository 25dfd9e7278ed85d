"""Middleware for every route: checks the token, the Host and Origin headers, and the body's size."""

import binascii
import platform
from base64 import b64decode
from hmac import compare_digest
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from parcferme.formats.addresses import web_address
from parcferme.settings.loading import SettingsError
from parcferme.settings.schema import Settings
from parcferme.web.pages.rendering import error_page, wants_page

_ALWAYS_SENT = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
        " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # With "no-referrer", browsers would hide our own forms' Origin too.
    "Cross-Origin-Resource-Policy": "same-origin",
}


def require_token_beyond_loopback(settings: Settings) -> None:
    if settings.token is None and not _is_loopback(settings.host):
        raise SettingsError(
            f"Serving on {settings.host} needs a token, because others could reach it. Set PARCFERME_TOKEN to a"
            " secret of 16 characters or more."
        )


class Access:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._limit = app, settings.max_body_bytes
        self._token = settings.token.get_secret_value().encode() if settings.token else None
        own = () if _is_loopback(settings.host) else (settings.host, platform.node())
        self._names = {name.lower() for name in ("localhost", *own, *settings.allowed_hosts)}
        self._any_address = bool(own)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        received = 0

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ALWAYS_SENT)
            await send(message)

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self._limit:
                raise self._too_large()
            return message

        headers = Headers(scope=scope)
        if refusal := self._refusal(scope["method"], headers):
            await _reply(refusal, headers)(scope, receive, send_with_policy)
        else:
            await self._app(scope, receive_within_limit, send_with_policy)

    def _refusal(self, method: str, headers: Headers) -> HTTPException | None:
        host = web_address(f"http://{headers.get('host', '')}")
        if host is None or not self._is_ours(host.hostname):
            # Another site's name that resolves to us would let that site's pages read our replies.
            return HTTPException(400, "This server does not answer to that Host. Add it to allowed_hosts.")
        origin = headers.get("origin")
        foreign = origin is not None and origin.partition("://")[2].lower() != headers["host"].lower()
        if foreign or (method not in ("GET", "HEAD") and headers.get("sec-fetch-site") in ("cross-site", "same-site")):
            return HTTPException(403, "Requests from another site's pages are refused.")
        if self._token and not compare_digest(_offered_token(headers.get("authorization", "")), self._token):
            detail = "Give the token as `Authorization: Bearer TOKEN`, or as the password in a browser."
            return HTTPException(401, detail, {"WWW-Authenticate": 'Basic realm="parcferme"'})
        length = headers.get("content-length", "")
        return self._too_large() if length.isdecimal() and int(length) > self._limit else None

    def _is_ours(self, hostname: str) -> bool:
        return hostname in self._names or _is_loopback(hostname) or (self._any_address and _is_address(hostname))

    def _too_large(self) -> HTTPException:
        return HTTPException(413, f"The body passes the limit of {self._limit:,} bytes (max_body_bytes).")


def _reply(refusal: HTTPException, headers: Headers) -> Response:
    if not wants_page(headers):
        return JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
    if refusal.status_code in (400, 401):  # A page's style sheet would be refused for the same cause.
        return PlainTextResponse(refusal.detail, refusal.status_code, refusal.headers)
    return error_page(refusal.status_code, refusal.detail, refusal.headers)


def _offered_token(authorization: str) -> bytes:
    scheme, _, value = authorization.partition(" ")
    if scheme.lower() == "basic":
        try:
            return b64decode(value.encode("latin-1")).partition(b":")[2]
        except binascii.Error:
            return b""
    return value.strip().encode("latin-1") if scheme.lower() == "bearer" else b""


def _is_address(host: str) -> bool:
    try:
        ip_address(host.strip("[]"))
    except ValueError:
        return False
    return True


def _is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host.strip("[]")).is_loopback)
