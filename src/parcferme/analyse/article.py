"""The parse stage alone, as plain values: for those who want the article and no sheet."""

from parcferme.analyse.gate import doubt_about
from parcferme.analyse.parse.collector import collector_paused
from parcferme.analyse.parse.markdown import to_markdown
from parcferme.analyse.parse.parsed import Parsed, Rejected
from parcferme.analyse.parse.stage import parse
from parcferme.model.article import Article, Failure
from parcferme.model.bugs import problem_of
from parcferme.model.capture import Capture
from parcferme.model.problem import Problem
from parcferme.model.reasons import REASONS, Stage
from parcferme.model.reservations import reservations_of
from parcferme.settings.schema import Settings


@collector_paused()
def read_article(capture: Capture, settings: Settings) -> Article | Failure:
    try:
        reading = parse([capture], title=None, settings=settings, timer=float)  # Nobody reads the tries' times.
        return _failure(reading.problem) if isinstance(reading, Rejected) else _article(reading, capture)
    except Exception as error:  # noqa: BLE001 - this is the stage runner for `extract`
        return _failure(problem_of(error, Stage.PARSE))


def _article(parsed: Parsed, capture: Capture) -> Article:
    metadata, doubt = parsed.metadata, doubt_about(parsed)
    return Article(
        title=metadata.title.value,
        text=parsed.text,
        markdown=parsed.markdown() if parsed.markdown else to_markdown(parsed.text, parsed.paragraphs),
        authors=list(metadata.authors.value or ()),
        published=metadata.published.value,
        modified=metadata.modified.value,
        language=metadata.language.value,
        site_name=metadata.site_name.value,
        image=metadata.declared.image,
        reservations=reservations_of([capture], metadata.declared.wishes),
        suspect=doubt.reason if doubt else None,
    )


def _failure(problem: Problem) -> Failure:
    return Failure(
        stage=problem.at,
        reason=problem.reason,
        observed=tuple(problem.observed),
        inferred=tuple(problem.inferred),
        advice=problem.advice or REASONS[problem.reason].advice,
    )
