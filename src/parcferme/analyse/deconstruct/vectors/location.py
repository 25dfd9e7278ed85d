"""Where the encoder's files are. Light to import."""

from pathlib import Path

from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.model.settings import ENCODER, Settings

FILE_DIGESTS = {
    "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    "sentencepiece.bpe.model": "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
}
"""The SHA-256 of the files that our classifiers were trained on. Other weights would give confident nonsense."""


def encoder_folder(name: str, *, download: bool = False) -> Path:
    """The folder called `name`, else the hub cache's copy of the model of that name."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        from huggingface_hub import hf_hub_download
        from huggingface_hub.errors import HFValidationError
    except ImportError as error:
        raise unusable(f"The models tier needs a package that cannot be imported: {error}.", install=True) from error
    try:
        return [Path(hf_hub_download(name, file, local_files_only=not download)) for file in FILE_DIGESTS][0].parent
    except HFValidationError as error:
        raise unusable(f"The encoder {name!r} is neither a folder nor a model's name on the hub.") from error
    except OSError as error:
        cause = f"the hub did not give it: {error}" if download else "it has not been downloaded."
        raise unusable(f"The encoder {name!r} is not a folder, and {cause}") from error


def unusable(cause: str, *, install: bool = False) -> StageFailed:
    advice = (
        "Install the extra with `pip install 'parcferme[models]'`, then retry."
        if install
        else f"Set `encoder` to {ENCODER}, or to a folder with its {' and '.join(FILE_DIGESTS)}, then retry."
    )
    return StageFailed(Problem(Reason.MODEL_ERROR, [cause], advice=advice))


def fetch_encoder(settings: Settings) -> None:
    """Download the encoder if the settings need it and it is not here. Call this before analysis, which never does."""
    if settings.tier == "models":
        try:
            encoder_folder(settings.encoder)
        except StageFailed:
            encoder_folder(settings.encoder, download=True)
