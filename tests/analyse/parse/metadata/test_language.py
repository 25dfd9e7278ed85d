import pytest

from parcferme.analyse.parse.metadata.language import language_of
from tests.support.metadata import HINDI, STORY, read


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
        ("ja", "レースは雨のため一時間中断され、最後の車がピットに戻ったときにはすでに暗くなっていた。"),
        ("zh", "比赛因下雨中断了一个小时，最后一辆赛车回到维修区的时候天已经黑了。"),
        ("ta", "மழை காரணமாக பந்தயம் ஒரு மணி நேரம் நிறுத்தப்பட்டது என்று அணியின் தலைவர் தெரிவித்தார்."),
    ],
)
def test_language_is_read_from_the_text(language, text):
    assert read(story=text).language.value == language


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
def test_common_languages_need_no_model(language, text):
    found = language_of(text)
    assert (found.value, found.origin) == (language, "rule:function-words")
