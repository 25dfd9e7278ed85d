"""Answers "what became of this story?" from the ledger."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from parcferme.formats.addresses import source_of, web_address
from parcferme.formats.masking import MaskedName, masked_name
from parcferme.formats.text import storable
from parcferme.formats.times import minute
from parcferme.model.capture import Step
from parcferme.model.evidence import Frozen
from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import Record, Status
from parcferme.sources.base.names import address_in, id_of, masked_address
from parcferme.store.ledger.tables import ARTICLE
from parcferme.store.queries.provenance import (
    MOST_MATCHES,
    Container,
    History,
    InputState,
    inputs_ending_at,
    known,
    names_of,
    site_containers,
)
from parcferme.store.store import Store
from parcferme.watch.explain_phrase import PhraseTrace, check_phrase, trace_phrase
from parcferme.watch.filters import ids_of

Answer = Literal["ok", "suspect", "failed", "waiting", "superseded", "never_seen"]
Match = Literal["exact", "repeat", "redirect"]

_ANSWERS: dict[str, Answer] = {Status.OK: "ok", Status.SUSPECT: "suspect", Status.FAILED: "failed"}


class Named(Frozen):
    id: str
    name: MaskedName


class Explanation(Frozen):
    asked: str
    answer: Answer
    summary: str
    repeat_of: Named | None = None
    """The input that this spelling of an address folds to."""
    redirected_from: Named | None = None
    """The input that ended at this address."""
    copy_of: Named | None = None
    history: History | None = None
    site_containers: tuple[Container, ...] = ()
    """If it was never seen: the feeds and lists that might have brought it."""
    also: tuple[Named, ...] = ()
    """Other inputs that may be meant."""
    observed: tuple[str, ...]
    inferred: tuple[str, ...]
    advice: str | None
    command: tuple[MaskedName, ...] | None
    """The arguments of `parcferme` for the next step, without `--store`."""
    expected: PhraseTrace | None = None


@dataclass
class _Findings:
    observed: list[str] = field(default_factory=list)
    inferred: list[str] = field(default_factory=list)
    advice: str | None = None
    command: tuple[str, ...] | None = None


def explain(store: Store, name: str, expect: str | None = None) -> Explanation:
    """`name` is an id, a row's id, an address or a path. Raises `EmptyPhrase`."""
    name, expect = storable(name.strip()), None if expect is None else storable(expect)
    if expect is not None:
        check_phrase(expect)
    ids, match = _find(store, name)
    found = known(store, ids[0]) if ids else None
    if found is None:
        return _never_seen(store, name, expect)
    history, record = found.history, found.record
    itself = Named(id=history.id, name=history.name)
    if match == "repeat" and masked_name(address_in(name) or name) == history.url:
        match = "exact"
    original = _named(store, [record.duplicate_of]) if record and record.duplicate_of else ()
    if found.is_waiting:
        answer: Answer = "waiting"
        state, findings = "Waiting: it has no outcome yet.", _waiting(found)
    elif record:
        answer, state, findings = _ANSWERS[record.status], _state_of(record), _decided(found, record)
    elif history.kind == ARTICLE:
        answer, state, findings = "superseded", "Superseded: a later reading of its table has replaced it.", _Findings()
    else:
        answer, state, findings = "ok", f"OK: a {history.kind} that was read whole.", _Findings()
    sentences = [
        *([f"A repeat of {itself.name}."] if match == "repeat" else []),
        *([f"The address that {itself.name} led to."] if match == "redirect" else []),
        *(f"A copy of {each.name}." for each in original),
        state,
        *([f"Withdrawn by its publisher ({record.withdrawn})."] if record and record.withdrawn else []),
    ]
    expected = None
    if expect is not None and record and history.kind == ARTICLE:
        expected = trace_phrase(store, record, found.received, expect)
        if record.status is Status.OK:
            _advise_on_phrase(findings, expected, found)
    elif expect is not None:
        expected = PhraseTrace(phrase=expect, verdict="cannot_tell", detail="There is no article's record to look in.")
    return Explanation(
        asked=_as_shown(name),
        answer=answer,
        summary=" ".join(sentences),
        repeat_of=itself if match == "repeat" else None,
        redirected_from=itself if match == "redirect" else None,
        copy_of=original[0] if original else None,
        history=history,
        also=_named(store, ids[1:]),
        expected=expected,
        **vars(findings),
    )


def _as_shown(name: str) -> str:
    return masked_address(masked_name(name))


def _find(store: Store, name: str) -> tuple[list[str], Match]:
    folded_id, address = id_of(name), web_address(address_in(name) or "")
    held = names_of(store, [name, folded_id])
    if name in held:
        return [name], "exact"
    if folded_id in held:
        return [folded_id], "repeat" if address and masked_name(held[folded_id]) != masked_name(name) else "exact"
    if ids := ids_of(store, name):
        return ids, "exact"
    reached = inputs_ending_at(store, address.href) if address else []
    return list(dict.fromkeys(each for each, final in reached if id_of(final) == folded_id)), "redirect"


def _named(store: Store, ids: list[str]) -> tuple[Named, ...]:
    return tuple(Named(id=each, name=name) for each, name in names_of(store, ids[:MOST_MATCHES]).items())


def _state_of(record: Record) -> str:
    if fault := record.fault:
        return f"{'Suspect' if record.sheet else 'Failed'} at {fault.stage}: {fault.reason}."
    return "OK: it has a sheet."


def _waiting(found: InputState) -> _Findings:
    history = found.history
    findings = _Findings([f"It was admitted at {minute(history.admitted_at)}."])
    findings.observed.append("A run has claimed it." if found.is_claimed else "No run has claimed it.")
    if found.deaths > 0:
        findings.observed.append(f"Runs that died with it in hand: {found.deaths}.")
    findings.inferred.append("It is in a run's queue, or that run stopped before it was done.")
    findings.advice = "If no run is going, send it down the line."
    findings.command = _again(history)
    return findings


def _again(history: History) -> tuple[str, ...]:
    """A folder or local list is read again by running it again."""
    return ("retry", history.id) if history.kind == ARTICLE or history.url else ("run", history.name)


def _decided(found: InputState, record: Record) -> _Findings:
    history, fault = found.history, record.fault
    if fault is None:
        points = len(record.sheet.information_points) if record.sheet else 0
        findings = _Findings([f"Information points: {points}; {record.counts}."], command=("show", history.id))
    else:
        findings = _Findings(list(fault.observed), list(fault.inferred), fault.advice, _again(history))
        if fault.reason is Reason.PRIVATE_ADDRESS:
            findings.command = ("retry", history.id, "--allow-private")
        elif fault.reason is Reason.JS_SHELL and found.is_fetched and not _was_rendered(record):
            findings.command = ("retry", history.id, "--render")
        elif record.raw and not fault.retryable and history.kind == ARTICLE:
            looks = ("--raw",) if fault.stage is Stage.INGEST or not record.sheet else ()
            findings.command = ("show", history.id, *looks)
    if (last := history.outcomes[-1]).kind == "worse_refetch" and last.fault:
        findings.observed.append(
            f"A later fetch, at {minute(last.decided_at)}, did worse ({last.fault.reason}); the earlier record stands."
        )
    if history.kind == ARTICLE and any(each.kind not in ("first", "worse_refetch") for each in history.outcomes):
        findings.observed.append(f"It has earlier versions, which `parcferme show --history {history.id}` prints.")
    return findings


def _was_rendered(record: Record) -> bool:
    return any(attempt.step is Step.BROWSER for attempt in record.attempts)


def _advise_on_phrase(findings: _Findings, trace: PhraseTrace, found: InputState) -> None:
    own_id = found.history.id
    if trace.verdict == "parse":
        findings.advice = "Look at the raw page. If the phrase is part of the story, give the site a selector; replay."
        findings.command = ("show", own_id, "--raw")
    elif trace.verdict == "deconstruct":
        findings.advice = "The record's article.text has the passage."
        findings.command = ("show", own_id, "--json")
    elif trace.verdict != "present" and found.is_fetched:
        findings.advice = "Fetch the page again: it may have changed."
        findings.command = ("retry", own_id)


def _never_seen(store: Store, name: str, expect: str | None) -> Explanation:
    url = address_in(name)
    containers = site_containers(store, source_of(url)) if url else ()
    findings = _Findings(["No input has this id, name or address, and none ended there."])
    for container in containers:
        findings.observed.append(_container_facts(container))
        if container.failing_since:
            findings.inferred.append(f"It may have appeared while {container.name} was failing.")
        elif container.children and container.children.skipped.keys() - {"blank", "comment", "header"}:
            findings.inferred.append(f"It may be among the entries of {container.name} that were skipped.")
    if url and not containers:
        findings.observed.append(f"No feed or list in this store is on {source_of(url)}, or has listed its stories.")
    elif url and not findings.inferred:
        findings.inferred.append("None of these listed it when it was read, or an earlier reading skipped it.")
    also = _named(store, [id_of(spelling) for spelling in _near_spellings(url)]) if url else ()
    findings.inferred += [f"It may be the same page as {each.name}." for each in also]
    findings.advice = "Send it down the line." if url else "Check the name; if it is a file, send it down the line."
    asked = _as_shown(name)
    if asked != name:
        findings.advice += " Its secrets are not shown here: give it whole."
    findings.command = ("run", "--", asked) if name.startswith("-") else ("run", url or asked)
    detail = "It was never an input, so nothing was received."
    return Explanation(
        asked=asked,
        answer="never_seen",
        summary="Never seen.",
        site_containers=containers,
        also=also,
        expected=None if expect is None else PhraseTrace(phrase=expect, verdict="cannot_tell", detail=detail),
        **vars(findings),
    )


def _container_facts(container: Container) -> str:
    facts = f"The {container.kind} {container.name}"
    if container.last_read is None:
        return f"{facts} has never been read to its end."
    facts += f" was last tried at {minute(container.last_read)}"
    if container.failing_since:
        facts += f", and has been failing since {minute(container.failing_since)} ({container.reason})"
    if container.children and (skipped := container.children.skipped):
        facts += f"; it skipped {', '.join(f'{count} {why}' for why, count in skipped.items())}"
    return f"{facts}."


def _near_spellings(url: str) -> Iterator[str]:
    """Addresses that do not fold to this one, but that a site often treats as the same."""
    place, mark, query = url.partition("://")[2].partition("#")[0].removeprefix("www.").partition("?")
    for start in ("https://", "http://", "https://www.", "http://www."):
        for end in ("", "/"):
            yield f"{start}{place.rstrip('/')}{end}{mark}{query}"
            yield f"{start}{place.rstrip('/')}{end}"
