"""What one part of the evaluation is asked to measure."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from evaluation.pages import read_rows
from evaluation.sets import Half, Row, load_set


@dataclass(frozen=True, slots=True)
class Selection:
    corpus: Path
    sets: tuple[str, ...] = ()
    """Empty means every set."""
    half: Half = "reported"
    sample: int | None = None
    folds: Path | None = None
    peers: tuple[str, ...] = ()

    def includes(self, name: str) -> bool:
        return not self.sets or name in self.sets

    def sampled(self, rows: Sequence[Row]) -> list[Row]:
        """Rows are picked by a hash of their id, so every run gets the same ones."""
        if self.sample is None:
            return list(rows)
        return sorted(rows, key=lambda row: sha256(row["id"].encode()).digest())[: self.sample]

    def set_names(self, task: str) -> list[str]:
        files = (self.corpus / "text" / task).glob("*.jsonl.gz")
        return sorted(filter(self.includes, (file.name.removesuffix(".jsonl.gz") for file in files)))

    def text_sets(self, task: str) -> Iterator[tuple[str, list[Row]]]:
        """The name and rows of each set under `text/TASK`."""
        for name in self.set_names(task):
            if rows := self.sampled(load_set(self.corpus, f"{task}/{name}", self.half)):
                yield name, rows

    def text_sets_by_language(self, task: str) -> Iterator[tuple[str, str, list[Row]]]:
        """The set's name, a name to show such as `ilner hi`, and the rows. Each language is sampled separately."""
        for name in self.set_names(task):
            languages = grouped(load_set(self.corpus, f"{task}/{name}", self.half), "language")
            for code, rows in languages.items():
                yield name, f"{name} {code}" if len(languages) > 1 else name, self.sampled(rows)

    def page_sets(self) -> dict[str, list[Row]]:
        sets = grouped(read_rows(self.corpus / "pages"), "set")
        return {name: self.sampled(rows) for name, rows in sets.items() if self.includes(name)}


def grouped(rows: Iterable[Row], key: str) -> dict[str, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return dict(sorted(groups.items()))
