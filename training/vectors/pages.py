"""The page corpus as our own parser reads it, kept in a work folder because several scripts need it."""

import pickle
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from evaluation.pages import page_bytes
from parcferme.analyse.parse.parsed import Declared, Parsed
from parcferme.analyse.parse.stage import parse
from parcferme.analyse.pipeline import doc_of
from parcferme.model.capture import Capture, Step
from parcferme.settings.schema import Settings
from training.datasets import training_pages


@dataclass(frozen=True, slots=True)
class Page:
    url: str | None
    language: str | None
    title: str
    text: str
    prose: list[str]
    """Its sentences, without headings and lists."""
    declared: Declared


def parsed_pages(corpus: Path, work: Path) -> list[Page]:
    kept = work / "pages.pickle"
    if not kept.exists():
        pages = []
        for row in training_pages(corpus):
            capture = Capture(page_bytes(corpus / "pages", row), Step.READ, datetime.now(UTC), row["url"], row["url"])
            page = parse((capture,), title=None, settings=Settings(), timer=time.perf_counter)
            if isinstance(page, Parsed):
                doc = doc_of(page)
                prose = [sentence.text for sentence in doc.sentences if sentence.kind == "prose"]
                title, declared = page.metadata.title.value or "", page.metadata.declared
                pages.append(Page(page.url, doc.language.code, title, page.text, prose, declared))
        kept.write_bytes(pickle.dumps(pages))
    return pickle.loads(kept.read_bytes())
