"""`parcferme mcp`."""

from importlib.util import find_spec
from typing import Annotated

from parcferme.cli.setting_flags import ANALYSING, FETCHING, from_flags
from parcferme.settings.extras import needs_extra
from parcferme.settings.loading import SettingsError
from parcferme.settings.schema import Settings


def mcp(settings: Annotated[Settings, from_flags(*ANALYSING, *FETCHING)]) -> None:
    """Give an agent the tools to read articles and the store, by the Model Context Protocol on stdio."""
    if find_spec("mcp") is None:
        raise SettingsError(needs_extra("parcferme mcp", "mcp"))
    from parcferme.agent.server import create_server

    create_server(settings).run()
