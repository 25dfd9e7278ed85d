"""The pretrained models that teach ours, each at a fixed revision of the model hub."""

from pathlib import Path

from parcferme.settings.schema import ENCODER

XLM_R = "FacebookAI/xlm-roberta-base"
ENGLISH_TAGGER = "dslim/bert-base-NER"
MULTILINGUAL_BERT = "google-bert/bert-base-multilingual-cased"
REVISIONS = {
    ENCODER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    XLM_R: "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    ENGLISH_TAGGER: "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc",
    MULTILINGUAL_BERT: "3f076fdb1ab68d5b2880cb87a0886f315b8146f8",
}
LICENCES = {ENCODER: "Apache-2.0", XLM_R: "MIT", ENGLISH_TAGGER: "MIT", MULTILINGUAL_BERT: "Apache-2.0"}


def teacher_file(teacher: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(teacher, name, revision=REVISIONS[teacher]))
