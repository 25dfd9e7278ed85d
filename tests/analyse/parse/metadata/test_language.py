import resource
import subprocess
import sys

import pytest

import parcferme
from parcferme.analyse.parse.metadata.language import language_of
from tests.support.metadata import HINDI, STORY, read

SWAHILI = (
    "Mbio za magari zilisimamishwa kwa saa moja kwa sababu ya mvua kubwa iliyonyesha katika mji wa Arusha siku ya "
    "Jumapili. Kiongozi wa timu hiyo alisema kuwa madereva 20 walirudi salama na kwamba mashindano yataendelea kesho. "
    "Serikali ya Tanzania imeahidi kujenga barabara mpya yenye urefu wa kilomita 12 kabla ya mwaka ujao."
)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", STORY),
        ("hi", HINDI),
        ("mr", "पावसामुळे शर्यत उशिरा सुरू झाली आणि योग्य वेळी टायर बदलल्यामुळे हा विजय मिळाला आहे, असे त्यांनी सांगितले."),
        ("ne", "वर्षाका कारण दौड ढिलो सुरु भएको थियो र सही समयमा टायर फेरेकाले यो जित मिलेको उनले बताएका छन्।"),
        ("de", "Das Rennen wurde wegen des Regens für eine Stunde unterbrochen, und es ist nicht mehr hell geworden."),
        ("fi", "Kilpailu keskeytettiin sateen vuoksi tunniksi, ja viimeiset autot saapuivat varikolle vasta pimeällä."),
        ("lv", "Lietus dēļ sacensības tika apturētas, pēdējās automašīnas atgriezās boksos tikai tumsā."),
        ("sw", SWAHILI),
        ("ur", "بارش کی وجہ سے ریس ایک گھنٹے کے لیے روک دی گئی اور آخری گاڑی اندھیرے میں واپس آئی۔"),
        ("fa", "مسابقه به دلیل باران یک ساعت متوقف شد و آخرین خودرو در تاریکی به گاراژ بازگشت."),
        ("sv", "Loppet stoppades i en timme på grund av regnet, och det var mörkt när den sista bilen kom in."),
        ("ko", "경기는 비 때문에 한 시간 동안 중단되었고 마지막 차가 돌아왔을 때는 이미 어두웠다."),
        ("zh", "比賽因為下雨中斷了一個小時，最後一輛賽車回到維修區的時候天已經黑了。"),
        ("ja", "レースは雨のため一時間中断され、最後の車がピットに戻ったときにはすでに暗くなっていた。"),
        ("zh", "比赛因下雨中断了一个小时，最后一辆赛车回到维修区的时候天已经黑了。"),
        ("ta", "மழை காரணமாக பந்தயம் ஒரு மணி நேரம் நிறுத்தப்பட்டது என்று அணியின் தலைவர் தெரிவித்தார்."),
    ],
)
def test_language_is_read_from_the_text(language, text):
    assert read(story=text).language.value == language


def test_a_declared_language_is_confirmed_only_by_its_own_text():
    assert language_of(STORY * 3, ["en-GB"]).confidence >= 0.95
    assert language_of(SWAHILI, ["en-GB"]).value == "sw"


@pytest.mark.parametrize("text", ["", "Okonde wins", "1:32.004 " * 50])
def test_too_little_text_has_no_language(text):
    assert language_of(text).reason == "too_little_text"


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (
            "da",
            "Hun siger, at det er blevet meget sværere at køre, og at der ikke er noget at gøre ved det mellem løb.",
        ),
        ("no", "Hun sier at det har blitt mye verre å kjøre, og at det ikke er noe å gjøre med det mellom løpene."),
        ("id", "Balapan itu dihentikan karena hujan, dan mereka tidak bisa kembali saat hari sudah gelap, ujar dia."),
        ("hu", "A verseny az eső miatt egy órára megállt, és már csak este ért véget, de ez nem volt baj."),
    ],
)
def test_close_relatives_are_told_apart(language, text):
    assert language_of(text).value == language


MALAY = "Polis menahan dua lelaki yang disyaki terlibat dalam kes itu dan siasatan masih dijalankan."


def page_with(story, html="", head=""):
    return f"<html {html}><head>{head}</head><body><article><h1>Siasatan</h1><p>{story}</p></article></body></html>"


@pytest.mark.parametrize(
    ("page", "language"),
    [
        (page_with(MALAY), "id"),
        (page_with(MALAY, 'lang="ms-MY"'), "ms"),
        (page_with(MALAY, 'lang="en-US"', '<meta property="og:locale" content="ms_MY">'), "ms"),
        (page_with(MALAY, head='<meta http-equiv="Content-Language" content="MS">'), "ms"),
        ("HTTP/1.1 200 OK\r\nContent-Language: en, ms\r\n\r\n" + page_with(MALAY), "ms"),
        ("HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Language: ms\r\n\r\n" + MALAY, "ms"),
        (page_with(STORY, 'lang="ms"'), "en"),
    ],
    ids=["undeclared", "html", "locale", "http-equiv", "header", "plain text", "not a candidate"],
)
def test_a_declared_language_decides_among_close_candidates(page, language):
    assert parcferme.extract(page.encode()).language == language


def test_a_declared_language_breaks_a_tie():
    nepali = "सरकारले सडक निर्माण योजना सार्वजनिक गरेको छ, मन्त्रालयका अनुसार काम जारी छ।"
    assert language_of(nepali, ["en"]).reason == "no_clear_signal"
    assert language_of(nepali, ["en", "ne-NP"]).value == "ne"


def test_capitals_and_line_breaks_change_nothing():
    assert language_of(STORY.upper().replace(" ", "\n")) == language_of(STORY)


def test_a_language_that_the_model_does_not_know_is_not_guessed():
    romanised = "baarish ke kaaran race der se shuru hui aur team ne kaha ki yah jeet mili hai"
    assert language_of(romanised, ["en"]).reason == "no_clear_signal"


def test_a_sheet_is_made_where_no_file_can_be_written():
    script = f"""import parcferme
record = parcferme.deconstruct_text({SWAHILI!r}, "Mbio zasimamishwa")
print(record.article.language.value, bool(record.sheet))"""
    ran = subprocess.run(
        [sys.executable, "-B", "-c", script],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
    )
    assert ran.stdout.split() == ["sw", "True"], ran.stderr


def test_foreign_notice_at_the_start_does_not_decide():
    assert language_of(f"{STORY} {HINDI * 12}").value == "hi"
