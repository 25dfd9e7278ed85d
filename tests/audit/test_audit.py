import csv
import io
import json

import pytest
from typer.testing import CliRunner

import parcferme
from parcferme.cli.app import app

LOST = {
    "Title": "",
    "Source": None,
    "Information Points": [],
    "Author Stance": "N/A",
    "Purpose": "N/A",
    "Domain": "f1",
    "Notes": "Identify entities in the points above.",
}
SOUND = LOST | {"Title": "Norris wins", "Information Points": ["Norris led every lap."], "Purpose": "inform"}
STORY = (
    "Lando Norris won the British Grand Prix on Sunday after leading all 52 laps at Silverstone.\n\n"
    "The McLaren driver finished six seconds ahead of Oscar Piastri, who leads the championship by eight points."
)


def audit(content, *options):
    ran = CliRunner().invoke(
        app, ["audit", "-", *options], input=content if isinstance(content, str) else json.dumps(content)
    )
    assert ran.exit_code in (0, 2, 3), ran.exception
    return ran.exit_code, [json.loads(line) for line in ran.stdout.splitlines()], ran.stderr


def kinds(content, *options):
    code, findings, _ = audit(content, *options)
    assert code == (3 if findings else 0)
    return [finding["kind"] for finding in findings]


def as_csv(records, separator=",", prefix=""):
    writer = csv.writer(file := io.StringIO(), delimiter=separator)
    writer.writerows([[prefix + key for key in records[0]], *(record.values() for record in records)])
    return file.getvalue()


def test_the_sheet_that_started_it():
    code, findings, _ = audit(LOST)
    assert code == 3
    assert [(each["row"], each["field"], each["kind"], each["value"]) for each in findings] == [
        (1, "Information Points", "hollow_record", []),
        (1, "Domain", "label_without_origin", "f1"),
        (1, "Notes", "dangling_note", LOST["Notes"]),
    ]


@pytest.mark.parametrize(
    "content",
    [
        [SOUND, LOST],
        json.dumps([SOUND, LOST], indent=2),
        f"Week 3\n{json.dumps(SOUND)}\r\n\r\n{json.dumps(LOST)}",
        {"summary": "Two sheets", "data": {"results": [SOUND, LOST]}},
        {"title": "Week 3", "summary": "Two sheets", "results": [SOUND, LOST]},
        {"a": SOUND, "b": LOST},
        [{"id": 1, "stage1": SOUND}, {"id": 2, "stage1": LOST}],
        as_csv([SOUND, LOST]),
        as_csv([SOUND, LOST], prefix="sheet."),
        "Summary\n\n" + as_csv([SOUND, LOST], ";"),
    ],
)
def test_findings_are_the_same_in_any_layout(content):
    assert [(each["row"], each["kind"]) for each in audit(content)[1]] == [
        (2, "hollow_record"),
        (2, "label_without_origin"),
        (2, "dangling_note"),
    ]


@pytest.mark.parametrize(
    "padding",
    [
        *(
            "N/A",
            "n.a.",
            "null",
            "-",
            "—",
            "None",
            "UNKNOWN",
            " \u200b",
            "[]",
            "{}",
            "...",
            '["N/A", "-"]',
            "[None]",
            "0",
        ),
        *("No information available.", "No key points were found in the article", "N/A - the page was empty"),
        *("None - the article was empty", "<ul><li></li><li>N/A</li></ul>", "<p>N/A (no text)</p>"),
        *(
            "1. N/A\n2. N/A",
            "N/A; none",
            "Unable to extract any points",
            "उपलब्ध नहीं",
            "लागू नहीं",
            "कोई जानकारी उपलब्ध नहीं है।",
        ),
        *(
            None,
            0,
            False,
            [""],
            [[]],
            [{}],
            [{"id": 1, "text": "N/A", "kind": "claim"}],
            {"value": None, "origin": "page"},
        ),
    ],
)
def test_padding_is_hollow(padding):
    assert kinds({"title": "Norris wins", "key_points": padding}) == ["hollow_record"]


@pytest.mark.parametrize(
    "point",
    [
        "No injuries were reported.",
        "None of the cars finished.",
        "Norris is 8 points above Piastri.",
        "किसी को चोट नहीं आई।",
    ],
)
def test_real_point_among_padding_passes(point):
    assert kinds(SOUND | {"Information Points": ["N/A", point]}) == []


def test_plain_labels_need_support_only_if_strict_or_there_is_a_place_for_it():
    assert kinds(SOUND) == []
    unsupported = ["label_without_origin", "verdict_without_evidence"]
    assert kinds(SOUND, "--strict") == unsupported
    assert kinds(SOUND | {"domain_origin": "unknown", "purpose_evidence": []}) == unsupported
    supported = {"Domain": {"value": "f1", "origin": "url"}, "purpose_evidence": [[0, 9]]}
    assert kinds(SOUND | supported, "--strict") == []


def test_summary_is_enough_only_in_a_format_without_points():
    bare = {"title": "Norris wins", "summary": "Norris led every lap."}
    assert kinds(bare) == []
    assert kinds([SOUND, bare]) == kinds(bare, "--strict") == ["hollow_record"]


@pytest.mark.parametrize("order", ["Identify from the information points above", "ऊपर दिए बिंदुओं से पहचान करें"])
def test_order_left_in_a_field_points_at_nothing(order):
    assert kinds({"points": "I'm sorry, but I cannot access it.", "entities": order}) == [
        "hollow_record",
        "dangling_note",
    ]


def test_verdict_on_nothing():
    assert kinds({"points": [], "stance": "neutral"}) == ["hollow_record", "verdict_without_evidence"]


def test_failure_is_honest_only_if_it_says_why():
    assert kinds({"points": [], "status": "failed", "reason": "not_found"}) == []
    assert kinds({"points": [], "status": "failed", "reason": "N/A"}) == ["hollow_record"]
    assert kinds({"points": [], "status": "ok", "reason": "paywall"}) == ["hollow_record"]


def test_our_own_records_pass_until_they_are_tampered_with():
    good, failed = parcferme.deconstruct_text(STORY, title="Norris wins").to_dict(), parcferme.deconstruct("").to_dict()
    assert kinds([good, failed], "--strict") == kinds(failed) == []
    good["sheet"]["information_points"][0]["text"] = "Piastri won."
    assert kinds(good) == ["invalid_record"]


def test_mapping_names_other_keys():
    record = {"out": {"nuggets": ["-"]}}
    assert kinds(record, "--map", "points=out.nuggets") == ["hollow_record"]
    assert audit(SOUND, "--map", "points=nugets")[:2] == audit(SOUND, "--map", "pints=x")[:2] == (2, [])


def test_broken_line_is_a_finding_and_the_rest_is_checked():
    _, findings, _ = audit(f'{json.dumps(SOUND)}\n{{"points": \n{{"points": []}}\n')
    assert [(each["line"], each["kind"]) for each in findings] == [(2, "unreadable_record"), (3, "hollow_record")]


@pytest.mark.parametrize(
    "content", ["", "[]", "{}", "title,points\n", "a,b\n1,2\n", '[{"points": [', "[" * 9999, {"url": "x"}]
)
def test_file_that_is_not_understood_never_passes(content):
    code, findings, message = audit(content)
    assert (code, findings) == (2, [])
    assert message


@pytest.mark.parametrize("bare_row", [1, 2, 3])
def test_a_bare_label_or_verdict_is_found_where_other_records_support_theirs(bare_row):
    backed = SOUND | {"Domain": {"value": "f1", "origin": "url"}, "Purpose": {"value": "inform", "evidence": [[0, 6]]}}
    code, findings, totals = audit([SOUND if row == bare_row else backed for row in (1, 2, 3)])
    assert (code, [(each["row"], each["kind"]) for each in findings]) == (
        3,
        [(bare_row, "label_without_origin"), (bare_row, "verdict_without_evidence")],
    )
    assert "3 = 2 sound + 0 declared failures + 1 with findings" in totals
    assert "Passed with no origin" not in totals


def test_bare_labels_that_pass_are_counted_aloud():
    code, _, totals = audit([SOUND, SOUND])
    assert (code, "Passed with no origin or evidence: domain 2, purpose 2." in totals) == (0, True)


def test_origins_may_be_kept_in_one_object_beside_the_fields():
    backed = SOUND | {"Origins": {"domain": "url"}, "Evidence": {"purpose": "Norris led"}}
    assert kinds(backed, "--strict") == []
    assert kinds([backed, backed | {"Origins": {}}]) == ["label_without_origin"]


@pytest.mark.parametrize(
    "content",
    [
        {"monday": {"results": [SOUND]}, "tuesday": {"results": [LOST]}},
        {"results": [SOUND], "late": {"results": [LOST]}},
        {"results": [SOUND], "late": LOST},
        {"made": "2026-03-14", "a": SOUND, "b": LOST},
    ],
)
def test_no_part_of_an_envelope_goes_unchecked(content):
    _, findings, totals = audit(content)
    assert (findings[0]["row"], findings[0]["kind"]) == (2, "hollow_record")
    assert "Records: 2 = 1 sound" in totals


def test_a_sheet_in_two_parts_is_one_record():
    code, _, totals = audit({"facts_stage": {"points": ["Norris led."]}, "brief": {"summary": "Norris won."}})
    assert (code, "Records: 1 = 1 sound" in totals) == (0, True)


def test_a_record_without_points_is_found_before_those_with_them_too():
    bare = {"id": 0, "summary": "Norris led every lap."}
    _, findings, totals = audit([bare, SOUND])
    assert [(each["row"], each["id"], each["kind"]) for each in findings] == [(1, "0", "hollow_record")]
    assert "2 = 1 sound + 0 declared failures + 1 with findings" in totals
    assert "Passed on a summary alone, with no points: 1." in audit(bare)[2]


@pytest.mark.parametrize("empty", ["[]", "{}"])
def test_a_table_whose_first_cell_looks_like_json(empty):
    assert kinds(f"points,title\n{empty},Norris wins\n") == ["hollow_record"]


def test_the_sheets_of_related_stories_do_not_stand_in_for_their_record():
    assert kinds({"points": [], "related": {"stories": [SOUND]}}) == ["hollow_record"]
