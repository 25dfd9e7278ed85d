"""What a run says that it did adds up, whatever it is given."""

from pathlib import Path

import parcferme
from tests.support.feeds import item, rss
from tests.support.pages import PARAGRAPHS, article


def test_each_input_is_counted_once_and_a_second_run_says_the_same():
    Path("pages").mkdir()
    Path("pages/story.html").write_text(article())
    Path("pages/photo.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    Path("cut.xml").write_text(rss(item("https://"))[:90])
    rows = [{"id": "untitled", "text": "\n\n".join(PARAGRAPHS)}, *2 * [{"id": "empty", "html": ""}]]
    for earlier in (0, 3):
        with parcferme.run(["pages", "cut.xml", *rows]) as records:
            statuses = sorted(record.status for record in records)
        accounts = records.accounts
        assert statuses == ["DECONSTRUCTION_FAILED", "DECONSTRUCTION_FAILED", "OK", "SUSPECT"]
        assert str(accounts.articles) == "3 admitted = 1 OK + 1 suspect + 1 failed + 0 waiting"
        assert str(accounts.containers) == "2 admitted = 1 OK + 0 suspect + 1 failed + 0 waiting"
        assert (accounts.repeats, accounts.skipped.total(), accounts.earlier) == (1, 1, earlier)
