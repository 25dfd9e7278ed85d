"""Gathers symptoms into incidents: one alert for each, and one notice when it is over."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from parcferme.store.errors import StoreError
from parcferme.store.store import Store
from parcferme.store.writes.alerts import Alert, Kind, Symptom, alerts_since, close_alert, raise_alert, set_symptoms
from parcferme.watch.symptoms import SymptomFinder

log = logging.getLogger("parcferme")

_MEMORY = timedelta(days=90)
_SAME_ONSET = timedelta(days=1)  # A slow source's next article may come this long after its feed first failed.
_LONGEST_NAME_CHARS = 300


class Incidents:
    def __init__(self, store: Store, *, with_notices: bool) -> None:
        self._store, self._with_notices = store, with_notices
        self._finder = SymptomFinder(store)

    def check(self) -> None:
        alerts = alerts_since(self._store, self._store.clock() - _MEMORY)
        found = self._finder.symptoms(alerts)
        try:
            self._act_on(found, [alert for alert in alerts if not alert.closed_at])
        except StoreError:
            self._finder.start_again()
            raise

    def _act_on(self, found: Sequence[Symptom], alerts: list[Alert]) -> None:
        known = {symptom.key for alert in alerts for symptom in alert.symptoms}
        for symptom in (symptom for symptom in found if symptom.key not in known):
            if alert := next((alert for alert in alerts if _belongs(symptom, alert)), None):
                joined = replace(alert, symptoms=(*alert.symptoms, symptom))
                set_symptoms(self._store, alert, joined.symptoms)
                alerts[alerts.index(alert)] = joined
                log.warning("Also %s", _described(symptom), extra=_facts("alert_grew", joined))
            elif alert := raise_alert(self._store, symptom, self._notice(text := f"ALERT {_described(symptom)}")):
                alerts.append(alert)
                log.error("%s", text, extra=_facts("alert", alert))
        present = {symptom.key for symptom in found}
        for alert in alerts:
            remaining = [symptom for symptom in alert.symptoms if symptom.key in present]
            if not remaining:
                self._close(alert)
            elif alert.kind is Kind.CANARY and remaining[0].kind is not Kind.CANARY:
                # The bug that is left gets its own alert, or it would hide the canary's next failure.
                self._close(alert)
                self._finder.start_again()

    def _close(self, alert: Alert) -> None:
        text = (
            f"RECOVERED {_subject(alert.source)}, stage {alert.stage}: the {alert.kind} alert is over. It lasted from"
            f" {_moment(alert.since)} to {_moment(self._store.clock())}. It said: {alert.symptoms[0].summary}"
        )
        if close_alert(self._store, alert, self._notice(text)):
            log.warning("%s", text, extra=_facts("recovery", alert))

    def _notice(self, text: str) -> str | None:
        return text if self._with_notices else None


def _belongs(symptom: Symptom, alert: Alert) -> bool:
    if Kind.FEED_GAP in (symptom.kind, alert.kind):
        return False  # A gap is a loss of its own, and its alert must not hide a later break.
    if not symptom.source:
        return symptom.kind is Kind.INTERNAL_ERROR and alert.kind is Kind.CANARY
    return symptom.source == alert.source and any(
        abs(symptom.since - other.since) <= _SAME_ONSET
        or (symptom.baseline and other.baseline)
        or (symptom.feed and symptom.feed == other.feed)
        for other in alert.symptoms
    )


def _described(symptom: Symptom) -> str:
    examples = ", ".join(" ".join(name[:_LONGEST_NAME_CHARS].split()) for name in symptom.examples)
    where = f"{_subject(symptom.source)}, stage {symptom.stage}, since {_moment(symptom.since)}"
    return f"{where}: {symptom.summary} Inputs: {examples}"


def _subject(source: str) -> str:
    return source or "the line"


def _moment(moment: datetime) -> str:
    return f"{moment:%a %Y-%m-%d %H:%M} UTC"


def _facts(event: str, alert: Alert) -> dict[str, object]:
    facts = {name: getattr(alert, name) for name in ("kind", "source", "stage", "examples")}
    return {"facts": {"event": event, "alert": alert.id, "since": alert.since.isoformat(), **facts}}
