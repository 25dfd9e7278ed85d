"""Which weights this installation analyses with."""

from functools import cache
from hashlib import sha256
from pathlib import Path


@cache
def model_versions() -> dict[str, str]:
    """A digest of each weight file that ships with the package, by its name."""
    weights = sorted(Path(__file__).parent.glob("*.npz"))
    return {path.stem: sha256(path.read_bytes()).hexdigest()[:12] for path in weights}
