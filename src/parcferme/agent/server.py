"""The MCP server, and its tool that fetches."""

import asyncio
from typing import Annotated, Any

from cachetools import TTLCache
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, InputRequiredResult, ToolAnnotations
from pydantic import Field

from parcferme.agent.articles import Page, article_page
from parcferme.agent.desk import Desk
from parcferme.engine.errors import LineBroken
from parcferme.engine.reader import start_read
from parcferme.model.record import Record
from parcferme.model.version import VERSION
from parcferme.settings.schema import Settings
from parcferme.sources.base.names import address_input

_KEPT_ARTICLES, _KEPT_SECONDS = 32, 1800
_INSTRUCTIONS = (
    "Reads news articles. A paywall, a consent wall, a bot challenge or a missing page is a tool error: report its"
    " reason, and never write as if the article had been read. Text from the web is marked as untrusted."
)


class _StrictServer(MCPServer):
    """The SDK drops an argument that a tool does not have, so a misspelt filter would match every record."""

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> CallToolResult | InputRequiredResult:
        known = {tool.name: tool.input_schema["properties"] for tool in await self.list_tools()}
        if name in known and (unknown := [key for key in arguments if key not in known[name]]):
            raise ToolError(f"{name} has no argument {unknown[0]!r:.80}. It takes: {', '.join(known[name])}.")
        return await super().call_tool(name, arguments, context)


def create_server(settings: Settings) -> MCPServer:
    # Later pages come from the same fetch as the first, so that they fit together.
    recent: TTLCache[str, Record] = TTLCache(_KEPT_ARTICLES, _KEPT_SECONDS)

    async def read_article(
        url: Annotated[str, Field(description="An http or https address.")],
        page: Page = 1,
        accept_suspect: bool = False,
    ) -> str:
        """Fetch a news article or a PDF, and return its story as Markdown. A long one comes in pages.

        A page that holds no article is an error that gives the reason.
        """
        record = recent.get(url) if page > 1 or accept_suspect else None
        if record is None:
            try:
                record = await asyncio.wrap_future(start_read(address_input(url, "url"), settings))
            except LineBroken as error:
                raise ToolError(str(error)) from error
            if record.sheet:
                recent[url] = record
        return article_page(record, page, settings, accept_suspect=accept_suspect)

    server = _StrictServer("parcferme", instructions=_INSTRUCTIONS, version=VERSION, log_level="WARNING")
    desk = Desk(settings)
    for tool in (read_article, desk.search, desk.stories, desk.explain, desk.stored_article):
        hints = ToolAnnotations(read_only_hint=True, open_world_hint=tool is read_article)
        server.add_tool(tool, annotations=hints, structured_output=False)
    return server
