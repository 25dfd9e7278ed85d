"""Tells whether two machines would make the same records."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from parcferme.model.version import VERSION

_PACKAGE = Path(__file__).parents[2]


@cache
def fingerprint() -> dict[str, str]:
    """The version, a digest of the code and word lists, and one of each weight file."""
    found, code = {"version": VERSION}, sha256()
    files = (path for path in _PACKAGE.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    for name in sorted(path.relative_to(_PACKAGE).as_posix() for path in files):
        content = (_PACKAGE / name).read_bytes()
        if name.endswith(".npz"):
            found[f"weights {Path(name).stem}"] = sha256(content).hexdigest()[:12]
        elif name.endswith((".py", ".toml", ".txt")):
            code.update(name.encode() + content.replace(b"\r\n", b"\n"))  # A checkout on Windows is the same code.
    return found | {"code": code.hexdigest()[:12]}


def differences(ours: dict[str, str], theirs: dict[str, str]) -> str:
    names = (name for name in sorted(ours | theirs) if ours.get(name) != theirs.get(name))
    return "; ".join(f"{name} is {theirs.get(name, 'missing')}, not {ours.get(name, 'missing')}" for name in names)
