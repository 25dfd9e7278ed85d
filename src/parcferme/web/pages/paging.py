"""Numbered pages of a list."""

from dataclasses import dataclass
from math import ceil
from typing import Annotated

from fastapi import Query
from starlette.exceptions import HTTPException

PageNumber = Annotated[int, Query(alias="page", ge=1)]


@dataclass(frozen=True, slots=True)
class Paging:
    number: int
    size: int
    total: int

    def __post_init__(self) -> None:
        if self.number > self.pages:
            raise HTTPException(404, f"The list ends at page {self.pages:,}.")

    @property
    def pages(self) -> int:
        return max(1, ceil(self.total / self.size))

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def shown(self) -> slice:
        return slice(self.offset, self.offset + self.size)
