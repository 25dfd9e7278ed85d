from dataclasses import replace
from functools import cache

import pytest

import parcferme
from parcferme.analyse.signature import signature_of
from parcferme.analyse.stories.articles import packed_profile
from parcferme.engine.stories import group_stories
from parcferme.formats.times import read_iso
from parcferme.model.evidence import amended
from parcferme.model.inputs import Input, Listed
from parcferme.model.outcome import Outcome
from parcferme.model.record import FoundMoment
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.stories import list_stories
from parcferme.store.writes import runs
from parcferme.store.writes.admission import admit
from parcferme.store.writes.claims import claim
from parcferme.store.writes.commits import commit
from tests.support.ledger import START, Ledger, capture_of

_record_of = cache(parcferme.deconstruct_text)


class Desk(Ledger):
    """Commits rows as a run does, under their own ids. A row without a text fails."""

    def put(self, *rows, profiled=True, read_at=START):
        run = runs.start_run(self.store)
        for row in rows:
            url, text = f"https://{row.get('source', 'paper.example')}/{row['id']}", row.get("text", "")
            when = read_iso(row["published"]) if "published" in row else None
            item = Input(row["id"], row["id"], url, listed=Listed(row.get("title"), when), fingerprint=str(self.now))
            (admission,) = admit(self.store, run, [item])
            claim(self.store, run, [admission.ticket])
            record = _record_of(text, row.get("title"))
            record = amended(record, id=item.id, url=url, raw=amended(record.raw, fetched_at=read_at))
            if record.article and when:
                published = FoundMoment(state="OBSERVED", value=when, origin="user", confidence=1)
                record = amended(record, article=amended(record.article, published=published))
            captures = (replace(capture_of(text, url), content_type="text/plain"),)
            profile = packed_profile(record) if profiled else None
            outcome = Outcome(record, captures, captures, signature_of(record), profile=profile)
            commit(self.store, run, [(admission.ticket.seq, outcome)])
            self.wait(1 / 86400)
        runs.end_run(self.store, run)

    def stories(self):
        group_stories(self.store)
        return list_stories(self.store, Selection())

    def groups(self):
        return sorted(sorted(story.articles) for story in self.stories())


@pytest.fixture
def desk(either_store):
    made = Desk()
    with made.store:
        yield made


@pytest.fixture
def local_desk():
    made = Desk()
    with made.store:
        yield made
