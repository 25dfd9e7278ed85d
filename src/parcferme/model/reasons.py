"""The closed list of reasons for which an article is lost or doubted."""

from dataclasses import dataclass
from enum import StrEnum


class Stage(StrEnum):
    INGEST = "ingest"
    PARSE = "parse"
    DECONSTRUCT = "deconstruct"
    ASSESS = "assess"


class Reason(StrEnum):
    INVALID_INPUT = "invalid_input"
    PRIVATE_ADDRESS = "private_address"
    ROBOTS_DISALLOWED = "robots_disallowed"
    UNREACHABLE = "unreachable"
    TLS_ERROR = "tls_error"
    TIMEOUT = "timeout"
    REDIRECT_LOOP = "redirect_loop"
    UNRESOLVED_LINK = "unresolved_link"
    RATE_LIMITED = "rate_limited"
    SERVER_ERROR = "server_error"
    NOT_FOUND = "not_found"
    ACCESS_DENIED = "access_denied"
    BOT_CHALLENGE = "bot_challenge"
    CONSENT_WALL = "consent_wall"
    PAYWALL = "paywall"
    EMPTY_BODY = "empty_body"
    TRUNCATED = "truncated"
    TOO_LARGE = "too_large"
    UNSUPPORTED_TYPE = "unsupported_type"
    NO_TEXT_LAYER = "no_text_layer"
    ENCRYPTED = "encrypted"
    DAMAGED_FILE = "damaged_file"
    JS_SHELL = "js_shell"
    EXTRACTOR_MISSED = "extractor_missed"
    NOT_AN_ARTICLE = "not_an_article"
    NO_TITLE = "no_title"
    GARBLED_TEXT = "garbled_text"
    LOW_CONFIDENCE = "low_confidence"
    NO_INFORMATION_POINTS = "no_information_points"
    SCHEMA_MISMATCH = "schema_mismatch"
    MODEL_ERROR = "model_error"
    INTERNAL_ERROR = "internal_error"
    WORKER_CRASHED = "worker_crashed"


@dataclass(frozen=True, slots=True)
class ReasonInfo:
    stages: tuple[Stage, ...]
    """Where the reason can arise; the usual stage comes first."""
    retryable: bool
    """Whether the same input, with nothing changed on our side, may well succeed later."""
    meaning: str
    advice: str


_INGEST, _PARSE, _DECONSTRUCT, _ANY = (Stage.INGEST,), (Stage.PARSE,), (Stage.DECONSTRUCT,), tuple(Stage)

REASONS: dict[Reason, ReasonInfo] = {
    Reason.INVALID_INPUT: ReasonInfo(
        _INGEST, False, "The input is not a usable address, file or row.", "Correct the input and run again."
    ),
    Reason.PRIVATE_ADDRESS: ReasonInfo(
        _INGEST,
        False,
        "The address is private or loopback.",
        "If the host is yours and you trust the input, set allow_private, as `parcferme retry --allow-private` does.",
    ),
    Reason.ROBOTS_DISALLOWED: ReasonInfo(
        _INGEST,
        False,
        "The site's robots.txt asks us not to fetch this address.",
        "Ask the publisher for access, or supply a copy that you may use.",
    ),
    Reason.UNREACHABLE: ReasonInfo(
        _INGEST, True, "The host could not be found or connected to.", "Check the address and the network, then retry."
    ),
    Reason.TLS_ERROR: ReasonInfo(
        _INGEST,
        False,
        "The secure connection or its certificate failed.",
        "If your network has its own certificate authority, name it in SSL_CERT_FILE; otherwise the site must mend it.",
    ),
    Reason.TIMEOUT: ReasonInfo(
        _ANY, True, "The work passed its deadline.", "Retry, with a longer --timeout if needed."
    ),
    Reason.REDIRECT_LOOP: ReasonInfo(
        _INGEST,
        False,
        "The redirects never reached a page.",
        "Open the address in a browser and use the one that it ends on.",
    ),
    Reason.UNRESOLVED_LINK: ReasonInfo(
        _INGEST,
        False,
        "An aggregator's link did not lead on to the publisher.",
        "Follow the publisher's own feed, or supply the address that the link opens in a browser.",
    ),
    Reason.RATE_LIMITED: ReasonInfo(
        _INGEST, True, "The server asked us to slow down.", "Retry later, with a longer --delay."
    ),
    Reason.SERVER_ERROR: ReasonInfo(_INGEST, True, "The server failed to answer properly.", "Retry later."),
    Reason.NOT_FOUND: ReasonInfo(
        _INGEST,
        False,
        "There is no story at this address.",
        "Check the address; the story may have moved or been withdrawn.",
    ),
    Reason.ACCESS_DENIED: ReasonInfo(
        _INGEST,
        False,
        "The server refused us.",
        "Ask the publisher for access or a feed, or supply a copy that you saved.",
    ),
    Reason.BOT_CHALLENGE: ReasonInfo(
        _INGEST,
        False,
        "The site sent a test for human visitors, which we do not solve.",
        "Ask the publisher to admit the crawler, or supply a copy that you saved.",
    ),
    Reason.CONSENT_WALL: ReasonInfo(
        _INGEST,
        False,
        "The site wants consent before it shows the story, and we give none for you.",
        "Make your choice in a browser, then give that site's cookies in parcferme.toml, and retry.",
    ),
    Reason.PAYWALL: ReasonInfo(
        _INGEST,
        False,
        "The story is for subscribers; at most a teaser was sent.",
        "If you subscribe, give your cookies for the site in parcferme.toml, and retry.",
    ),
    Reason.EMPTY_BODY: ReasonInfo(
        _INGEST, True, "The reply or file held nothing.", "Retry; if it stays empty, check the address or file."
    ),
    Reason.TRUNCATED: ReasonInfo(
        _INGEST,
        True,
        "Only part of the story or file arrived.",
        "Retry from the story's address, or supply the whole file.",
    ),
    Reason.TOO_LARGE: ReasonInfo(
        _ANY,
        False,
        "The input is past a limit of size or nesting.",
        "Check that it is an article; the observations name the limit.",
    ),
    Reason.UNSUPPORTED_TYPE: ReasonInfo(
        _INGEST,
        False,
        "The bytes are not HTML, JSON, text or a PDF.",
        "Convert the document to text or HTML and supply that.",
    ),
    Reason.NO_TEXT_LAYER: ReasonInfo(
        _INGEST,
        False,
        "The PDF, or some of its pages, holds no text, as with a scan.",
        "Run OCR on the PDF, for example with OCRmyPDF, and supply the result.",
    ),
    Reason.ENCRYPTED: ReasonInfo(
        _INGEST,
        False,
        "The PDF is locked with a password.",
        "Open it with its password, save a copy without one, and supply that.",
    ),
    Reason.DAMAGED_FILE: ReasonInfo(
        _INGEST,
        False,
        "The PDF's structure or data is broken.",
        "Download the file again, or ask its publisher for a sound copy.",
    ),
    Reason.JS_SHELL: ReasonInfo(
        _INGEST,
        False,
        "The page is an empty frame that scripts fill.",
        "Run its address with the browser enabled, or supply the page as saved from a browser.",
    ),
    Reason.EXTRACTOR_MISSED: ReasonInfo(
        _PARSE,
        False,
        "The page holds text, but the story was not found in it.",
        "If the story is in the raw bytes, give the site a body selector in parcferme.toml, and replay.",
    ),
    Reason.NOT_AN_ARTICLE: ReasonInfo(
        _PARSE,
        False,
        "The page is a front page, listing, product or the like.",
        "Supply the address of a single story.",
    ),
    Reason.NO_TITLE: ReasonInfo(
        _PARSE,
        False,
        "The story has no headline that we could find.",
        "Run it again as a row with a title; if the row has only an address, then replay.",
    ),
    Reason.GARBLED_TEXT: ReasonInfo(
        _PARSE,
        False,
        "The text is damaged, most often by a wrongly declared encoding.",
        "Supply the page saved again as UTF-8.",
    ),
    Reason.LOW_CONFIDENCE: ReasonInfo(
        _PARSE,
        False,
        "The text that was found may not be the whole story, or only the story.",
        "Compare the text with the page before you rely on it.",
    ),
    Reason.NO_INFORMATION_POINTS: ReasonInfo(
        _DECONSTRUCT,
        False,
        "The text holds no claim, quote or figure.",
        "Read the text; it may be a caption, a notice or a list of links.",
    ),
    Reason.SCHEMA_MISMATCH: ReasonInfo(
        _DECONSTRUCT,
        True,
        "What the deconstructor returned does not fit the record.",
        "Retry; if a language model is in use, check that it follows JSON schemas.",
    ),
    Reason.MODEL_ERROR: ReasonInfo(
        _DECONSTRUCT, True, "A model could not be loaded or did not answer.", "Check the model's settings, then retry."
    ),
    Reason.INTERNAL_ERROR: ReasonInfo(
        _ANY, False, "A bug in parcferme.", "Report it with the traceback in this record and the raw bytes."
    ),
    Reason.WORKER_CRASHED: ReasonInfo(
        _ANY,
        True,
        "The process that worked on this input died, each time it was tried.",
        "Check the machine's free memory and retry; if it dies again, report the raw bytes.",
    ),
}
