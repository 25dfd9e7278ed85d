"""Finds, checks and downloads the files of the `models` tier's pretrained models, without importing their runtime."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import file_digest
from pathlib import Path

from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.settings.extras import needs_extra
from parcferme.settings.schema import ENCODER, NAME_MODEL, Settings

log = logging.getLogger("parcferme")


@dataclass(frozen=True, slots=True, eq=False)
class Pretrained:
    setting: str
    """The setting that holds its folder, or its name on the hub."""
    hub_name: str
    digests: Mapping[str, str]
    """The SHA-256 of the files that we trained and measured with. Other files would give wrong labels."""

    def folder(self, name: str, *, download: bool = False) -> Path:
        """The folder called `name`, else the hub cache's copy of the model of that name."""
        if (folder := Path(name).expanduser()).is_dir():
            return folder
        try:
            from huggingface_hub import hf_hub_download
            from huggingface_hub.errors import HFValidationError
        except ImportError as error:
            raise not_installed(error) from error
        try:
            files = [hf_hub_download(name, file, local_files_only=not download) for file in self.digests]
        except HFValidationError as error:
            raise self._unusable(
                f"{self._title} {name!r} is neither a folder nor a model's name on the hub."
            ) from error
        except Exception as error:  # The hub passes on the errors of its HTTP clients and parsers, which share no base.
            refusal = f"the hub did not give it. {type(error).__name__}: {str(error).rstrip('.')}."
            cause = refusal if download else "no such model has been downloaded from the hub."
            raise self._unusable(f"{self._title} {name!r} is not a folder, and {cause}") from error
        return Path(files[0]).parent

    def check(self, folder: Path) -> None:
        for name, expected in self.digests.items():
            try:
                with (folder / name).open("rb") as file:
                    digest = file_digest(file, "sha256").hexdigest()
            except OSError as error:
                cause = f"{self._title}'s file {folder / name} cannot be read: {error.strerror}."
                raise self._unusable(cause) from error
            if digest != expected:
                raise self._unusable(f"{folder / name} is damaged or belongs to another model than {self.hub_name}.")

    @property
    def _title(self) -> str:
        return f"The {self.setting.replace('_', ' ')}"

    def _unusable(self, cause: str) -> StageFailed:
        files = " and ".join(self.digests)
        advice = f"Set `{self.setting}` to {self.hub_name}, or to a folder with its {files}, then retry."
        return StageFailed(Problem(Reason.MODEL_ERROR, [cause], advice=advice))


ENCODER_FILES = Pretrained(
    "encoder",
    ENCODER,
    {
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        "sentencepiece.bpe.model": "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
    },
)
NAME_MODEL_FILES = Pretrained(
    "name_model",
    NAME_MODEL,
    {
        "model.safetensors": "b04492186cfb45a64908487a17a9f8d6ddec3a403ef39db5bca688f0fa702a34",
        "vocab.txt": "eeaa9875b23b04b4c54ef759d03db9d1ba1554838f8fb26c5d96fa551df93d02",
    },
)


def not_installed(error: ImportError) -> StageFailed:
    cause = f"The models tier needs a package that cannot be imported: {error}."
    advice = f"{needs_extra('The models tier', 'models')} Then retry."
    return StageFailed(Problem(Reason.MODEL_ERROR, [cause], advice=advice))


def models_in_use(settings: Settings) -> dict[Pretrained, str]:
    """Each with its folder, or its name on the hub."""
    if settings.tier != "models":
        return {}
    # An encoder in a folder is the way to run without the hub, so nothing else is downloaded unasked.
    name_model = settings.name_model or ("off" if Path(settings.encoder).expanduser().is_dir() else NAME_MODEL)
    return {ENCODER_FILES: settings.encoder} | ({} if name_model == "off" else {NAME_MODEL_FILES: name_model})


def fetch_models(settings: Settings, tell: Callable[[str], None] = log.error) -> None:
    """Downloads those that are missing. On failure, `tell` gets the cause and records get `model_error`."""
    for model, name in models_in_use(settings).items():
        if not _fetch(model, name, tell):
            break


@cache
def _fetch(model: Pretrained, name: str, tell: Callable[[str], None]) -> bool:
    try:
        model.folder(name)
    except StageFailed:
        try:
            model.folder(name, download=True)
        except StageFailed as failure:
            tell(f"{failure} {failure.problem.advice}")
            return False
    return True
