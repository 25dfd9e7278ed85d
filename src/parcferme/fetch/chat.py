"""One request to an OpenAI-compatible chat-completions endpoint. The user names it, so the guard does not apply."""

import asyncio
from datetime import UTC, datetime
from typing import Any

import aiohttp
from pydantic import AliasPath, BaseModel, Field, ValidationError

from parcferme.model.headers import retry_after_in
from parcferme.settings.schema import MEGABYTE, Settings

_LARGEST_REPLY_BYTES = 4 * MEGABYTE
_QUOTED_CHARS = 300
_TEMPORARY_STATUSES = frozenset({408, 409, 429, 500, 502, 503, 504, 529})


class ChatFailed(Exception):
    def __init__(self, observed: str, *, passing: bool, charged: bool, wait_seconds: float | None = None) -> None:
        super().__init__(observed)
        self.passing, self.wait_seconds = passing, wait_seconds
        self.charged = charged
        """Whether the model may have worked on the request."""


class Completion(BaseModel, frozen=True):
    """The parts of a reply that we use. A reply without a message is not valid."""

    message: dict[str, Any] = Field(validation_alias=AliasPath("choices", 0, "message"))
    content: str | None = Field(None, validation_alias=AliasPath("choices", 0, "message", "content"))
    refusal: str | None = Field(None, validation_alias=AliasPath("choices", 0, "message", "refusal"))
    finish_reason: str | None = Field(None, validation_alias=AliasPath("choices", 0, "finish_reason"))
    tokens: int | None = Field(None, ge=0, validation_alias=AliasPath("usage", "total_tokens"))


async def complete(session: aiohttp.ClientSession, settings: Settings, request: dict[str, Any]) -> Completion:
    key = settings.llm_key.get_secret_value().strip() if settings.llm_key else None
    if key and not (key.isascii() and key.isprintable()):
        raise ChatFailed("Nothing was sent: llm_key must be one line of ASCII.", passing=False, charged=False)
    base, mark, query = str(settings.llm_url).partition("?")  # Azure names its API's version in the query.
    url = f"{base.rstrip('/').removesuffix('/chat/completions')}/chat/completions{mark}{query}"

    async def with_key(sent: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType) -> aiohttp.ClientResponse:
        # Set last: aiohttp raises if the header is given while .netrc or the address holds a login too.
        if key:
            sent.headers["Authorization"] = f"Bearer {key}"
        return await send(sent)

    body = bytearray()
    try:
        async with (
            asyncio.timeout(settings.llm_timeout),
            session.post(url, json=request, middlewares=[with_key], allow_redirects=False) as response,
        ):
            async for piece in response.content.iter_any():
                body += piece
                if len(body) > _LARGEST_REPLY_BYTES:
                    raise ChatFailed(f"The reply passed {_LARGEST_REPLY_BYTES:,} bytes.", passing=False, charged=True)
    except TimeoutError as error:
        raise ChatFailed(f"No whole reply came in {settings.llm_timeout:g} s.", passing=True, charged=True) from error
    except aiohttp.InvalidURL as error:
        observed = "Nothing was sent: llm_url, or the proxy named for it, is not a valid address."
        raise ChatFailed(observed, passing=False, charged=False) from error
    except aiohttp.ClientError as error:
        sent = not isinstance(error, aiohttp.ClientConnectorError | aiohttp.ClientHttpProxyError)
        raise ChatFailed(f"The request failed: {type(error).__name__}.", passing=True, charged=sent) from error
    if response.status != 200:
        raise ChatFailed(
            f"HTTP {response.status}: {_quoted(body, key=key, query=query)}",
            passing=response.status in _TEMPORARY_STATUSES,
            charged=False,
            wait_seconds=retry_after_in(response.headers, datetime.now(UTC)),
        )
    try:
        return Completion.model_validate_json(body)
    except ValidationError as error:
        # A gateway that has already sent its status reports the model's error in the body.
        observed = (
            f"HTTP 200, but the {len(body):,} bytes are not a chat completion: {_quoted(body, key=key, query=query)}"
        )
        raise ChatFailed(observed, passing=False, charged=True) from error


def _quoted(body: bytearray, **secrets: str | None) -> str:
    """The start of a reply, for an error message. Servers may echo the key or the query, so both are masked."""
    said = body.decode(errors="replace").strip()
    for name, secret in secrets.items():
        said = said.replace(secret, f"[{name}]") if secret else said
    return said[:_QUOTED_CHARS]
