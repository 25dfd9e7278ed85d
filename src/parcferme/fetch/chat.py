"""One request to an OpenAI-compatible chat-completions endpoint. The user names it, so the guard does not apply."""

import asyncio
import re
from datetime import UTC, datetime
from typing import Any

import aiohttp
from pydantic import AliasPath, BaseModel, Field, ValidationError, field_validator

from parcferme.model.headers import retry_after_in
from parcferme.settings.schema import MEGABYTE, Settings

_LARGEST_REPLY_BYTES = 4 * MEGABYTE
_QUOTED_CHARS = 300
_TEMPORARY_STATUSES = frozenset({408, 409, 429, 500, 502, 503, 504, 529})
_NO_CREDIT = re.compile(
    rb"insufficient_quota|credit_balance_exhausted|(?:spend|usage|hard)_limit_(?:exceeded|reached)"  # OpenAI, Claude
    rb"|credit balance is too low|API usage limits"  # Claude
    rb"|blocked_api_access"  # Groq
    rb"|PerDayPer|credits are depleted"  # Gemini
)
_REFUSED_KEY = re.compile(r"unsupported|not (?:supported|permitted|allowed)|unrecogni[sz]ed|unknown|instead", re.I)
LIMIT_NAMES = ("max_tokens", "max_completion_tokens")
"""In the order tried. Servers that refuse the first say so, whereas Ollama ignores the second in silence."""


class ChatFailed(Exception):
    def __init__(self, observed: str, *, passing: bool, charged: bool, wait_seconds: float | None = None) -> None:
        super().__init__(observed)
        self.passing, self.wait_seconds = passing, wait_seconds
        self.charged = charged
        """Whether the model may have worked on the request."""


class NoCredit(ChatFailed):
    """The account has no credit or quota left, so every other request would fail too."""


class LimitNameRefused(ChatFailed):
    """The server wants the reply's limit under the other of `LIMIT_NAMES`."""


class _ErrorReply(BaseModel):
    status: int = Field(ge=400, lt=600, validation_alias=AliasPath("error", "code"))


class Completion(BaseModel, frozen=True):
    """The parts of a reply that we use. A reply without a message is not valid."""

    message: dict[str, Any] = Field(validation_alias=AliasPath("choices", 0, "message"))
    content: str | None = Field(None, validation_alias=AliasPath("choices", 0, "message", "content"))
    refusal: str | None = Field(None, validation_alias=AliasPath("choices", 0, "message", "refusal"))
    finish_reason: str | None = Field(None, validation_alias=AliasPath("choices", 0, "finish_reason"))
    tokens: int | None = Field(None, ge=0, validation_alias=AliasPath("usage", "total_tokens"))

    @field_validator("content", mode="before")
    @classmethod
    def _text_of_parts(cls, content: object) -> object:
        """Mistral's reasoning models send a list of parts, some of which are thoughts."""
        if not isinstance(content, list):
            return content
        parts = (part if isinstance(part, dict) else {"text": part} for part in content)
        answers = (part for part in parts if part.get("type", "text") in ("text", "output_text"))
        return "".join(str(part.get("text") or "") for part in answers if not part.get("thought"))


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
        # Azure reads a key from a header of its own, and only an Entra token (a JWT) as a bearer's.
        if key and ("/openai/" in sent.url.path or "api-version" in sent.url.query) and not key.startswith("eyJ"):
            sent.headers["api-key"] = key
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
    quoted, wait = _quoted(body, key=key, query=query), retry_after_in(response.headers, datetime.now(UTC))
    if response.status != 200:
        raise _refusal(response.status, body, f"HTTP {response.status}: {quoted}", wait)
    try:
        return Completion.model_validate_json(body)
    except ValidationError as error:
        observed = f"HTTP 200, but the {len(body):,} bytes are not a chat completion: {quoted}"
        raise _refusal(_status_in(body), body, observed, wait, charged=True) from error


def _status_in(body: bytearray) -> int:
    """A gateway that has already sent its own status gives the model's in the body."""
    try:
        return _ErrorReply.model_validate_json(body).status
    except ValidationError:
        return 200


def _refusal(status: int, body: bytearray, observed: str, wait: float | None, *, charged: bool = False) -> ChatFailed:
    if _NO_CREDIT.search(body) or (status == 402 and wait is None):
        return NoCredit(observed, passing=False, charged=False)
    said = body.decode(errors="replace")
    if status in (400, 422) and any(name in said for name in LIMIT_NAMES) and _REFUSED_KEY.search(said):
        return LimitNameRefused(observed, passing=False, charged=False)
    passing = status in _TEMPORARY_STATUSES or status == 402
    return ChatFailed(observed, passing=passing, charged=charged, wait_seconds=wait)


def _quoted(body: bytearray, **secrets: str | None) -> str:
    """The start of a reply, for an error message. Servers may echo the key or the query, so both are masked."""
    said = body.decode(errors="replace").strip()
    for name, secret in secrets.items():
        said = said.replace(secret, f"[{name}]") if secret else said
    return said[:_QUOTED_CHARS]
