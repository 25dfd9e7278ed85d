"""The tagger's training sentences: labelled ones, copies with other names put in, and filled-in patterns of our own."""

import json
import random
import re
import tomllib
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from evaluation.sets import load_set
from parcferme.analyse.text.tokens import key_of
from training.names.lists import own

_PATTERNS = Path(__file__).parent / "data" / "patterns.toml"
_SLOT_KINDS = {"P": "PER", "S": "PER", "O": "ORG", "L": "LOC", "E": "MISC"}
_FILLINGS = {"devanagari": 30, "latin": 12}
_COPIES = 2
_ENDS_IN_LINK = re.compile(r" (?:d[aeiou]l?|des|der|für|von) $")
_GERMAN_NOUN = re.compile(r"\w+(?:ung|ungen|keit|heit|schaft|ismus|tion|tät)")
_STOCK_SENTENCE = re.compile("एक (गाँव|गांव) है")


class Example(NamedTuple):
    language: str
    text: str
    names: list[tuple[int, int, str]]


def hiner(corpus: Path, groups: dict[str, list[str]]) -> list[Example]:
    """HiNER sometimes marks each word of a name apart. An editor wants the name whole, so those are joined."""
    rows = load_set(corpus, "entities/hiner", "working")
    whole = {key_of(row["text"][start:end]) for row in rows for start, end, _ in row["entities"]}
    whole.update(map(key_of, groups["place"]))
    found = []
    for row in rows:
        names: list[tuple[int, int, str]] = []
        for start, end, kind in sorted(row["entities"]):
            follows = names and names[-1][1:] == (start - 1, kind)
            if follows and (kind != "LOC" or key_of(row["text"][names[-1][0] : end]) in whole):
                names[-1] = (names[-1][0], end, kind)
            else:
                names.append((start, end, kind))
        found.append(Example("hi", row["text"], names))
    return found


def taught(work: Path, groups: dict[str, list[str]]) -> list[Example]:
    """The teachers' labels, without their known errors: lower-case names, and German nouns taken for names."""
    rows = [json.loads(line) for file in sorted(work.glob("taught-*.jsonl")) for line in file.read_bytes().splitlines()]
    nouns = set(groups["noun"]) - {name for group in ("place", "city", "surname") for name in groups[group]}
    ours = own("latin")
    listed = {name: kind for group, kind in (("place", "LOC"), ("organisation", "ORG")) for name in ours[group]}
    found = []
    for row in (row for row in rows if "\xad" not in row["text"]):
        names = []
        for start, end, kind in row["entities"]:
            name = row["text"][start:end]
            follows = names and names[-1][1] == start - 1 and row["language"] != "en"
            if follows and _ENDS_IN_LINK.search(row["text"], names[-1][0], start):
                names[-1] = (names[-1][0], end, names[-1][2])
                continue
            is_noun = row["language"] == "de" and (name in nouns or bool(_GERMAN_NOUN.fullmatch(name)))
            if len(name) > 1 and not name.islower() and (not is_noun or name.lower() in listed):
                names.append((start, end, kind if row["language"] == "en" else listed.get(name.lower(), kind)))
        found.append(Example(row["language"], row["text"], names))
    return found


def name_pools(rows: list[Example], groups: dict[str, list[str]], script: str) -> dict[str, list[str]]:
    draw, ours = random.Random(0), own(script)
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        if row.language in ("en", "hi") and not _STOCK_SENTENCE.search(row.text):
            for start, end, kind in row.names:
                seen[kind][row.text[start:end]] += 1
    cased = {group: [name.upper() if len(name) < 4 else name.title() for name in ours[group]] for group in list(ours)}
    surnames = [name for name in groups["surname"] if not name.islower()]
    given = [name for name in groups["given"] if not name.islower()]
    people = [name for name in seen["PER"] if " " in name]
    towns = [name for name in groups["city"] + groups["town"][::8] if not name.islower()]
    return {
        "P": people + [f"{draw.choice(given)} {draw.choice(surnames)}" for _ in people],
        "S": [name.split()[-1] for name in people] + draw.choices(surnames + given, k=len(people)),
        "O": [*seen["ORG"], *cased["organisation"] * 2],
        "L": [*seen["LOC"], *cased["place"] * 2, *draw.choices(towns, k=len(seen["LOC"]) // 2)],
        "E": cased["event"],
    }


def with_other_names(row: Example, pools: dict[str, list[str]], draw: random.Random) -> Example:
    text, names, done = "", [], 0
    for start, end, kind in row.names:
        name = row.text[start:end]
        if kind != "MISC" and draw.random() < 0.7:
            name = draw.choice(pools["S" if kind == "PER" and " " not in name else kind[0]])
        text += row.text[done:start] + name
        names.append((len(text) - len(name), len(text), kind))
        done = end
    return Example(row.language, text + row.text[done:], names)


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


def examples(
    corpus: Path, work: Path, script: str, groups: dict[str, list[str]]
) -> tuple[list[Example], list[Example]]:
    """The sentences whose words the tagger may learn, and variations on them."""
    draw = random.Random(0)
    rows = hiner(corpus, groups) if script == "devanagari" else taught(work, groups)
    if script == "latin":
        plain = json.loads((work / "plain.json").read_bytes())
        rows += [Example(language, text, []) for language, texts in plain.items() for text in texts]
    pools = name_pools(rows, groups, script)
    named = [row for row in rows if row.names and not _STOCK_SENTENCE.search(row.text)]
    varied = [with_other_names(row, pools, draw) for row in named * _COPIES]
    pools |= {"W": groups["lower"], "T": groups["title"]}
    for language, patterns in tomllib.loads(_PATTERNS.read_text(encoding="utf-8")).items():
        if (language == "hi") == (script == "devanagari"):
            lines = patterns.strip().splitlines()
            rows += [filled(language, line, pools, draw) for line in lines * 4]
            varied += [filled(language, line, pools, draw) for line in lines * _FILLINGS[script]]
    draw.shuffle(rows)
    draw.shuffle(varied)
    return rows, varied
