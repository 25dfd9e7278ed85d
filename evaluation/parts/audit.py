"""Both kinds of error of `parcferme.audit_sheet`, on people's summaries and on sheets about walls."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

import parcferme
from evaluation.figures import Check, Figure, shares
from evaluation.selection import Selection
from evaluation.sets import Half, Row

SHEETS = Path(__file__).parent.parent / "audit_sheets"

# These find the facts to swap without the product's help, so that a fact that it overlooks is still swapped.
_FACTS = {
    "figure": re.compile(r"(?<![\w.,])\d+(?:[.,]\d+)*"),
    "name": re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]{2,})*\b"),
    "quotation": re.compile(r'(?<=["“])\w[^"“”\n]{15,160}(?=["”](?!\w))'),
}
_CALENDAR = re.compile(r"day\b|\b(?:January|February|March|April|May|June|July|August|\w+[mo]ber)\b")


def figures(selection: Selection) -> Iterator[Figure]:
    checks = {name: list(_summary_checks(rows)) for name, rows in selection.text_sets("summary")}
    for name, own in checks.items():
        yield from shares(name, own)
    if len(checks) > 1:
        yield from shares("all", (check for own in checks.values() for check in own))
    if selection.includes("walls"):
        yield from shares("walls", _wall_checks(selection.half))


def _summary_checks(rows: list[Row]) -> Iterator[Check]:
    pools = {kind: [fact for row in rows for fact in _facts(kind, row["text"])] for kind in _FACTS}
    for row in rows:
        chance = random.Random(row["id"])
        for summary in (row["summary"], *row["other_summaries"]):
            found = _values(summary, row)
            yield Check("true_passed", not found, f"{row['id']}: {found} in {summary}")
            for kind, pool in pools.items():
                if swapped := _swapped(kind, summary, row["text"], pool, chance):
                    # A summary that was flagged before the swap counts only if the swap adds a finding.
                    is_caught = bool(_values(swapped[0], row) - found)
                    for figure in ("swapped_caught", f"swapped_{kind}_caught"):
                        yield Check(figure, is_caught, f"{row['id']}: {swapped[1]} in {swapped[0]}")


def _values(summary: str, row: Row) -> set[str]:
    audit = parcferme.audit_sheet({"title": row.get("title"), "summary": summary}, text=row["text"])
    return {str(finding.value) for finding in audit.findings}


def _facts(kind: str, text: str) -> list[str]:
    """Without dates' names, and without capitalised words that the text also has in lower case."""
    facts = _FACTS[kind].findall(text)
    if kind != "name":
        return facts
    return [fact for fact in facts if not _CALENDAR.search(fact) and f" {fact.split()[-1].lower()} " not in text]


def _swapped(kind: str, summary: str, text: str, pool: list[str], chance: random.Random) -> tuple[str, str] | None:
    """The summary with one fact replaced by another article's, which this text lacks; and that fact."""
    own, lower = _facts(kind, summary), text.lower()
    others = [fact for fact in chance.sample(pool, min(len(pool), 50)) if not _occurs(fact.lower(), lower)]
    if not others:
        return None
    if own:
        return re.sub(rf"\b{re.escape(chance.choice(own))}", lambda _: others[0], summary, count=1), others[0]
    # Few summaries quote, so one whose article does is given a quotation.
    return (f'{summary} "{others[0]}"', others[0]) if kind == "quotation" and _facts(kind, text) else None


def _occurs(fact: str, text: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(fact)}(?!\w)", text) is not None


def labelled_sheets(half: Half) -> Iterator[tuple[str, list[str]]]:
    """Each sheet's label, and its summary followed by its points."""
    for line in (SHEETS / f"{half}.txt").read_text("utf-8").splitlines():
        if line and not line.startswith("#"):
            label, _, sheet = line.partition(" ")
            yield label, sheet.split(" | ")


def _wall_checks(half: Half) -> Iterator[Check]:
    for label, (summary, *points) in labelled_sheets(half):
        is_flagged = not parcferme.audit_sheet({"summary": summary} | ({"points": points} if points else {})).passed
        figure = "news_passed" if label == "news" else f"{label}_caught"
        yield Check(figure, is_flagged != (label == "news"), " | ".join([summary, *points]))
