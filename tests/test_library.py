import asyncio
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import parcferme
from parcferme import Article, Failure, Reason, Record, Status
from tests.support.pages import PARAGRAPHS, TITLE, article, numbered

CASES = Path(__file__).parent / "cases"
EXPECTED = [json.loads(line) for line in (CASES / "expected.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", EXPECTED, ids=lambda case: case["file"])
def test_known_kinds_of_fault(case):
    record = parcferme.deconstruct((CASES / case["file"]).read_bytes(), case["url"])
    if case["outcome"] == "failure":
        assert record.status is not Status.OK
        assert record.fault.reason in case["reasons"]
        return
    text = record.article.text
    assert record.status is Status.OK
    assert record.sheet.title.value == case["title"]
    published = record.article.published.value
    assert (published and published.isoformat()[:10]) == case["date"]
    assert list(record.article.authors.value or []) == case["authors"]
    assert [snippet for snippet in case["with"] if snippet not in text] == []
    assert [snippet for snippet in case["without"] if snippet in text] == []
    assert [text.count(snippet) for snippet in case["once"]] == [1] * len(case["once"])


def test_extract_gives_plain_values_and_only_an_article_has_text():
    found, lost = parcferme.extract(article()), parcferme.extract("")
    assert isinstance(found, Article)
    assert (found.title, found.text, found.published, found.suspect) == (TITLE, "\n\n".join(PARAGRAPHS), None, None)
    assert isinstance(lost, Failure)
    assert lost.reason == "empty_body"
    assert not hasattr(lost, "text")


def test_text_without_a_title_is_suspect_and_with_one_is_ok():
    text = "\n\n".join(PARAGRAPHS)
    assert parcferme.deconstruct_text(text).fault.reason is Reason.NO_TITLE
    record = parcferme.deconstruct_text(text, title=TITLE)
    assert (record.status, record.sheet.title.origin) == (Status.OK, "user")


def test_a_bug_in_assess_leaves_the_sheet_standing(monkeypatch):
    monkeypatch.setattr("parcferme.analyse.pipeline.assess", lambda *_, **__: 1 / 0)
    record = parcferme.deconstruct(article())
    assert (record.status, record.assessment, record.sheet.title.value) == (Status.SUSPECT, None, TITLE)
    assert (record.fault.stage, record.fault.reason) == ("assess", "internal_error")
    assert "Traceback" in record.fault.observed[1]


def test_the_wrong_type_is_the_callers_error():
    with pytest.raises(TypeError, match="bytes or str, not NoneType"):
        parcferme.deconstruct(None)


def assert_honest(record):
    assert Record.from_dict(json.loads(json.dumps(record.to_dict()))) == record
    assert record.fault is None or record.fault.reason is not Reason.INTERNAL_ERROR, record.fault.observed[-1]
    if record.status is Status.OK:
        assert record.sheet.title.value.strip()
        assert record.sheet.information_points
    for point in record.sheet.information_points if record.sheet else ():
        assert record.article.text[point.start : point.end] == point.text


ANY_TEXT = st.text(st.characters(exclude_categories=()), max_size=40)
PIECES = st.sampled_from(
    [
        *PARAGRAPHS,
        *["<p>", "</p>", "<h1>", "</h1>", "<article>", "<table><tr><td>", "<li>", "<br>", "<!--", "<title>", "<svg>"],
        *['<script type="application/ld+json">', "</script>", '{"@type":"NewsArticle","articleBody":"', '"}'],
        *[
            '{"@type":"Article","headline":"\\ud800","author":[[]],"datePublished":7}',
            '<a href="http://[">',
            "&#xD800;",
        ],
        *["\n\n", "\r", "\0", "“", "”", "🏁", "राठौड़ ने कहा कि टीम ने २ लाख रुपये जीते। ", "大臣は記者会見で述べた。"],
    ]
)
SOUP = st.lists(PIECES | ANY_TEXT, max_size=25).map("".join)


@settings(max_examples=200)
@given(st.binary(max_size=300) | SOUP, st.none() | ANY_TEXT | ANY_TEXT.map("https://a.example/".__add__))
def test_no_page_gives_an_empty_ok_a_stray_span_or_an_exception(html, url):
    assert_honest(parcferme.deconstruct(html, url))


@settings(max_examples=200)
@given(st.integers(0, len(article())), st.integers(0, 200), st.binary(max_size=20))
def test_nor_does_a_good_page_with_damage(at, cut, junk):
    page = article().encode()
    assert_honest(parcferme.deconstruct(page[:at] + junk + page[at + cut :]))


@settings(max_examples=200)
@given(SOUP, st.none() | ANY_TEXT)
def test_nor_does_any_text(text, title):
    assert_honest(parcferme.deconstruct_text(text, title))


def test_run_works_inside_a_running_event_loop():
    async def notebook_cell():
        return list(parcferme.run([{"id": n, "html": numbered(n)} for n in range(3)], store="store"))

    assert sorted(record.input for record in asyncio.run(notebook_cell())) == ["0", "1", "2"]


def test_run_works_in_a_script_without_a_main_guard():
    Path("page.html").write_text(article())
    Path("script.py").write_text("import parcferme\nfor record in parcferme.run('page.html'): print(record.status)")
    assert subprocess.check_output([sys.executable, "script.py"], text=True) == "OK\n"


@pytest.mark.parametrize("inputs", [b"page.html", None, 7])
def test_run_refuses_at_once_what_cannot_be_inputs(inputs):
    with pytest.raises(TypeError, match="inputs must be"):
        parcferme.run(inputs)


def test_a_data_frame_is_not_taken_for_a_list_of_its_columns():
    class Frame:
        columns = ("url",)

        def __iter__(self):
            return iter(self.columns)

    with pytest.raises(TypeError, match="pass its rows"):
        parcferme.run(Frame())


def test_a_spent_run_does_not_empty_its_export():
    records = parcferme.run([{"id": "a", "html": article()}])
    parcferme.export(records, "sheets.jsonl")
    with pytest.raises(ValueError, match="Call `run` again"):
        parcferme.export(records, "sheets.jsonl")
    assert json.loads(Path("sheets.jsonl").read_bytes())["input"] == "a"


@pytest.mark.parametrize("read", [parcferme.extract, parcferme.deconstruct])
def test_an_address_in_place_of_a_page_is_pointed_out(read):
    with pytest.warns(UserWarning, match="`parcferme.read` fetches") as caught:
        read("https://example.com/story")
    assert caught[0].filename == __file__


def test_a_title_must_be_text():
    with pytest.raises(TypeError, match="title must be"):
        parcferme.deconstruct_text("A story.", title=7)


def test_an_address_without_its_scheme_is_read_as_a_run_reads_it():
    record = parcferme.deconstruct(article(), url="example.com/story")
    assert (record.input, record.url) == ("example.com/story", "https://example.com/story")


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "holds no labels"), ("# [cricket]\n", "holds no labels"), ('[golf]\nparent =\xa0"sport"', "no-break space")],
)
def test_a_bad_labels_file_is_refused_with_the_cause(monkeypatch, content, cause):
    Path("labels.toml").write_text(content, encoding="utf-8")
    monkeypatch.setenv("PARCFERME_LABELS", "labels.toml")
    with pytest.raises(parcferme.SettingsError, match=cause):
        parcferme.deconstruct(article())


def test_a_record_can_be_pickled_as_a_process_pool_does():
    facts = '<meta name="author" content="Ann Lee"><meta property="article:published_time" content="2026-03-14">'
    record = parcferme.deconstruct(article().replace("</head>", f"{facts}</head>"))
    assert all(field.value for field in (record.article.authors, record.article.published, record.assessment.entities))
    program = "import pickle, sys; sys.stdout.buffer.write(pickle.dumps(pickle.load(sys.stdin.buffer)))"
    there = subprocess.run([sys.executable, "-c", program], input=pickle.dumps(record), capture_output=True, check=True)
    assert pickle.loads(there.stdout) == record
