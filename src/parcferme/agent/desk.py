"""The tools that read a store. Each docstring is what the model is told of its tool."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from parcferme.agent.articles import Page, article_page
from parcferme.agent.untrusted import untrusted
from parcferme.agent.withholding import choose_for_agent
from parcferme.briefing.compose import within_a_day
from parcferme.model.record import Record
from parcferme.model.story import Story
from parcferme.settings.loading import SettingsError
from parcferme.settings.rights import why_withheld
from parcferme.settings.schema import Settings
from parcferme.store.errors import StoreError
from parcferme.store.queries.listing import BadCursor, record_page
from parcferme.store.queries.records import selected_records
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.stories import count_stories, list_stories
from parcferme.store.queries.story_reports import records_by_id
from parcferme.store.store import Store, open_store
from parcferme.watch.choosing import update_stories
from parcferme.watch.explain import explain
from parcferme.watch.filters import BadFilter, ids_meant

Limit = Annotated[int, Field(ge=1, le=50)]
When = Annotated[str | None, Field(description="A date, such as 2026-03-14, or an age, such as 2d.")]

_REPORTS_SHOWN = 5  # Of one story.


@dataclass(frozen=True)
class Desk:
    settings: Settings

    def search(
        self,
        query: Annotated[str | None, Field(description='Words and "quoted phrases" that must all occur.')] = None,
        entity: str | None = None,
        speaker: str | None = None,
        source: str | None = None,
        language: str | None = None,
        published_since: When = None,
        published_until: When = None,
        limit: Limit = 10,
        cursor: str | None = None,
    ) -> str:
        """Search the articles in the user's store, the latest read first. `stored_article` gives a result's text."""
        lists = {"entity": entity, "speaker": speaker, "source": source, "language": language}
        filters = {name: [value] for name, value in lists.items() if value}
        notes: list[str] = []
        with self._store() as store:
            dates = {"published_since": published_since, "published_until": published_until}
            selection = choose_for_agent(
                store, self.settings, notes.append, search=query, kind="article", **filters, **dates
            )
            page = record_page(store, selection, cursor=cursor, limit=limit)
            found = self._outlines(store, [item.id for item in page.items])
        more = f" For more, pass cursor={page.next_cursor}." if page.next_cursor else ""
        return _answer(f"{len(found)} of {page.total:,} records.{more}", {"records": found, "notes": notes})

    def stories(
        self, query: str | None = None, entity: str | None = None, since: When = None, limit: Limit = 10
    ) -> str:
        """The stories in the user's store, those with the most independent sources first, with their lost reports.

        With no argument, those of the last 24 hours that hold anything. `lost` is inferred from titles.
        """
        notes: list[str] = []
        with self._store() as store:
            update_stories(store, notes.append)
            selection = choose_for_agent(
                store, self.settings, notes.append, search=query, entity=[entity or ""], since=since
            )
            selection = selection if query or entity else within_a_day(store, selection)
            found = [self._story(store, story) for story in list_stories(store, selection, limit=limit)]
            total = count_stories(store, selection)
        return _answer(f"{len(found)} of {total:,} stories.", {"stories": found, "notes": notes})

    def explain(self, url: Annotated[str, Field(description="An address, or a record's id.")]) -> str:
        """Say what became of an article in the user's store: whether it was read, or where and why it was lost."""
        with self._store() as store:
            report = explain(store, url)
            records = records_by_id(store, [each.id for each in (report.history, report.copy_of) if each])
        record = records.get(report.history.id) if report.history else None
        if record and (why := why_withheld(record, self.settings)):
            reason = f" ({record.fault.reason})" if record.fault else ""
            return f"The answer is {report.answer}{reason}. The details quote the page, and are withheld. {why}"
        details = report.model_dump(mode="json", include={"summary", "observed", "inferred", "advice", "command"})
        original = report.copy_of and records.get(report.copy_of.id)
        if report.copy_of and original and why_withheld(original, self.settings):
            # A feed's entry that has no link is named by its title.
            details["summary"] = report.summary.replace(report.copy_of.name, original.id)
        return _answer(f"The answer is {report.answer}.", details)

    def stored_article(self, id: str, page: Page = 1, accept_suspect: bool = False) -> str:
        """The text of an article in the user's store, by its id or address. Nothing is fetched."""
        with self._store() as store:
            record = next(selected_records(store, Selection(ids=ids_meant(store, [id]))), None)
        if record is None:
            raise ToolError("That input has no record. `explain` says why.")
        return article_page(record, page, self.settings, accept_suspect=accept_suspect)

    @contextmanager
    def _store(self) -> Iterator[Store]:
        try:
            with open_store(self.settings) as store:
                yield store
        except BadFilter as error:
            name = {"search": "query", "inputs": "id"}.get(error.name, error.name)
            raise ToolError(f"{name}: {error}") from error
        except (BadCursor, SettingsError, StoreError) as error:
            raise ToolError(str(error)) from error

    def _story(self, store: Store, story: Story) -> dict[str, Any]:
        reports = self._outlines(store, story.articles[:_REPORTS_SHOWN])
        titles = [report["title"] for report in reports if report.get("title")]
        # The story's own title may be that of a withheld report.
        title = story.title if story.title in titles else next(iter(titles), None)
        return story.to_dict() | {
            "title": title,
            "sources": story.sources[: 4 * _REPORTS_SHOWN],
            "article_count": len(story.articles),
            "articles": reports,
            "lost_count": len(story.lost),
            "lost": self._outlines(store, story.lost[:_REPORTS_SHOWN]),
        }

    def _outlines(self, store: Store, ids: Sequence[str]) -> list[dict[str, Any]]:
        records = records_by_id(store, ids)
        return [self._outline(records[name]) for name in ids if name in records]

    def _outline(self, record: Record) -> dict[str, Any]:
        outline: dict[str, Any] = record.model_dump(include={"id", "url", "status", "withdrawn"})
        outline |= {"reason": record.fault and record.fault.reason, "withheld": why_withheld(record, self.settings)}
        if record.sheet and record.article and not outline["withheld"]:
            outline |= {name: getattr(record.sheet, name).value for name in ("title", "source", "summary")}
            outline |= {name: getattr(record.article, name).value for name in ("published", "language")}
        return {name: value for name, value in outline.items() if value}


def _answer(lead: str, found: object) -> str:
    return f"{lead}\n{untrusted(json.dumps(found, ensure_ascii=False, default=str))}"
