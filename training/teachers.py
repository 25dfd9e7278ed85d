"""The pretrained models that teach ours, each at a fixed revision of the model hub."""

from pathlib import Path

from parcferme.settings.schema import ENCODER

XLM_R = "FacebookAI/xlm-roberta-base"
LABSE = "sentence-transformers/LaBSE"
REVISIONS = {
    ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    XLM_R: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    LABSE: "836121a0533e5664b21c7aacc5d22951f2b8b25b",
}
LICENCES = {ENCODER: "Apache-2.0", XLM_R: "MIT", LABSE: "Apache-2.0"}


def teacher_file(teacher: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(teacher, name, revision=REVISIONS[teacher]))
