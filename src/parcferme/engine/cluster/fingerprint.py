"""Tells whether two machines would make the same records."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from parcferme.analyse.weights.manifest import model_versions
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
    weights = {f"weights {name}": digest for name, digest in model_versions().items()}
    return {"version": VERSION, "code": code.hexdigest()[:12]} | weights


def differences(ours: dict[str, str], theirs: dict[str, str]) -> str:
    names = (name for name in sorted(ours | theirs) if ours.get(name) != theirs.get(name))
    return "; ".join(f"{name} is {theirs.get(name, 'missing')}, not {ours.get(name, 'missing')}" for name in names)
