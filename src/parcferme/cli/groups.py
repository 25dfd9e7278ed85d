"""Lets a command take several options as one argument, which typer cannot do."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import wraps
from typing import Any, get_args


@dataclass(frozen=True, eq=False)
class Group:
    """Marks a parameter, as in `Annotated[Settings, Group(...)]`."""

    options: Mapping[str, Any]
    """Typer's annotation for each, by name. One that is not given is None."""
    gather: Callable[[dict[str, Any]], object]
    """Makes the argument from their values."""


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """`command` as typer must see it: with each group's options in place of its parameter."""
    groups: dict[str, Group] = {}
    parameters = []
    for parameter in inspect.signature(command).parameters.values():
        by_name = parameter.replace(kind=parameter.KEYWORD_ONLY)
        match get_args(parameter.annotation):
            case (_, Group() as group):
                groups[parameter.name] = group
                for name, option in group.options.items():
                    parameters.append(by_name.replace(name=name, annotation=option, default=None))
            case _:
                parameters.append(by_name)

    @wraps(command)
    def spread(**given: Any) -> None:
        gathered = {
            name: group.gather({option: given.pop(option) for option in group.options})
            for name, group in groups.items()
        }
        command(**given, **gathered)

    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return spread
