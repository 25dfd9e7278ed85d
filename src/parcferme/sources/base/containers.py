"""Shared by all containers (lists, feeds, folders and so on): the reader's type, and counting what it skips."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from parcferme.model.bugs import problem_of
from parcferme.model.capture import Capture
from parcferme.model.inputs import ContainerClosed, ContainerOpened, Entry
from parcferme.model.problem import StageFailed
from parcferme.model.reasons import Stage
from parcferme.settings.schema import Settings
from parcferme.sources.base.names import address_input, invalid, shown
from parcferme.sources.base.streams import Stream

MAX_SKIPPED_LINES = 100
"""Quoted for each reason in one container. The rest are only counted."""


@dataclass(frozen=True, slots=True)
class Skip:
    """An entry that is not an input."""

    reason: str
    where: str = ""
    text: str = ""
    """What it held, if the user should see that."""

    def __str__(self) -> str:
        text = "".join(letter if letter >= " " else " " for letter in shown(self.text))
        return f"{self.where}: skipped {self.reason}: {text}"


@dataclass(frozen=True, slots=True)
class Source:
    """The container that a reader is working on."""

    id: str
    name: str
    kind: str
    settings: Settings
    follow: Callable[[str, str], Iterator[Entry]] = lambda text, where: iter([address_input(text, where)])
    """Turns a line's text and position into entries. By default the text is an address, and never a local path."""
    capture: Capture | None = None
    """The reply that holds it, if it was fetched."""


Reader = Callable[[Stream, Source], Iterator[Entry | Skip]]
"""Yields children as it meets them, and raises `StageFailed` where it cannot go on."""


def contain(opening: ContainerOpened, children: Iterable[Entry | Skip]) -> Iterator[Entry]:
    yield opening
    skipped: Counter[str] = Counter()
    quoted: Counter[str] = Counter()
    lines: list[str] = []
    problem, empty = None, True
    try:
        for child in children:
            if isinstance(child, Skip):
                skipped[child.reason] += 1
                if child.text and quoted[child.reason] < MAX_SKIPPED_LINES:
                    quoted[child.reason] += 1
                    lines.append(str(child))
                continue
            empty = False
            if isinstance(child, ContainerClosed) or child.container:
                yield child
            else:
                yield replace(child, container=opening.id)
    except StageFailed as failure:
        problem = failure.problem
    except Exception as error:  # noqa: BLE001 - the stage runner for readers: a bug fails this container alone
        problem = problem_of(error, Stage.INGEST)
    # An empty feed or sitemap is not a failure, nor is a container whose entries are all too old.
    if empty and not problem and opening.kind not in ("feed", "sitemap") and not skipped["before_since"]:
        counts = ", ".join(f"{reason} {count:,}" for reason, count in sorted(skipped.items()))
        problem = invalid(f"{opening.name} holds no inputs" + (f" (skipped: {counts})." if counts else "."))
    yield ContainerClosed(opening.id, dict(skipped), problem, tuple(lines))
