import csv
import io
import json
import re
import sys
from datetime import date
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import parcferme
from parcferme.exports import parquet, user_columns
from parcferme.exports.layout import ExportPlan, Format, Per, layout_for
from parcferme.exports.rows import COLUMNS, rows_of
from parcferme.exports.writers import write_records
from parcferme.model.evidence import Indeterminate, amended
from tests.support.pages import article

HINDI = "नीलगढ़ में जीत"


@pytest.fixture(scope="module")
def good():
    record = parcferme.deconstruct(article(), "https://example.com/motogp/sprint")
    return amended(record, article=amended(record.article, modified=Indeterminate(reason="not_stated")))


@pytest.fixture(scope="module")
def failed():
    return parcferme.deconstruct("", "https://example.com/f1/empty")


def written(records, format, per=None):
    file = io.BytesIO()
    write_records(records, file, layout_for(None, format, per))
    return file.getvalue()


def csv_rows(records, per=None):
    return list(csv.DictReader(io.StringIO(written(records, "csv", per).decode("utf-8-sig"), newline="")))


def parquet_table(records, per=None):
    return pq.read_table(io.BytesIO(written(records, "parquet", per)))


def titled(record, title):
    return amended(record, sheet=amended(record.sheet, title=amended(record.sheet.title, value=title)))


@pytest.mark.parametrize(
    ("name", "format"), [("a.CSV", "csv"), ("a.Md", "markdown"), ("a.json", "json"), ("a", "jsonl"), ("a.1", "jsonl")]
)
def test_the_suffix_chooses_the_format(name, format):
    assert layout_for(Path(name)).format == format


@pytest.mark.parametrize(
    ("name", "options", "complaint"),
    [
        ("a.XLSX", {}, "open the .csv"),
        ("a.jsonl.gz", {}, "does not write .gz"),
        ("a.csv", {"format": "excel"}, "not one of"),
        ("a.md", {"per": "point"}, "needs a table"),
    ],
)
def test_what_cannot_be_written_is_refused(name, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        parcferme.export([], name, **options)
    assert not list(Path().iterdir())


def test_without_pyarrow_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ValueError, match=re.escape(".[parquet]")):
        ExportPlan(Format.PARQUET)


@pytest.mark.parametrize("count", [0, 1, 2])
def test_both_json_formats_hold_whole_records(good, failed, count):
    records = [good, failed][:count]
    whole = [record.to_dict() for record in records]
    assert json.loads(written(records, "json")) == whole
    assert [json.loads(line) for line in written(records, "jsonl").splitlines()] == whole


def test_csv_keeps_hindi_and_tells_value_from_indeterminate_from_empty(good, failed):
    data = written([good], "csv")
    assert data.startswith(b"\xef\xbb\xbfstatus,") and data.endswith(b"\r\n")
    sheet, failure = csv_rows([titled(good, HINDI), failed])
    assert (sheet["title"], sheet["text"]) == (HINDI, good.article.text)
    assert (sheet["modified"], failure["modified"]) == ("INDETERMINATE (not_stated)", "")
    assert "modified" in sheet["indeterminate_fields"].split("; ")


@pytest.mark.parametrize("read", [csv_rows, lambda *given: parquet_table(*given).to_pylist()])
def test_per_point_a_failure_is_one_row_with_no_point(good, failed, read):
    *points, failure = read([good, failed], "point")
    assert [row["point"] for row in points] == [point.text for point in good.sheet.information_points]
    assert not failure["point"] and not failure["title"]
    assert [failure[name] for name in ("status", "stage", "reason", "advice")] == [
        *("DECONSTRUCTION_FAILED", failed.fault.stage, failed.fault.reason, failed.fault.advice)
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@A1", "\tx", "\rx", "  =1", "\u200b=1", "＝1", "－1", "-"])
def test_no_cell_or_heading_is_a_formula(good, text):
    (row,) = csv_rows([amended(titled(good, text), extra={text: text})])
    assert row["title"] == row[f"'{text}"] == f"'{text}"


def test_negative_numbers_stay_numbers(failed):
    (row,) = csv_rows([amended(failed, extra={"a": -3, "b": "-0.5", "c": -1e-9})])
    assert [row[name] for name in "abc"] == ["-3", "-0.5", "-1e-09"]


@pytest.mark.parametrize("text", ["x" * 32_768, "🏁" * 16_384], ids=["letters", "emoji"])
def test_a_cell_too_long_for_excel_is_cut_aloud(failed, text):
    with pytest.warns(UserWarning, match="Cells cut .*: 1"):
        parcferme.export(amended(failed, extra={"long": text, "fits": "x" * 32_767}), "a.csv")
    with Path("a.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert row["long"].endswith(f"the whole has {len(text):,} characters]")
    assert len(row["long"].encode("utf-16-le")) <= 2 * 32_767 == 2 * len(row["fits"])


def test_late_columns_keep_their_order_and_never_take_ours(failed):
    extras = [{"desk": "a"}, {"Status": "mine", "desk": "b", "extra_Status": "also", "late": "c"}]
    first, second = csv_rows([amended(failed, extra=extra) for extra in extras])
    assert list(second.items())[-4:] == [("extra_2_Status", "mine"), ("desk", "b"), *list(extras[1].items())[2:]]
    assert (first["late"], second["status"]) == ("", "DECONSTRUCTION_FAILED")


NAMES = st.sampled_from(["", "id", "ID", "extra_id", "=a", "'=a", "basis", "extra", "further_columns", "a,\n"])


@given(extras=st.lists(st.dictionaries(NAMES, st.text('ab,"क', min_size=1), max_size=6), min_size=1, max_size=3))
def test_no_value_of_the_users_is_lost(failed, extras):
    records = [amended(failed, extra=extra) for extra in extras]
    for rows in (csv_rows(records), parquet_table(records).drop_columns("basis").to_pylist()):
        for extra, row in zip(extras, rows, strict=True):
            assert sorted(filter(None, list(row.values())[len(COLUMNS[Per.ARTICLE]) :])) == sorted(extra.values())
            assert row["id"] == failed.id


def test_columns_past_the_limit_are_kept_as_json(failed, monkeypatch):
    monkeypatch.setattr(user_columns, "MAX_COLUMNS", 1)
    (row,) = csv_rows([amended(failed, extra={"a": 1, "b": 2})])
    assert (row["a"], row["further_columns"]) == ("1", '{"b": 2}')


@pytest.mark.parametrize("per", list(Per))
def test_the_parquet_schema_does_not_depend_on_the_records_and_is_documented(good, failed, per):
    schema = parquet_table([], per).schema
    assert schema == parquet_table([failed], per).schema == parquet_table([good], per).schema
    manual = (Path(__file__).parents[2] / "docs/exports.md").read_text(encoding="utf-8")
    assert [name for name in schema.names if f"`{name}`" not in manual] == []


def test_parquet_is_typed_nested_and_batched(good, failed, monkeypatch):
    monkeypatch.setattr(parquet, "BATCH_ROWS", 1)
    found = amended(good.sheet.title, value="x").model_dump() | {"value": date(2026, 3, 1)}
    dated = amended(
        good, article=amended(good.article, published=found), extra={"n": 1, "x": 1, "mix": 1, "big": 2**70}
    )
    file = pq.ParquetFile(io.BytesIO(written([dated, amended(failed, extra={"x": 0.5, "mix": ["क"]})], "parquet")))
    sheet, failure = file.read().to_pylist()
    assert file.num_row_groups == 2
    assert sheet["information_points"] == [point.model_dump(mode="json") for point in good.sheet.information_points]
    assert (sheet["published"], sheet["fetched_at"]) == ("2026-03-01", good.raw.fetched_at)
    assert (sheet["modified"], sheet["basis"]["modified"]["reason"], failure["basis"]) == (None, "not_stated", None)
    assert [sheet[name] for name in ("n", "x", "mix", "big")] == [1, 1.0, "1", str(2**70)]
    assert failure["mix"] == '["क"]'


MARKUP = ["<b>", "![a](b)", "[a]: b", "*", "_", "`", "#", "\n", " ", "1.", "-", ">", "&amp;", "\\", "~~", "|", "a"]


@given(text=st.lists(st.sampled_from(MARKUP), min_size=1, max_size=6).map("".join).filter(str.strip))
def test_in_a_brief_fetched_text_stays_text(good, text):
    def tokens(words):
        brief = written([amended(titled(good, words), extra={words: words})], "markdown").decode()
        return MarkdownIt().enable(["table", "strikethrough"]).parse(brief)

    def shape(parsed):
        return [(token.type, [child.type for child in token.children or ()]) for token in parsed]

    parsed = tokens(text)
    assert shape(parsed) == shape(tokens("plain"))
    assert parsed[4].children[0].content == " ".join(text.split())


def test_a_brief_flags_a_failure_and_counts_it(good, failed):
    brief = written([good, failed], "markdown").decode()
    assert "## DECONSTRUCTION_FAILED: https://example.com/f1/empty\n\n- Stage: " in brief
    assert "- Modified: INDETERMINATE" in brief and brief.endswith("1 OK, 0 suspect, 1 failed.\n")


@pytest.mark.parametrize("format", list(Format))
def test_a_failed_export_leaves_the_earlier_file(good, format):
    path = Path(f"a{format.suffix}")
    path.write_text("earlier")
    with pytest.raises(TypeError, match="must be Records"):
        parcferme.export([good, {}], path)
    assert (path.read_text(), list(Path().iterdir())) == ("earlier", [path])


def test_a_withdrawn_story_is_marked_in_each_format(good):
    withdrawn = amended(good, withdrawn={"noticed_at": "2026-05-18T09:30:00Z", "http_status": 410})
    rows = csv.DictReader(io.StringIO(written([good, withdrawn], "csv").decode("utf-8-sig")))
    assert [row["withdrawn"] for row in rows] == ["", "2026-05-18T09:30:00+00:00"]
    table = pq.read_table(io.BytesIO(written([good, withdrawn], "parquet", "point")))
    assert set(table["withdrawn"].to_pylist()) == {None, withdrawn.withdrawn.noticed_at}
    brief = written([good, withdrawn], "markdown").decode()
    assert brief.count("## WITHDRAWN: ") == brief.count("Withdrawn: HTTP 410, noticed 2026-05-18 09:30 UTC") == 1


def test_a_brief_shows_the_top_points_and_a_row_per_point_has_them_all():
    quotes = [f'"We need {count} more lorries this winter," Ana Ruiz said.' for count in range(20, 32)]
    record = parcferme.deconstruct_text("\n\n".join(quotes), "Depot asks for lorries")
    brief = written([record], "markdown").decode()
    assert ("\n8. " in brief, "\n9. " in brief, "And 4 more" in brief) == (True, False, True)
    rows = rows_of(record, Per.POINT)
    assert sorted((row["point"], row["point_direct"]) for row in rows) == [(quote, True) for quote in quotes]
