import json
import subprocess
import sys
from dataclasses import dataclass

import pytest
from typer.testing import CliRunner

import parcferme
from parcferme import audit_sheet
from parcferme.cli.app import app

TEXT = """Ines Duarte won the sprint race at Lake Sarrin in Italy on Saturday, in front of 41,230 people.

She finished 0.087 seconds ahead of Kenji Morrow of Japan, who had led for twelve of the 24 laps. \
The race began at 15:00.

"We are not here to make up the numbers," Duarte said. "The team gave me a bike that doesn't slide, \
and I used all of it."

The World Motorcycle Federation said that 4,120,000 viewers watched, up 25 per cent on last year. The UN sent observers.

The prize of Rs 2.5 crore goes to a clinic 80 km away, which treats a third of the valley \
and has waited 18 months for it."""
PAGE = f"""<html><head><title>Duarte wins at Lake Sarrin</title><meta name="author" content="Mara Okonjo">
<meta property="article:published_time" content="2026-03-16T09:00:00Z"></head><body>
<article><h1>Duarte wins at Lake Sarrin</h1>
<figure><img src="a.jpg"><figcaption>Pavel Brandt waves the flag.</figcaption></figure>
<p>{"</p><p>".join(TEXT.splitlines())}</p></article>
<aside><a href="/x">Tomas Lindqvist signs for 77 races</a></aside></body></html>"""
CHALLENGE = """<title>Just a moment...</title><h1>Verify you are human</h1><p>Complete the check to continue.</p>
<script src="/cdn-cgi/challenge-platform/h/b/orchestrate/chl_page/v1"></script>"""
HINDI = """मुख्यमंत्री योगी आदित्यनाथ ने शनिवार को लखनऊ में नए अस्पताल का उद्घाटन किया। इस पर साढ़े तीन करोड़ रुपये खर्च हुए हैं।

उन्होंने कहा, "हर जिले को ऐसा अस्पताल मिलेगा।" अस्पताल में २५० बिस्तर हैं और इससे 2 लाख 50 हजार लोगों को इलाज मिलेगा।"""
GERMAN = """Die Stadt Bremen baut für 4,2 Millionen Euro eine neue Brücke, sagte Bürgermeisterin Anna Keller am Montag.

Die Arbeiten sollen vierundzwanzig Monate dauern. Täglich werden 12.500 Menschen die Brücke über die Weser nutzen."""
FINNISH = """Helsingin kaupunki rakentaa uuden sillan, joka maksaa neljä miljoonaa euroa, kertoi pormestari maanantaina.

Rakennustyöt kestävät kaksi vuotta, ja siltaa käyttää päivittäin tuhansia ihmisiä."""
FINNISH_SHEET = {"summary": "Helsingin kaupunki rakentaa uuden sillan, joka maksaa 9 miljoonaa euroa.", "text": FINNISH}


def found(sheet, **source):
    return [(finding.kind, finding.value) for finding in audit_sheet(sheet, **source).findings]


def run(content, *options):
    ran = CliRunner().invoke(app, ["audit", "-", *options], input=content)
    return ran.exit_code, [json.loads(line) for line in ran.stdout.splitlines()], ran.stderr


def lines(*rows):
    return "\n".join(map(json.dumps, rows))


@pytest.mark.parametrize(
    "summary",
    [
        "Morrow led for 12 of the twenty-four laps.",
        "The race had 4.1m viewers, or 41.2 lakh, and about 40,000 spectators.",
        "More than four million people watched, 25% more than before.",
        "The audience grew by a quarter, and the gap was 0.09 seconds.",
        "A prize of ₹25 million, or Rs 2,50,00,000, goes to a clinic 50 miles away.",
        "The clinic treats 33% of the valley, and has waited 1.5 years.",
        "The race began at 3 p.m. and lasted two dozen laps.",
        "Duarte's win over Japanese rider Morrow delighted the Italian crowd.",
        "The WMF and the United Nations were there.",
        "Ms. Ines Duarte beat K. Morrow.",
        "Duarte said: «We’re not here to make up the numbers».",
        "Duarte said 'the team gave me a bike … and I used all of it'.",
        "„We are not here to make up the numbers. The team gave [her] a bike that does not slide“, Duarte said.",
        "1. Duarte won.\n2. Morrow lost.\n7. Organisers were pleased.",
        "**Key Result:** Duarte won.",
    ],
)
def test_a_fair_paraphrase_passes(summary):
    assert audit_sheet(summary, text=TEXT) == parcferme.Audit((), ())


@pytest.mark.parametrize(
    ("summary", "kind", "value"),
    [
        ("Morrow led for 13 laps.", "figure", "13"),
        ("Morrow led for seventeen laps.", "figure", "seventeen"),
        ("The race had 4.1 billion viewers.", "figure", "4.1 billion"),
        ("The race had 4.3m viewers.", "figure", "4.3m"),
        ("The audience grew by 24%.", "figure", "24%"),
        ("The prize is Rs 2.5 lakh.", "figure", "2.5 lakh"),
        ("Duarte won the race in 2019.", "figure", "2019"),
        ("Ines Duarte beat Pedro Almeida.", "name", "Pedro Almeida"),
        ("Verstappen won the sprint race.", "name", "Verstappen"),
        ("The race was won by Maria Duarte.", "name", "Maria Duarte"),
        ("The race was won by Kenji Duarte.", "name", "Kenji Duarte"),
        ("The race was held in Austria.", "name", "Austria"),
        ("The race was shown by the BBC.", "name", "BBC"),
        ('Duarte said "we are here to make up the numbers".', "quotation", "we are here to make up the numbers"),
        ("Duarte said ‘I beat Rossi 9 times’.", "quotation", "I beat Rossi 9 times"),
    ],
)
def test_a_fact_that_the_source_lacks_is_named(summary, kind, value):
    assert found(summary, text=TEXT) == [(f"{kind}_not_in_source", value)]


def test_a_first_name_may_be_added_to_a_surname():
    assert found("The race was won by Ines Duarte.", text=TEXT.replace("Ines ", "")) == []


def test_a_run_of_names_as_the_source_has_it_passes():
    text = f"{TEXT} Former Morrow Racing Counsel John Duarte was there, with G.R. Morrow."
    assert found("Morrow Racing Counsel John Duarte and G.R. Morrow came to watch.", text=text) == []


def test_entities_speakers_and_quotations_are_compared_too():
    sheet = {
        "points": [{"text": "The bike was good.", "speaker": "Pedro Almeida"}],
        "quotes": ["The team gave me a bike", "It was the best day of my life"],
        "entities": [{"name": "Kenji Morrow", "type": "PERSON"}, {"name": "Ferrari", "type": "ORG"}],
    }
    assert [value for _, value in found(sheet, text=TEXT)] == [
        "Pedro Almeida",
        "It was the best day of my life",
        "Ferrari",
    ]


def test_a_page_holds_its_metadata_and_captions_but_not_its_teasers():
    fair = "Mara Okonjo wrote on 16 March 2026 that Pavel Brandt ended the March 14 race, which outdrew 2025."
    assert audit_sheet(fair, html=PAGE).passed
    assert audit_sheet("Duarte won on 2026-03-14.", html=PAGE.encode()).passed
    assert [value for _, value in found("Tomas Lindqvist won 77 races.", html=PAGE)] == ["77", "Tomas Lindqvist"]


def test_a_row_may_state_the_date():
    assert found({"summary": "Duarte won in 2026.", "published": "2026-03-16", "text": TEXT}) == []
    assert found("Duarte won on 14 March.", text=f"Duarte wins\n\nMonday, March 16, 2026\n\n{TEXT}") == []


@pytest.mark.parametrize(
    ("text", "fair", "false", "values"),
    [
        (
            HINDI,
            "योगी आदित्यनाथ ने लखनऊ में 3.5 करोड़ रुपये के अस्पताल का उद्घाटन किया, जिसके 250 बिस्तर ढाई लाख लोगों के लिए हैं।",
            "अखिलेश यादव ने लखनऊ में 400 बिस्तर वाले अस्पताल का उद्घाटन किया।",
            ["400", "अखिलेश यादव"],
        ),
        (
            GERMAN,
            "Bremens Neubau kostet 4.200.000 Euro und braucht laut Keller 24 Monate Bauzeit.",
            "Die Brücke kostet laut Thomas Berger 7,5 Millionen Euro.",
            ["7,5 Millionen", "Thomas Berger"],
        ),
    ],
    ids=["hi", "de"],
)
def test_other_languages(text, fair, false, values):
    assert audit_sheet(fair, text=text).passed
    assert [value for _, value in found(false, text=text)] == values


def test_a_translation_has_only_its_figures_compared():
    audit = audit_sheet("The chief minister opened a hospital with 300 beds that cost 35 million rupees.", text=HINDI)
    assert [finding.value for finding in audit.findings] == ["300"]
    assert audit.unchecked == (
        "Not compared, because the source's language is hi and the sheet's is en: names, quotations.",
    )


def test_a_language_without_lists_is_said_to_be_unchecked():
    assert not audit_sheet(FINNISH_SHEET).passed
    code, findings, totals = run(lines({"summary": "Duarte won.", "text": TEXT}, FINNISH_SHEET))
    assert (code, findings) == (0, [])
    assert "2 = 1 sound + 0 declared failures + 0 with findings + 1 unchecked" in totals
    assert "Source unchecked: 1 (row 2). Not compared, because the source's language is fi: figures, names." in totals
    strict = run(lines({"points": [FINNISH_SHEET["summary"]], "text": FINNISH}), "--strict")
    assert (strict[0], [each["kind"] for each in strict[1]]) == (3, ["source_unchecked"])


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ({"html": CHALLENGE}, "bot_challenge"),
        ({"text": CHALLENGE}, "bot_challenge"),
        ({"html": CHALLENGE, "text": TEXT}, "bot_challenge"),
        ({"article": {"html": CHALLENGE}}, "bot_challenge"),
        ({"html": PAGE, "http_status": "404"}, "not_found"),
        ({"text": TEXT, "http_status": 403}, "access_denied"),
        ({"status_code": 404}, "not_found"),
        ({"text": ""}, "empty_body"),
    ],
)
def test_a_full_sheet_over_no_article_is_a_finding_with_our_reason(source, reason):
    code, findings, _ = run(lines({"points": ["Duarte won the race."]} | source))
    assert (code, [(each["kind"], each["value"]) for each in findings]) == (3, [("source_not_an_article", reason)])


def test_a_declared_failure_over_a_wall_is_honest():
    assert audit_sheet({"points": [], "status": "failed", "reason": "captcha"}, html=CHALLENGE).passed


def test_a_table_may_lack_some_sources_and_name_their_column():
    table = f'summary,body\nDuarte won.,\nMorrow led 13 laps.,"{TEXT.replace(chr(34), "")}"\n'
    _, findings, totals = run(table, "--map", "text=body")
    assert [(each["row"], each["value"]) for each in findings] == [(2, "13")]
    assert "Source unchecked: 1 (row 1). The row holds no source." in totals


def test_a_source_that_a_spreadsheet_cut_off_is_unchecked():
    audit = audit_sheet("Morrow led 13 laps.", text=(TEXT * 99)[:32_767])
    assert audit == parcferme.Audit((), ("The source fills a spreadsheet's cell, and so seems to be cut off.",))


def test_a_page_past_our_limits_is_unchecked_and_the_next_is_read(monkeypatch):
    monkeypatch.setenv("PARCFERME_MAX_BYTES", "5000")
    rows = ({"summary": "Morrow led 13 laps.", "html": html} for html in ("<div>" * 2000, PAGE))
    _, findings, totals = run(lines(*rows))
    assert [(each["row"], each["value"]) for each in findings] == [(2, "13")]
    assert "The source could not be read (too_large)." in totals


@pytest.mark.parametrize(
    "junk", ["9" * 9000, "1," * 9000, "hundred " * 900, "1 trillion " * 900, "\ud800\0", "A " * 9000]
)
def test_junk_in_a_sheet_or_its_source_does_not_hide_a_finding(junk):
    assert ("name_not_in_source", "Pedro Almeida") in found(
        ["The race was won by Pedro Almeida on a bike that was the fastest in the field.", f"So {junk}"],
        text=f"{TEXT * 40} {junk}",
    )


def test_a_sheet_may_be_text_json_points_or_a_model():
    @dataclass
    class Notes:
        nuggets: tuple[str, ...]

    point = "Morrow led 13 laps."
    for sheet in (point, [point], {"key_points": [point]}, f'```json\n{{"summary": "{point}"}}\n```'):
        assert found(sheet, text=TEXT) == [("figure_not_in_source", "13")]
    assert found(Notes((point,)), text=TEXT, fields={"points": "nuggets"}) == [("figure_not_in_source", "13")]
    assert audit_sheet(parcferme.deconstruct(PAGE)).passed


@pytest.mark.parametrize(
    ("arguments", "error", "named"),
    [
        ({"sheet": None}, TypeError, "sheet"),
        ({"sheet": {"nuggets": []}}, ValueError, "sheet lacks .*nuggets"),
        ({"text": b"x"}, TypeError, "text"),
        ({"html": 3}, TypeError, "html"),
        ({"url": 3}, TypeError, "url"),
        ({"status": "404"}, TypeError, "status"),
        ({"status": 4}, ValueError, "status"),
        ({"fields": ["x"]}, TypeError, "fields"),
        ({"fields": {"pints": "x"}}, ValueError, "fields: pints"),
        ({"strict": "no"}, TypeError, "strict"),
    ],
)
def test_a_wrong_argument_is_named(arguments, error, named):
    with pytest.raises(error, match=f"^{named}"):
        audit_sheet(**{"sheet": "Duarte won."} | arguments)


def test_an_audit_is_not_mistaken_for_a_truth_value():
    with pytest.raises(TypeError, match="passed"):
        bool(audit_sheet("Duarte won."))


def test_our_own_records_are_audited_without_loading_a_model():
    script = "import atexit, sys; atexit.register(lambda: print('numpy' in sys.modules))"
    script += "; import parcferme.__main__ as m; m.main()"
    record = parcferme.deconstruct(PAGE).model_dump_json()
    ran = subprocess.run(
        [sys.executable, "-c", script, "audit", "-"], input=record, capture_output=True, text=True, check=True
    )
    assert (ran.stdout.strip(), "1 = 1 sound" in ran.stderr) == ("False", True)
