"""Finds and downloads the encoder's files, without importing its runtime."""

import logging
from collections.abc import Callable
from functools import cache
from pathlib import Path

from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.settings.extras import needs_extra
from parcferme.settings.schema import ENCODER

log = logging.getLogger("parcferme")

FILE_DIGESTS = {
    "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    "sentencepiece.bpe.model": "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
}
"""The SHA-256 of the files that our classifiers were trained on. Other files would give wrong labels."""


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
        files = [hf_hub_download(name, file, local_files_only=not download) for file in FILE_DIGESTS]
    except HFValidationError as error:
        raise unusable(f"The encoder {name!r} is neither a folder nor a model's name on the hub.") from error
    except Exception as error:  # The hub passes on the errors of its HTTP clients and parsers, which share no base.
        refusal = f"the hub did not give it. {type(error).__name__}: {str(error).rstrip('.')}."
        cause = refusal if download else "no such model has been downloaded from the hub."
        raise unusable(f"The encoder {name!r} is not a folder, and {cause}") from error
    return Path(files[0]).parent


def unusable(cause: str, *, install: bool = False) -> StageFailed:
    advice = (
        f"{needs_extra('The models tier', 'models')} Then retry."
        if install
        else f"Set `encoder` to {ENCODER}, or to a folder with its {' and '.join(FILE_DIGESTS)}, then retry."
    )
    return StageFailed(Problem(Reason.MODEL_ERROR, [cause], advice=advice))


@cache
def fetch_encoder(name: str, tell: Callable[[str], None] = log.error) -> None:
    """Downloads the encoder if it is missing. On failure, `tell` gets the cause and records get `model_error`."""
    try:
        encoder_folder(name)
    except StageFailed:
        try:
            encoder_folder(name, download=True)
        except StageFailed as failure:
            tell(f"{failure} {failure.problem.advice}")
