"""Agreement with the teachers on held-out sentences: `python -m training.names.agreement WORK`."""

import json
import sys
from pathlib import Path

from evaluation.parts.entities import entities_of, names_of, scores
from training.names.examples import is_held_out, taught


def main() -> None:
    work = Path(sys.argv[1])
    held_out = [row for row in taught(work, json.loads((work / "lists.json").read_bytes())) if is_held_out(row.text)]
    for languages in (["en"], ["de"], ["fr", "es", "it", "pt"]):
        rows = [
            {"text": text, "language": language, "entities": [name for name in names if name[2] != "MISC"]}
            for language, text, names in held_out
            if language in languages
        ]
        precision, recall, f1 = scores(rows, [names_of(entities_of(row)) for row in rows])
        print(
            f"{' '.join(languages)}: {len(rows)} sentences, precision {precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}"
        )


if __name__ == "__main__":
    main()
