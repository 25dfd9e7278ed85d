"""A small desk's store: one event told by several sites, others in Hindi and Urdu, and two people of one surname."""

import json

from tests.support.command import LOOPBACK, parcferme
from tests.support.pages import PARAGRAPHS, TITLE, article

MARKUP = '<script>document.title="ran"</script><img src=x onerror="document.title=1"><b>bold</b>'
SECOND_TITLE = "Rookie Okonde beats Lindqvar in the rain at Lake Sarrin"
SECOND = (
    "🏁 Corvane rookie Amara Okonde beat Nils Lindqvar to win a wet Lake Sarrin Grand Prix on Sunday.",
    "Lindqvar led from the first corner until Corvane called Okonde in for wet tyres with nine laps to go.",
    '"I could hardly see the road, but I trusted the car," Amara Okonde told reporters.',
    '"We stayed out one lap too long, and it cost us the race," Nils Lindqvar said.',
    "Harrowgate was fined by the stewards for an unsafe release in the pit lane at Lake Sarrin.",
)
THIRD_TITLE = "Late stop gives Okonde and Corvane the Lake Sarrin Grand Prix"
THIRD = (
    "A late stop for wet tyres gave Amara Okonde and Corvane victory in the Lake Sarrin Grand Prix on Sunday.",
    "Okonde, a rookie, crossed the line 3.1 seconds clear of Nils Lindqvar as heavy rain fell on the circuit.",
    "The Harrowgate team left Lake Sarrin with a fine after the stewards reviewed a pit lane release.",
    "The next round of the championship takes place at Kestrel Ridge, on a newly surfaced main straight.",
)
FOURTH_TITLE = "Okonde takes Lake Sarrin Grand Prix as Lindqvar fades"
FOURTH = (
    "Nils Lindqvar faded in the rain on Sunday as Amara Okonde took the Lake Sarrin Grand Prix for Corvane.",
    "The rookie had changed to wet tyres late in the race, while Lindqvar stayed on the track.",
    "Stewards at Lake Sarrin later fined Harrowgate over a car that was sent into pit lane traffic.",
    "Corvane now leads the championship before the teams travel to Kestrel Ridge next month.",
)
RESERVING = '<meta name="tdm-reservation" content="1"><meta name="tdm-policy" content="https://pitwall.example/terms">'
LOST_TITLE = "How Okonde won the Lake Sarrin Grand Prix for Corvane"
HINDI_TITLE = "केसरगढ़ में हिन्दी पुस्तक मेला शुरू हुआ"
HINDI = (
    "केसरगढ़ में सोमवार को हिन्दी पुस्तक मेला शुरू हुआ, जिसमें दो सौ से अधिक प्रकाशक भाग ले रहे हैं।",
    "आयोजकों के अनुसार पहले दिन लगभग 12 हज़ार पाठक मेले में पहुँचे और बच्चों की किताबें सबसे अधिक बिकीं।",
    'मीरा राठौड़ ने कहा, "हमारी टीम ने इस दिन के लिए पूरे साल मेहनत की थी और मुझे सब पर गर्व है।"',
    "मेला अगले रविवार तक चलेगा और हर शाम लेखकों के साथ बातचीत का कार्यक्रम रखा गया है।",
)
URDU_TITLE = "نیل گڑھ میں دریا پر نئے پل کا افتتاح"
URDU = (
    "نیل گڑھ میں پیر کے روز دریا پر بنائے گئے نئے پل کو ٹریفک کے لیے کھول دیا گیا، جس سے سفر کا وقت آدھا رہ جائے گا۔",
    "حکام کے مطابق یہ پل 3 سال میں مکمل ہوا اور اس سے روزانہ 20 ہزار گاڑیاں گزر سکیں گی۔",
    'میئر سلمیٰ قریشی نے کہا، "یہ پل شہر کے دونوں حصوں کو ایک دوسرے کے قریب لے آئے گا۔"',
    "پرانے پل کو مرمت کے بعد پیدل چلنے والوں اور سائیکل سواروں کے لیے مخصوص کر دیا جائے گا۔",
)
BUDGET = (
    f"The harbour council approved a budget of 14 million on Tuesday, after {MARKUP} broke its website.",
    '"Dredging the channel cannot wait another winter," treasurer Tobias Okonde said after the vote.',
    "Ferry operators had warned that silt was closing the eastern berth at every low tide.",
    "Work on the channel is due to begin in October and to last for about five months.",
)


def dated(title, paragraphs, published, language="en", head=""):
    head += f'<meta property="article:published_time" content="{published}">' if published else ""
    return article(title, paragraphs, head).replace('lang="en"', f'lang="{language}"')


def fill(store, correcting, withdrawing):
    """`correcting` and `withdrawing` are sites that change their reports between two runs."""
    changed = correcting.serve("/sarrin", dated(THIRD_TITLE, THIRD, "2026-05-17T17:40:00Z"))
    gone = withdrawing.serve("/sarrin", dated(FOURTH_TITLE, FOURTH, "2026-05-18T06:15:00Z"))
    pages = {
        "https://gridline.example/f1/sarrin": dated(TITLE, PARAGRAPHS, "2026-05-17T15:05:00Z"),
        "https://reprint.example/sport/1": dated(TITLE, PARAGRAPHS, "2026-05-17T22:00:00+05:30"),
        "https://pitwall.example/okonde": dated(SECOND_TITLE, SECOND, "2026-05-18T08:30:00Z", head=RESERVING),
        "https://khabar.example/mela": dated(HINDI_TITLE, HINDI, "2026-05-18", "hi"),
        "https://roznama.example/pul": dated(URDU_TITLE, URDU, "2026-05-18", "ur"),
        "https://harbour.example/budget": dated(f"Harbour budget passes {MARKUP}", BUDGET, None),
    }
    rows = [{"url": url, "html": html} for url, html in pages.items()]
    wall = {"html": "<h1>Forbidden</h1>", "http_status": 403, "published": "2026-05-17T19:00:00Z"}
    rows.append({"url": "https://walled.example/f1/okonde", "title": LOST_TITLE, **wall})
    flags = ("--store", store, "--workers", "1", "--no-render", *LOOPBACK)
    assert parcferme("run", "-", changed, gone, *flags, stdin="\n".join(map(json.dumps, rows))).code == 3
    mended = [paragraph.replace("3.1", "4.1") for paragraph in THIRD]
    correcting.serve("/sarrin", dated(THIRD_TITLE, mended, "2026-05-17T17:40:00Z"))
    withdrawing.serve("/sarrin", "Gone", status=410)
    again = parcferme("run", changed, gone, "--refresh", "0s", *flags)
    assert any(record.withdrawn for record in again.records), again.err
