"""Other extractors. Each gets a page's bytes and address, with metadata on and readers' comments off."""

from collections.abc import Callable
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from evaluation.product import Extraction


def _trafilatura(html: bytes, url: str | None) -> Extraction:
    import trafilatura

    found: Any = trafilatura.bare_extraction(html, url=url, with_metadata=True, include_comments=False)
    if found is None:
        return Extraction()
    return Extraction(found.text or "", found.title, (found.author or "").split(";"), found.date)


def _resiliparse(html: bytes, url: str | None) -> Extraction:
    from resiliparse.extract import html2text
    from resiliparse.parse import encoding
    from resiliparse.parse.html import HTMLTree

    tree = HTMLTree.parse_from_bytes(html, encoding.detect_encoding(html))
    left_out = dict.fromkeys(("comments", "post_meta", "alt_texts", "list_bullets"), False)
    return Extraction(html2text.extract_plain_text(tree, main_content=True, **left_out), tree.title)


PEERS: dict[str, Callable[[bytes, str | None], Extraction]] = {"trafilatura": _trafilatura, "resiliparse": _resiliparse}


def trafilatura_note() -> str:
    """With py3langid installed, trafilatura also detects each page's language, and starts three times slower."""
    detector = "with" if find_spec("py3langid") else "without"
    return f"trafilatura runs {detector} its optional language detector, py3langid."


def run_peer(name: str, html: bytes, url: str | None) -> Extraction:
    """A peer has no verdict, so it flags a page only by giving no text or by crashing."""
    try:
        found = PEERS[name](html, url)
    except ImportError:
        raise
    except Exception as error:  # noqa: BLE001 - a peer's crash is its result for that page
        return Extraction(flag=f"crashed with {type(error).__name__}")
    return found if found.text.strip() else replace(found, flag="no_text")
