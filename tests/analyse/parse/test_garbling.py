"""Text must read as its language."""

import codecs
import re
from random import Random

import pytest

import parcferme
from tests.support.parsing import HINDI_STORY, STORY, parse_one, story_page, verdict

TEXTS = {
    "en": " ".join(STORY),
    "hi": " ".join(HINDI_STORY),
    "ru": "Городской совет во вторник одобрил ремонт старого моста через реку. Работы начнутся весной и продлятся "
    "около восьми месяцев, а автобусы на это время пустят в объезд, сообщил заместитель мэра.",
    "el": "Το δημοτικό συμβούλιο ενέκρινε την Τρίτη την επισκευή της παλιάς γέφυρας, που θα διαρκέσει οκτώ μήνες.",
    "ar": "وافق مجلس المدينة يوم الثلاثاء على إصلاح الجسر القديم، وستبدأ الأعمال في الربيع وتستمر ثمانية أشهر.",
    "zh": "市议会周二批准了旧桥的维修计划。工程将于明年春天开始，"
    "预计持续八个月，期间公交车将绕行，副市长在记者会上表示。",
    "ja": "市議会は火曜日、古い橋の修理計画を承認した。工事は来年の春に始まり、"
    "八か月ほど続く見通しだと副市長は説明した。",
    "tr": "Belediye meclisi salı günü eski köprünün onarımını onayladı. Çalışmaların ilkbaharda başlayacağı açıklandı.",
    "fr": "Le maire a dit « nous y sommes déjà\xa0» et l’été a été chargé : « voilà\xa0», a-t-il répété, « déjà\xa0».",
    "is": "Bæjarstjórnin samþykkti á þriðjudag að gera við gömlu brúna. Það verður gert í vor, að því er sagði í gær.",
    "vi": "Hội đồng thành phố đã thông qua việc sửa chữa cây cầu cũ, dự kiến kéo dài tám tháng kể từ mùa xuân tới.",
    "cy": "Cymeradwyodd cyngor y ddinas gynllun i drwsio'r hen bont ddydd Mawrth. Bydd y gwaith yn dechrau yn y "
    "gwanwyn ac yn para wyth mis, a bydd bysiau'n cael eu dargyfeirio drwy'r pentref, meddai'r dirprwy faer.",
}
MISREADINGS = [
    *((code, "utf-8", wrong) for code in ("ru", "hi", "zh", "ar") for wrong in ("cp1252", "cp1251", "mac_roman")),
    ("ru", "cp1251", "cp1252"),
    ("ru", "cp1251", "koi8_r"),
    ("ru", "koi8_r", "cp1251"),
    ("el", "cp1253", "cp1252"),
    ("ar", "cp1256", "cp1252"),
    ("zh", "gbk", "cp1252"),
    ("ja", "cp932", "gbk"),
    ("ja", "utf-8", "cp932"),
    ("ja", "euc_jp", "gbk"),
    ("ru", "cp1251", "mac_cyrillic"),
    ("ru", "utf-8", "utf-16-le"),
    ("tr", "cp1254", "cp1252"),
]
SCRAMBLES = {
    "shuffled": lambda line: re.sub(r"\w+", lambda word: "".join(Random(1).sample(word[0], len(word[0]))), line),
    "shifted": lambda line: re.sub("[a-y]", lambda letter: chr(ord(letter[0]) + 1), line),
    "rot13": lambda line: codecs.encode(line, "rot13"),
    "rot47": lambda line: re.sub("[!-~]", lambda sign: chr(33 + (ord(sign[0]) + 14) % 94), line),
}


def reason(text):
    fault = parcferme.deconstruct_text(text, "The old bridge").fault
    return fault and fault.reason


@pytest.mark.parametrize("code", TEXTS)
def test_sound_text_is_not_garbled(code):
    assert reason(TEXTS[code]) is None


@pytest.mark.parametrize(("code", "written", "read"), MISREADINGS)
def test_mojibake_is_never_ok(code, written, read):
    assert reason(TEXTS[code].encode(written).decode(read, "ignore")) == "garbled_text"


@pytest.mark.parametrize("name", SCRAMBLES)
def test_scrambled_rest_of_a_story_is_never_ok(name):
    lines = [*STORY[:2], SCRAMBLES[name](" ".join(STORY[2:]))]
    assert reason("\n\n".join(lines)) == "garbled_text"


@pytest.mark.parametrize("code", ["ru", "el", "ar", "hi", "zh"])
def test_shuffled_letters_are_never_ok_in_any_script(code):
    random = Random(0)
    rest = re.sub(r"[^\s.,。，]+", lambda word: "".join(random.sample(word[0], len(word[0]))), f"{TEXTS[code]} " * 3)
    assert reason(f"{TEXTS[code]}\n\n{rest}") == "garbled_text"


@pytest.mark.parametrize("shift", [1, 4, 13])
def test_shifted_cyrillic_is_never_ok(shift):
    text = re.sub("[а-я]", lambda letter: chr(0x430 + (ord(letter[0]) - 0x430 + shift) % 32), TEXTS["ru"])
    assert reason(text) == "garbled_text"


def test_scrambled_page_keeps_its_text():
    result = parse_one(story_page([*STORY[:2], *map(SCRAMBLES["shuffled"], STORY)]))
    assert verdict(result) == "doubt:garbled_text"
    assert STORY[0] in result.text
