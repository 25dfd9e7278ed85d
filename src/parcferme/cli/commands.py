"""The list of commands. Each is imported and built only when it is run or described."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, wraps
from typing import Any

import typer
from typer.core import TyperGroup

from parcferme.cli.exits import Exit
from parcferme.cli.groups import with_groups
from parcferme.cli.loading import load

_NAMES = (
    "run",
    "watch",
    "show",
    "stories",
    "brief",
    "status",
    "explain",
    "people",
    "export",
    "retry",
    "replay",
    "verify",
    "copy",
    "serve",
    "mcp",
    "audit",
    "canary",
    "demo",
)
"""In the order of `--help`. Each is a function in the module of the same name, but for those below."""
_MODULES = {"retry": "rerun", "replay": "rerun"}


class Commands(TyperGroup):
    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.commands = _OnDemand()  # type: ignore[assignment]


class _OnDemand(Mapping[str, Any]):
    def __getitem__(self, name: str) -> Any:
        if name not in _NAMES:
            raise KeyError(name)
        return _command(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_NAMES)

    def __len__(self) -> int:
        return len(_NAMES)


@cache
def _command(name: str) -> Any:
    function = getattr(load(f"{__package__}.{_MODULES.get(name, name)}"), name)
    summary = function.__doc__.partition(". ")[0].removesuffix(".") if function.__doc__ else name
    alone = typer.Typer(add_completion=False, rich_markup_mode=None)
    alone.command(short_help=f"{summary}.")(_handling_broken_pipe(with_groups(function)))  # Typer would cut it short.
    return typer.main.get_command(alone)


def _handling_broken_pipe(command: Callable[..., None]) -> Callable[..., None]:
    """Exit 130 on a closed pipe, as in `show | head`. Typer would exit 1, which means a broken pipeline."""

    @wraps(command)
    def guarded(**arguments: object) -> None:
        try:
            command(**arguments)
        except BrokenPipeError:
            raise typer.Exit(Exit.INTERRUPTED) from None

    return guarded
