"""Breaks the gate, the span checks and the accounts in a copy of the project, one way at a time.

`python scripts/mutations.py` exits 1 if the tests let any break through.
"""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

PROJECT = Path(__file__).parents[1]
_TESTS_FAILED = 1


def tests_end_with(copy: Path, tests: list[str]) -> int:
    variables = os.environ | {"PYTHONPATH": str(copy / "src"), "PYTHONDONTWRITEBYTECODE": "1"}
    command = [sys.executable, "-m", "pytest", "--exitfirst", "--quiet", *tests]
    return subprocess.run(command, cwd=copy, env=variables, capture_output=True, check=False).returncode


def survivors(copy: Path, tests: list[str], breaks: list[list[str]]) -> int:
    if tests_end_with(copy, tests):
        sys.exit(f"{' '.join(tests)} fail before anything is broken.")
    count = 0
    for name, sound, broken in breaks:
        path = copy / "src" / "parcferme" / name
        source = path.read_text(encoding="utf-8")
        if source.count(sound) != 1:
            sys.exit(f"{name} has {sound!r} {source.count(sound)} times, not once. Bring mutations.toml up to date.")
        path.write_text(source.replace(sound, broken), encoding="utf-8")
        noticed = tests_end_with(copy, tests) == _TESTS_FAILED
        path.write_text(source, encoding="utf-8")
        print(f"{'noticed ' if noticed else 'SURVIVED'}  {name}: {sound} -> {broken}", flush=True)
        count += not noticed
    return count


def main() -> int:
    groups = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    with TemporaryDirectory() as folder:
        copy = Path(folder)
        for part in ("src", "tests"):
            shutil.copytree(PROJECT / part, copy / part)
        shutil.copy(PROJECT / "pyproject.toml", copy)
        return int(sum(survivors(copy, **groups[name]) for name in sys.argv[1:] or groups) > 0)


if __name__ == "__main__":
    sys.exit(main())
