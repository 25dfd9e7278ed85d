import asyncio
import gzip
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from itertools import zip_longest
from pathlib import Path

import pytest
import regex
from playwright.sync_api import sync_playwright

import parcferme
from parcferme.settings.schema import Settings
from parcferme.sources.upload import read_upload
from tests.support.browser import installed_chromium
from tests.support.pages import PARAGRAPHS, TITLE
from tests.support.pdfs import SCAN, flowed, line, pdf, story

TEXT = "\n\n".join(PARAGRAPHS)
ARABIC = " ".join(["أعلنت الحكومة يوم الاثنين عن خطة جديدة لتطوير النقل العام في العاصمة بتكلفة 40 مليون دولار."] * 3)
LONG = [" ".join(PARAGRAPHS[(at + step) % 5] for step in range(3 + at % 4)) for at in range(22)]


@pytest.fixture(scope="module")
def printed():
    """Pages as Chromium prints them, by their style."""
    styles = {
        "plain": "",
        "indented": "p {margin: 0; text-indent: 2em; text-align: justify}",
        "double-spaced": "p {line-height: 2}",
        "two columns": "main {columns: 2} p {text-align: justify}",
        "three columns": "main {columns: 3; font-size: 13px}",
    }
    body = "".join(f"<p>{text.replace('championship', 'cham&shy;pion&shy;ship')}</p>" for text in LONG)
    executable = asyncio.run(installed_chromium())
    with sync_playwright() as playwright:
        page, files = playwright.chromium.launch(executable_path=executable).new_page(), {}
        options = {"display_header_footer": True, "margin": dict.fromkeys(("top", "bottom", "left", "right"), "2cm")}
        for name, style in styles.items():
            page.set_content(f"<title>Print</title><style>{style}</style><h1>{TITLE}</h1><main>{body}</main>")
            files[name] = page.pdf(**options)
        section = f"<div style='columns: 2'><p>{'<p>'.join(PARAGRAPHS)}</div>"
        short = {
            "one page": f"<h1>{TITLE}</h1><p>{'<p>'.join(PARAGRAPHS)}",
            "sections": f"<h1>{TITLE}</h1>{section}<h3>Later</h3>{section}<ul><li>wet tyres<li>late stops</ul>",
            "arabic": f"<body dir=rtl><h1>الحكومة تعلن خطة جديدة للنقل</h1><p>{ARABIC}",
        }
        for name, html in short.items():
            page.set_content(f"<title>Print</title>{html}")
            files[name] = page.pdf(**options)
        return files


@pytest.mark.slow
@pytest.mark.parametrize("style", ["plain", "indented", "double-spaced", "two columns", "three columns", "one page"])
def test_a_printed_page_reads_as_its_paragraphs(printed, style):
    article = parcferme.extract(printed[style])
    assert (article.title, article.suspect, article.published) == (TITLE, None, None)
    assert article.text.split("\n\n") == (list(PARAGRAPHS) if style == "one page" else LONG)


@pytest.mark.slow
def test_a_heading_starts_a_new_set_of_columns(printed):
    assert parcferme.extract(printed["sections"]).text == f"{TEXT}\n\nLater\n\n{TEXT}\n\nwet tyres\n\nlate stops"


@pytest.mark.slow
def test_arabic_is_in_reading_order(printed):
    assert parcferme.extract(printed["arabic"]).text == ARABIC


def test_every_way_in_gives_the_same_article(site):
    body = pdf(story())
    Path("folder").mkdir()
    for name, content in {"folder/a.PDF": body, "b": b"\r\n" + body, "c.pdf.gz": gzip.compress(body)}.items():
        Path(name).write_bytes(content)
    reply = b"HTTP/1.1 200 OK\r\nContent-Type: application/pdf\r\n\r\n" + body
    head = (
        "WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://example.com/a\r\nWARC-Date: 2026-03-14T10:00:00Z"
    )
    Path("d.warc").write_bytes(f"{head}\r\nContent-Length: {len(reply)}\r\n\r\n".encode() + reply + b"\r\n\r\n")
    urls = [site.serve(f"/{kind}", body, content_type=kind) for kind in ("application/pdf", "text/html")]
    records = [*parcferme.run(["folder", "b", "c.pdf.gz", "d.warc", *urls], allow_private=True, delay=0)]
    (upload,) = (entry.capture for entry in read_upload(body, "e.pdf", Settings()) if hasattr(entry, "capture"))
    records.append(parcferme.deconstruct(upload.body, headers={"Content-Type": upload.content_type}))
    assert [(each.status, each.sheet.title.value, each.article.text) for each in records] == [("OK", TITLE, TEXT)] * 7


def test_columns_that_are_written_row_by_row_are_read_in_order():
    left, right = flowed(PARAGRAPHS[:3], width=40), flowed(PARAGRAPHS[3:], x=320, width=40)
    rows = "".join(a + b for a, b in zip_longest(left, right, fillvalue=""))
    assert parcferme.extract(pdf(line(TITLE, 80, size=18) + rows)).text == TEXT


def test_a_paragraph_is_carried_over_a_footnote_a_footer_and_a_header():
    def margins(number):
        return line("Stewards of the Lake Sarrin Grand Prix", 50) + line(f"Page {number} of 2", 790, x=280)

    first = line("The stewards heard from the driver and from the team, and then watched the", 700)
    note, watermark = "1 See the sporting code.", "BT /B 60 Tf .7 .7 -.7 .7 200 300 Tm (DRAFT) Tj ET\n"
    pages = story() + first + line(note, 750, size=8) + margins(1), margins(2) + line("Corvane video.", 100) + watermark
    carried = "The stewards heard from the driver and from the team, and then watched the Corvane video."
    assert parcferme.extract(pdf(*pages)).text == f"{TEXT}\n\n{carried}\n\n{note}"


@pytest.mark.parametrize(
    "broken",
    [
        *("cham|pionship", "investi|gation", "re|surfaced", "pen|alty", "stew|ards", "Regie|rung", "inter|national"),
        *("well-|known", "Anglo-|French", "19-|year-old", "five-|second", "long-|term", "state-of-|the-art"),
        *("self-|employed", "two-|year", "flood|ing", "over|taking"),
    ],
)
def test_a_hyphen_at_a_lines_end_is_kept_only_in_a_compound(broken):
    head, tail = broken.split("|")
    lines = line(f"After the race on Sunday the drivers all spoke at length of the {head.rstrip('-')}-", 400)
    text = parcferme.extract(pdf(story() + lines + line(f"{tail} affair.", 414))).text
    assert text.endswith(f"of the {head}{tail} affair.")


def test_a_form_keeps_each_label_with_its_value():
    fields = {"Date": "14 March 2026", "Driver": "Nils Lindqvar", "Decision": "Five second penalty"}
    rows = "".join(line(k, 130 + 16 * at) + line(v, 130 + 16 * at, x=160) for at, (k, v) in enumerate(fields.items()))
    article = parcferme.extract(pdf(line(TITLE, 80, size=18) + rows + "".join(flowed(PARAGRAPHS, y=200))))
    assert article.text.split("\n\n") == [*(f"{k} | {v}" for k, v in fields.items()), *PARAGRAPHS]
    assert article.published == date(2026, 3, 14)


@pytest.mark.parametrize(
    ("above", "stated", "title"),
    [
        (line(TITLE, 80, size=18), "Microsoft Word - final draft two.doc", TITLE),
        (line("PRESS RELEASE", 60, size=24) + line(TITLE, 100, font="B"), "", TITLE),
        ("", TITLE, TITLE),
        ("", "Microsoft Word - final draft two.doc", None),
        ("", "Untitled", None),
    ],
    ids=range(5),
)
def test_the_title_is_the_heading_or_a_real_one_in_the_metadata(above, stated, title):
    assert parcferme.extract(pdf(above + "".join(flowed(PARAGRAPHS)), info=f"/Title({stated})")).title == title


@pytest.mark.parametrize(
    ("shown", "published", "authors"),
    [
        ("By Ines Duarte | 14 March 2026", date(2026, 3, 14), ["Ines Duarte"]),
        ("Geneva, 14 March 2026", date(2026, 3, 14), []),
        ("Published: March 14, 2026", date(2026, 3, 14), []),
        ("Next hearing: 14 March 2026", None, []),
        ("On 14 March 2026 the stewards met.", None, []),
    ],
)
def test_date_and_authors_are_only_those_that_the_page_states(shown, published, authors):
    article = parcferme.extract(pdf(story(line(shown, 104)), info="/Author(admin)/CreationDate(D:20200101000000Z)"))
    assert (article.title, article.published, article.authors) == (TITLE, published, authors)


def with_damaged_last_page():
    body = pdf(story(), "".join(flowed(LONG[:2])))
    at = body.rindex(b"endstream") - 60
    return body[:at] + b"\xff" * 20 + body[at + 20 :]


@pytest.mark.parametrize(
    ("body", "reason", "advice"),
    [
        (pdf(SCAN, SCAN + line("Filed 14 March", 30)), "no_text_layer", "OCR"),
        (pdf(story(), password="secret"), "encrypted", "password"),
        (pdf(story())[:400], "truncated", "again"),
        (b"%PDF-1.7\nnothing\n%%EOF\n", "damaged_file", "again"),
        (pdf(*[""] * 501), "too_large", "Split"),
        (pdf(*["".join(flowed(LONG[:7]))] * 400), "too_large", "Split"),
        (pdf(story(), font="KrutiDev010"), "garbled_text", "OCR"),
        (pdf(story(), letters={old: chr(0xE000 + ord(old)) for old in "aeiounrst"}), "garbled_text", "OCR"),
    ],
)
def test_what_cannot_be_read_fails_by_name(body, reason, advice):
    fault = parcferme.deconstruct(body).fault
    assert (fault.reason, advice in fault.advice) == (reason, True)
    assert isinstance(parcferme.extract(body), parcferme.Failure)


def hindi(text):
    letters = {chr(65 + at): new for at, new in enumerate(sorted(set(text) - {" "}))}
    typed = text.translate({ord(new): old for old, new in letters.items()})
    return pdf(line(TITLE, 80, size=18, font="B") + "".join(flowed([typed] * 4, width=50)), letters=letters)


@pytest.mark.parametrize(
    ("body", "doubt"),
    [
        (pdf(story(), SCAN), "no_text_layer"),
        (pdf(story(), ""), None),
        (pdf(story(), password=""), None),
        (pdf(story()) + b"\0" * 5000, None),
        (pdf(story())[:-8], "truncated"),
        (with_damaged_last_page(), "damaged_file"),
        (hindi("सरकार ने किसान के लिए नई योजना का ऐलान किया है।"), None),
        (hindi("सरकार ने िकसान के िलए नई योजना का ऐलान िकया है।"), "garbled_text"),
        (
            pdf(
                story() + "".join(flowed(['Hkkjr ljdkj us fdlkuksa ds fy, ubZ ;kstuk dh ?kks"k.kk dh gSA'] * 9, y=400))
            ),
            "garbled_text",
        ),
    ],
)
def test_only_a_whole_text_is_plain_ok(body, doubt):
    assert parcferme.extract(body).suspect == doubt


def test_threads_take_turns():
    with ThreadPoolExecutor(4) as threads:
        assert {article.text for article in threads.map(parcferme.extract, [pdf(story())] * 24)} == {TEXT}


def test_pdfium_is_loaded_only_for_a_pdf():
    code = "import sys, parcferme; parcferme.extract('<p>Text.</p>'); sys.exit('pypdfium2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("before", "accent", "after", "word"),
    [
        ("M", "¨", "oller", "Möller"),
        ("P", "´", "erez", "Pérez"),
        ("Fran", "¸", "cois", "François"),
        ("", "`", "a", "à"),
    ],
)
def test_an_accent_that_is_drawn_over_its_letter_joins_it(before, accent, after, word):
    start, rest = (part.encode("cp1252").hex() for part in (f"It´s said that {before}", f"{after} left."))
    drawn = f"BT /R 11 Tf 72 400 Td [<{start}> -100 <{accent.encode('cp1252').hex()}> 440 <{rest}>] TJ ET\n"
    assert parcferme.extract(pdf(story() + drawn)).text.endswith(f"It´s said that {word} left.")


@pytest.mark.parametrize(("opening", "closing", "between"), [("", "", "\n\n"), ("“", "”", " ")])
def test_a_short_paragraph_ends_with_its_page_unless_a_quotation_goes_on(opening, closing, between):
    foot = f"{opening}The marshals cleared the gravel from the track before the final restart."
    top = f"Nobody was hurt in the crash, and the barrier was mended within the hour.{closing}"
    article = parcferme.extract(pdf(story() + line(foot, 700), line(top, 100)))
    assert article.text == f"{TEXT}\n\n{foot}{between}{top}"


def test_a_cell_that_wraps_stays_in_its_cell():
    cells = [("From", "The Stewards", "Document", "41"), ("To", "The Team Manager,", "Date", "15 March 2026")]
    rows = "".join(
        line(text, 130 + 16 * at, x)
        for at, row in enumerate(cells)
        for text, x in zip(row, (72, 130, 330, 420), strict=True)
    )
    body = line("Harrowgate Racing", 159, 130) + "".join(flowed(PARAGRAPHS, y=200))
    article = parcferme.extract(pdf(line(TITLE, 80, size=18) + rows + body))
    assert article.text.split("\n\n")[1] == "To | The Team Manager, Harrowgate Racing | Date | 15 March 2026"
    assert article.published == date(2026, 3, 15)


def test_hindi_that_is_spelt_out_by_syllable_is_read_once_and_in_whole_words():
    """Each syllable is drawn as Chromium draws it: a letter, and then its vowel sign, placed by itself."""
    sentence = "केंद्रीय कृषि मंत्री ने सोमवार को किसानों के लिए नई सिंचाई योजना की घोषणा की है।"
    drawn, x = "", 30
    for at, syllable in enumerate(regex.findall(r"\X", sentence)):
        if syllable == " ":
            drawn, x = drawn + line(" ", 100, x), x + 3
            continue
        pieces = line("mwMW"[at % 4], 100, x) + line("lI"[at % 2], 100, x + 9) + line("'", 100, x + 11.5)
        drawn += f"/Span<</ActualText <FEFF{syllable.encode('utf-16-be').hex()}>>> BDC {pieces} EMC\n"
        x += 13
    assert parcferme.extract(pdf(drawn)).text == sentence
