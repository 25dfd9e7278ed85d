"""The canary: a known article, processed like any other. If it fails, the pipeline is at fault, not the pages."""

from dataclasses import dataclass
from importlib.resources import files

from parcferme.engine.errors import LineBroken
from parcferme.engine.pool import Pool
from parcferme.engine.scraper import open_scraper
from parcferme.model.evidence import amended
from parcferme.model.inputs import Input, input_id
from parcferme.model.outcome import Outcome
from parcferme.model.reasons import Stage
from parcferme.model.record import Record, Status
from parcferme.settings.schema import Settings

PATH = "/f1/corvo-bay-grand-prix-report"
_FEWEST_CLAIMS = 2


@dataclass(frozen=True, slots=True)
class Canary:
    record: Record

    @property
    def claims(self) -> int:
        points = self.record.sheet.information_points if self.record.sheet else ()
        return sum(point.kind == "claim" for point in points)

    @property
    def passed(self) -> bool:
        return self.record.status is Status.OK and self.claims >= _FEWEST_CLAIMS

    @property
    def stage(self) -> str | None:
        """The stage that failed. A sheet with too few claims has no fault, and counts against deconstruct."""
        return self.record.fault.stage if self.record.fault else None if self.passed else Stage.DECONSTRUCT

    def __str__(self) -> str:
        if self.passed:
            return f"The canary passed: a known report gave a title and {self.claims} claims ({self.record.counts})."
        fault = self.record.fault
        how = f"{fault.reason} at stage {fault.stage}" if fault else f"only {self.claims} claims"
        return f"The canary failed: a known report gave {how} ({self.record.counts})."

    def diagnose(self, record: Record) -> Record:
        """Add the canary's result to the record's fault."""
        if (fault := record.fault) is None:
            return record
        if self.passed:
            works = "The line works on a known page, so the fault is particular to this input."
            inferred = (*fault.inferred, works)
        else:
            inferred = ("The line itself is broken, so this input may well be sound.", *fault.inferred)
        return amended(record, fault=amended(fault, observed=(*fault.observed, str(self)), inferred=inferred))


def canary_page() -> bytes:
    return files(__package__).joinpath("canary.html").read_bytes()


async def send_canary(settings: Settings, pool: Pool) -> Canary:
    from parcferme.engine.loopback import HOST, StaticPage, serving

    # Use the default limits, or a tight one that the user set would look like a broken pipeline.
    usual = {name: Settings.model_fields[name].default for name in ("timeout", "max_bytes")}
    own = amended(settings, delay=0, retries=0, render=False, **usual)
    with serving({PATH: StaticPage(canary_page())}) as port:
        async with open_scraper(own, pool, None, exempt=(HOST, port)) as scraper:
            outcome = await scraper.work_on(Input(input_id("canary"), "canary", url=f"http://{HOST}:{port}{PATH}"))
    if not isinstance(outcome, Outcome):
        raise LineBroken(f"The canary failed: a known report was taken for a {outcome.kind}.")
    return Canary(outcome.record)


async def run_canary(settings: Settings) -> Canary:
    async with Pool(settings) as pool:
        return await send_canary(settings, pool)
