"""Tells whether two machines would make the same records."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from parcferme.analyse.weights.manifest import FOLDER, VERSION_DIGITS, sha256_of
from parcferme.model.version import VERSION

_PACKAGE = Path(__file__).parents[2]


@cache
def fingerprint() -> dict[str, str]:
    """The version, a digest of the code and word lists, and one of each weight file."""
    code = sha256()
    for name in sorted(path.relative_to(_PACKAGE).as_posix() for path in _PACKAGE.rglob("*")):
        if name.endswith((".py", ".toml", ".txt")):
            content = (_PACKAGE / name).read_bytes()
            code.update(name.encode() + content.replace(b"\r\n", b"\n"))  # A checkout on Windows is the same code.
    # The files are hashed here, because a worker's manifest may not match its files.
    weights = {f"weights {path.stem}": sha256_of(path)[:VERSION_DIGITS] for path in FOLDER.glob("*.npz")}
    return {"version": VERSION, "code": code.hexdigest()[:12]} | weights


def differences(ours: dict[str, str], theirs: dict[str, str]) -> str:
    names = (name for name in sorted(ours | theirs) if ours.get(name) != theirs.get(name))
    return "; ".join(f"{name} is {theirs.get(name, 'missing')}, not {ours.get(name, 'missing')}" for name in names)
