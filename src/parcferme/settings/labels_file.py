"""A user's file of domain labels. It is read with the settings, so that every worker sees the same content."""

import io
import os
from pathlib import Path
from typing import Annotated

from pydantic import BeforeValidator, Field

from parcferme.model.evidence import Frozen

MAX_BYTES = 1024 * 1024


class LabelsFile(Frozen):
    path: str = Field(exclude=True)
    """For messages only. It is left out of the settings' digest, since moving the file changes no sheet."""
    toml: str


def _read(given: object) -> object:
    if isinstance(given, LabelsFile):
        return given
    if not isinstance(given, str | os.PathLike):
        raise ValueError("must be the path of a TOML file")
    path = Path(given).expanduser()
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(f"{path} is larger than {MAX_BYTES:,} bytes")
        return LabelsFile(path=str(path), toml=io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read())
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8; save it again in that encoding") from error
    except OSError as error:
        raise ValueError(f"{path} cannot be read: {error.strerror}") from error


NamedLabelsFile = Annotated[LabelsFile, BeforeValidator(_read)]
