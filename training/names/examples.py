"""The tagger's training sentences: labelled ones, copies with other names put in, and filled-in patterns of our own."""

import random
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from evaluation.parts.entities import without_endings
from evaluation.sets import load_set
from parcferme.analyse.text.language import Language
from parcferme.analyse.text.names.rules import name_rules
from parcferme.analyse.text.tokens import key_of
from training.names.lists import own

_PATTERNS = Path(__file__).parent / "data" / "patterns.toml"
_SLOT_KINDS = {"P": "PER", "S": "PER", "O": "ORG", "L": "LOC", "E": "MISC"}
_FILLINGS = {"hi": 12, "en": 5}
_NATIONALITY = re.compile(
    r"(?!.* ).+(?:ian|ican|ese|ish|pean)s?|French|German|Dutch|Greek|Swiss|Soviet|Roman|Czech|Korean"
)
_STOCK_SENTENCE = re.compile("एक (गाँव|गांव) है")


class Example(NamedTuple):
    language: str
    text: str
    names: list[tuple[int, int, str]]
    marks_misc: bool = True
    """Whether its labels include MISC. If not, an unlabelled word may be in such a name."""


def script_of(language: str) -> str:
    return name_rules(Language(language)).tagger


def hiner(corpus: Path) -> list[Example]:
    """HiNER sometimes marks each word of a name apart. An editor wants the name whole, so those are joined."""
    rows = load_set(corpus, "entities/hiner", "working")
    whole = {key_of(row["text"][start:end]) for row in rows for start, end, _ in row["entities"]}
    whole.update(map(key_of, own("devanagari")["place"]))
    found = []
    for at, row in enumerate(rows):
        if _STOCK_SENTENCE.search(row["text"]) and at % 5:
            continue
        names: list[tuple[int, int, str]] = []
        for start, end, kind in sorted(row["entities"]):
            follows = names and names[-1][1:] == (start - 1, kind)
            if follows and (kind != "LOC" or key_of(row["text"][names[-1][0] : end]) in whole):
                names[-1] = (names[-1][0], end, kind)
            else:
                names.append((start, end, kind))
        found.append(Example("hi", row["text"], names, marks_misc=False))
    return found


def labelled(corpus: Path, name: str) -> list[Example]:
    """The working half of a set, without languages that we do not tag and texts that write names unlike news."""
    if name == "hiner":
        return hiner(corpus)
    rows = [
        row for row in load_set(corpus, f"entities/{name}", "working") if Language(row["language"]).covers("entities")
    ]
    marks_misc = any(kind == "MISC" for row in rows for *_, kind in row["entities"])
    found = []
    for row in map(without_endings, rows) if name == "turkish" else rows:
        text, names = row["text"], []
        for start, end, kind in sorted(row["entities"]):
            is_nationality = name == "redocred" and kind == "LOC" and _NATIONALITY.fullmatch(text, start, end)
            is_ordinary = kind == "MISC" and text[start:end].islower()
            if not is_ordinary and (not names or names[-1][1] <= start):
                names.append((start, end, "MISC" if is_nationality else kind))
        if name not in ("btc", "ewt") or not ("@" in text or any(text[start:end].islower() for start, end, _ in names)):
            found.append(Example(row["language"], text, names, marks_misc))
    return found


def name_pools(rows: list[Example], groups: dict[str, list[str]], script: str) -> dict[str, list[str]]:
    """Names to put into other sentences, by the letters that `filled` explains."""
    draw, ours = random.Random(0), own(script)
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        for start, end, kind in row.names:
            seen[kind][row.text[start:end]] += 1
    cased = defaultdict(list, {g: [name.upper() if len(name) < 4 else name.title() for name in ours[g]] for g in ours})
    surnames = [name for name in groups["surname"] if not name.islower()]
    given = [name for name in groups["given"] if not name.islower()]
    people = [name for name in seen["PER"] if " " in name]
    towns = [name for name in groups["city"] + groups["town"][::8] if not name.islower()]
    return {
        "P": people + [f"{draw.choice(given)} {draw.choice(surnames)}" for _ in people if given],
        "S": [name.split()[-1] for name in people] + (draw.choices(surnames + given, k=len(people)) if given else []),
        "O": [*seen["ORG"], *cased["organisation"] * 2],
        "L": [*seen["LOC"], *cased["place"] * 2, *(draw.choices(towns, k=len(seen["LOC"]) // 2) if towns else ())],
        "E": cased["event"],
        "W": groups["lower"] or groups["common"],
        "T": groups["title"],
    }


def with_other_names(row: Example, pools: Sequence[dict[str, list[str]]], draw: random.Random) -> Example:
    text, names, done = "", [], 0
    for start, end, kind in row.names:
        name = row.text[start:end]
        if kind != "MISC" and draw.random() < 0.6:
            name = draw.choice(draw.choice(pools)["S" if kind == "PER" and " " not in name else kind[0]] or [name])
        text += row.text[done:start] + name
        names.append((len(text) - len(name), len(text), kind))
        done = end
    return row._replace(text=text + row.text[done:], names=names)


def filled(language: str, pattern: str, pools: dict[str, list[str]], draw: random.Random) -> Example:
    """`{P}` is a name from a pool; `{O:{L} Police}` is a name of that kind with its own wording; `{a|b}` a choice.

    `{W}` is an ordinary word and `{T}` a title.
    """
    pattern = re.sub(r"\{([^{}:]*\|[^{}]*)\}", lambda choice: draw.choice(choice[1].split("|")), pattern)
    pattern = re.sub(r"\{([WT])\}", lambda slot: draw.choice(pools[slot[1]]), pattern)
    text, names = "", []
    for at, part in enumerate(re.split(r"\{([PSOLE](?::(?:[^{}]|\{.\})+)?)\}", pattern)):
        if at % 2:
            wording = re.sub(r"\{(.)\}", lambda slot: draw.choice(pools[slot[1]]), part[2:] or f"{{{part}}}")
            names.append((len(text), len(text) + len(wording), _SLOT_KINDS[part[0]]))
        text += wording if at % 2 else part
    return Example(language, text, names)


def variations(rows: list[Example], sources: list[Example], groups: dict[str, list[str]], copies: int) -> list[Example]:
    """Copies of one script's examples with other names: those of `sources` in the same language, and English ones."""
    draw, varied = random.Random(0), []
    for language in sorted({row.language for row in rows}):
        named = [row for row in rows if row.language == language and row.names]
        own_pools, english = (
            name_pools([row for row in sources if row.language == code], groups, script_of(language))
            for code in (language, "en" if script_of(language) == "latin" else language)
        )
        varied += [with_other_names(row, (own_pools, english), draw) for row in named * copies]
    return varied


def from_patterns(rows: list[Example], groups: dict[str, list[str]], script: str) -> list[Example]:
    draw, found = random.Random(0), []
    pools = name_pools([row for row in rows if row.language in _FILLINGS], groups, script)
    for language, patterns in tomllib.loads(_PATTERNS.read_text(encoding="utf-8")).items():
        if script_of(language) == script:
            lines = patterns.strip().splitlines() * _FILLINGS.get(language, _FILLINGS["hi"])
            found += [filled(language, line, pools, draw) for line in lines]
    return found
