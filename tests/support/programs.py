"""Finds the real servers that tests start. `scripts/install_test_programs.sh` installs them."""

import os
import shutil
import sys
from pathlib import Path

import pytest


def program(name):
    """Skips the test if the program is missing, which fails the whole run in CI."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    places = [*debian, Path(sys.prefix, "programs", "bin"), os.environ["PATH"]]
    found = shutil.which(name, path=os.pathsep.join(map(str, places)))
    return found or pytest.skip(f"{name} is not installed; `make test` installs it if micromamba or conda is there")
