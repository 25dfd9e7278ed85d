"""Our vocabulary: the encoder's pieces folded to lower case, of which the most useful are kept."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sentencepiece import SentencePieceNormalizer, SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto, NormalizerSpec

from parcferme.analyse.text.vectors.pieces import NOT_LATIN

SIZE = 112_000
"""About the most pieces that load in a quarter of a second."""
_INDIAN = ("BENGALI", "GUJARATI", "GURMUKHI", "KANNADA", "MALAYALAM", "ORIYA", "TAMIL", "TELUGU")
_SCRIPT_FAVOUR = {"DEVANAGARI": 2.0, "CJK": 0.3, "KATAKANA": 1.0} | dict.fromkeys(_INDIAN, 0.3)
"""Added to a piece's log probability when choosing, for the languages that our users read."""
_LETTER_FAVOUR = 2.0
"""A word that loses its piece is still spelt out, but a lost letter is unknown."""
_FOLDER = SentencePieceNormalizer(rule_name="nmt_nfkc_cf")


@dataclass(frozen=True, slots=True)
class Vocabulary:
    model: bytes
    """For sentencepiece. Piece 0 is the unknown one."""
    teacher_ids: list[int]
    """The commonest spelling of each piece in the encoder's vocabulary."""
    shares: list[float]
    """Each piece's share of running text."""


def choose_vocabulary(teacher_file: Path, texts: Iterable[str]) -> Vocabulary:
    teacher = ModelProto.FromString(teacher_file.read_bytes())
    reader = SentencePieceProcessor(model_proto=teacher_file.read_bytes())
    counts = Counter(piece for text in texts for piece in set(reader.encode(text)))
    total = counts.total()
    general, shares, spellings = Counter(), Counter(), {}
    for index, folded, in_general in folded_pieces(teacher):
        share = (in_general + counts[index] / total) / 2
        general[folded] += in_general
        shares[folded] += share
        spellings[folded] = max(spellings.get(folded, (0, 0)), (share, index))
    kept = sorted(shares, key=lambda piece: -math.log(shares[piece]) - _favour(piece))[: SIZE - 1]
    model = ModelProto(normalizer_spec=NormalizerSpec.FromString(_FOLDER.serialized_normalizer_spec()))
    spec = model.normalizer_spec
    spec.add_dummy_prefix = spec.remove_extra_whitespaces = spec.escape_whitespaces = True
    model.pieces.add(piece="<unk>", type=ModelProto.SentencePiece.UNKNOWN)
    kept.sort()  # Sorted pieces compress better and load sooner.
    for piece in kept:
        model.pieces.add(piece=piece, score=round(math.log(general[piece]) * 16) / 16)
    return Vocabulary(
        model.SerializeToString(),
        [0, *(spellings[piece][1] for piece in kept)],
        [1, *(shares[piece] for piece in kept)],
    )


def latin_part(model: bytes) -> tuple[bytes, list[int]]:
    """A model of the pieces that a text in Latin letters can hold, and their ids in the whole one."""
    whole, part = ModelProto.FromString(model), ModelProto.FromString(model)
    ids = [at for at, piece in enumerate(whole.pieces) if not NOT_LATIN.search(piece.piece)]
    del part.pieces[:]
    part.pieces.extend(whole.pieces[at] for at in ids)
    return part.SerializeToString(), ids


def folded_pieces(model: ModelProto) -> Iterator[tuple[int, str, float]]:
    """Each ordinary piece's index, its spelling in lower case, and its share of running text."""
    for index, piece in enumerate(model.pieces):
        folded = "▁" * piece.piece.startswith("▁") + _FOLDER.normalize(piece.piece).removeprefix("▁")
        if piece.type == piece.NORMAL and folded:
            yield index, folded, math.exp(piece.score)


def _favour(piece: str) -> float:
    script = unicodedata.name(piece[-1], "?").split()[0]
    return _SCRIPT_FAVOUR.get(script, 0) + _LETTER_FAVOUR * (len(piece) == 1)
