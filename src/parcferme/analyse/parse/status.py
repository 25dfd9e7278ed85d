"""What an HTTP status and its headers say about a capture."""

import re

from parcferme.model.capture import Capture
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

CHALLENGE_STATUSES = frozenset({202, 401, 403, 405, 429, 503})
"""The statuses with which bot filters send their tests."""

_BY_STATUS = {
    202: Reason.EMPTY_BODY,
    204: Reason.EMPTY_BODY,
    205: Reason.EMPTY_BODY,
    304: Reason.EMPTY_BODY,
    400: Reason.INVALID_INPUT,
    402: Reason.PAYWALL,
    404: Reason.NOT_FOUND,
    408: Reason.TIMEOUT,
    410: Reason.NOT_FOUND,
    414: Reason.INVALID_INPUT,
    429: Reason.RATE_LIMITED,
}
_CHALLENGE_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated")
_WHOLE_RANGE = re.compile(r"bytes 0-(\d{1,15})/(\d{1,15})")


def status_problem(capture: Capture) -> Problem | None:
    status = capture.http_status
    if status is None:
        return None
    observed = f"HTTP {status}, {len(capture.body):,} bytes."
    for header in _CHALLENGE_HEADERS:
        if (value := capture.headers.get(header, "").strip().lower()) in ("challenge", "captcha"):
            return Problem(Reason.BOT_CHALLENGE, [observed, f"The reply has the header {header}: {value}."])
    if status == 206:
        whole = _WHOLE_RANGE.fullmatch(capture.headers.get("content-range", ""))
        return None if whole and int(whole[1]) + 1 == int(whole[2]) else Problem(Reason.TRUNCATED, [observed])
    if status == 202 and capture.body.strip():
        return None
    if status in _BY_STATUS:
        return Problem(_BY_STATUS[status], [observed])
    if 200 <= status < 300:
        return None
    if 300 <= status < 400:
        return Problem(Reason.REDIRECT_LOOP, [observed], ["The redirect names no address that can be followed."])
    # Some sites refuse robots with status 999.
    return Problem(Reason.ACCESS_DENIED if 400 <= status < 500 or status == 999 else Reason.SERVER_ERROR, [observed])
