"""The model-written notices in `notices/`."""

import re
from dataclasses import dataclass
from html import escape
from pathlib import Path
from random import Random

from training.body.train import FOLDS

_SIGN_IN = re.compile("Log in|Sign in|Register|Anmelden|connecter")


@dataclass(frozen=True, slots=True)
class Notice:
    kind: str
    fold: int
    heading: str
    lines: tuple[str, ...]
    controls: tuple[str, ...] = ()

    def html(self, random: Random, heading_tag: str = "h3") -> str:
        control = random.choice(['<a href="/go">{}</a> ', "<button>{}</button> "])
        if self.kind == "consent_wall":
            control = "<button>{}</button> "
        asks = self.kind == "login" or (self.kind != "consent_wall" and _SIGN_IN.search(" ".join(self.controls)))
        has_form = asks and (self.kind == "login" or random.random() < 0.4)
        form = '<form><input type="text"><input type="password"></form>' if has_form else ""
        heading = f"<{heading_tag}>{escape(self.heading)}</{heading_tag}>" if self.heading else ""
        controls = "".join(control.format(escape(label)) for label in self.controls)
        return f"{heading}{''.join(f'<p>{escape(line)}</p>' for line in self.lines)}{form}<div>{controls}</div>"


def written_notices() -> list[Notice]:
    notices = []
    for path in sorted(Path(__file__).with_name("notices").glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines()):
            parts = line.split(" | ")
            heading = parts.pop(0).removeprefix("# ") if line.startswith("# ") else ""
            lines = tuple(part for part in parts if not part.startswith("["))
            controls = tuple(part[1:-1] for part in parts if part.startswith("["))
            notices.append(Notice(path.stem, number % FOLDS, heading, lines, controls))
    return notices
