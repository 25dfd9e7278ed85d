import gzip
import json

import pytest

from parcferme.model.inputs import Input
from parcferme.model.reasons import Reason
from parcferme.settings.schema import Settings
from parcferme.sources.upload import read_given, read_pasted, read_upload
from tests.support.pages import PARAGRAPHS, article

URL = "https://a.example/story"
FEED = "<rss version='2.0'><channel><item><link>{}</link></item><item><link>{}</link></item></channel></rss>"


def inputs_of(entries):
    opening, *inside, closing = entries
    assert all(isinstance(entry, Input) and entry.container == opening.id == closing.id for entry in inside)
    return inside


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("list.txt", "{}\n{}\n"),
        ("table.csv", "url,desk\n{},a\n{},b\n"),
        ("rows.jsonl", '{{"url": "{}"}}\n{{"url": "{}"}}\n'),
        ("feed.xml", FEED),
    ],
)
@pytest.mark.parametrize("prefix", ["", "file://"])
def test_a_local_file_that_is_named_is_a_bad_address_and_is_not_read(tmp_path, name, written, prefix):
    (local := tmp_path / "page.html").write_text(article())
    body = gzip.compress(written.format(URL, prefix + local.as_posix()).encode())
    good, bad = inputs_of(read_upload(body, f"{name}.gz", Settings()))
    assert good.url == URL
    assert (bad.path, bad.capture, bad.problem.reason) == (None, None, Reason.INVALID_INPUT)


def test_a_batch_takes_addresses_but_no_path(tmp_path):
    first, path = inputs_of(read_given([URL, str(tmp_path)], "batch"))
    assert (first.url, path.path, path.problem.reason) == (URL, None, Reason.INVALID_INPUT)


@pytest.mark.parametrize("text", [article(), "\n\n".join(PARAGRAPHS), json.dumps({"html": article()})])
def test_a_pasted_article_is_one_input_with_its_bytes(text):
    (item,) = inputs_of(read_pasted(text, Settings()))
    assert PARAGRAPHS[0][:20].encode() in item.capture.body


@pytest.mark.parametrize(
    ("body", "reason"), [(b" \n", Reason.INVALID_INPUT), (gzip.compress(f"{URL}\n".encode() * 999), Reason.TOO_LARGE)]
)
def test_an_empty_file_or_one_that_inflates_too_far_fails_whole(body, reason):
    _, closing = read_upload(body, "list.txt", Settings(max_bytes=5000))
    assert closing.problem.reason is reason
