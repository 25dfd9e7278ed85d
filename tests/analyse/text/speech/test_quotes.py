import pytest

from parcferme.analyse.deconstruct.points.select import information_points
from parcferme.analyse.pipeline import doc_of
from tests.support.plain_article import plain_article

SAID = '"The car was perfect all day,"'
KAHA = "कहा कि कार पूरे दिन शानदार रही।"


@pytest.mark.parametrize(
    ("text", "direct", "speaker"),
    [
        (f"{SAID} the driver said.", True, "the driver"),
        ("Ruiz said on Monday that the bridge was safe.", False, "Ruiz"),
        ("The bridge is safe to cross, she said.", False, "she"),
        ("According to the police, nobody was hurt.", False, "the police"),
    ],
)
def test_an_attribution_has_its_speaker(text, direct, speaker):
    (found,) = doc_of(plain_article(text)).attributions
    assert (found.start, found.end, found.direct, found.speaker.text) == (0, len(text), direct, speaker)


@pytest.mark.parametrize(
    "text",
    [
        "Ruiz did not say when it would open.",
        "The fort is said to be haunted.",
        "It was also announced that the bridge would close.",
        "Ana Ruiz was repeatedly told that the bridge was safe.",
    ],
)
def test_what_nobody_said_is_no_attribution(text):
    assert doc_of(plain_article(text)).attributions == ()


@pytest.mark.parametrize(
    ("language", "text", "speaker"),
    [
        ("en", f"{SAID} said team principal Ana Ruiz.", "Ana Ruiz"),
        ("en", f"{SAID} Prime Minister Ana Ruiz told reporters on Monday.", "Ana Ruiz"),
        ("en", f"{SAID} said Comet's Ana Ruiz, who finished second.", "Ana Ruiz"),
        ("en", "On Monday, Ana Ruiz, the mayor of Leeds, said the bridge was safe.", "Ana Ruiz"),
        ("en", "The mayor, Ana Ruiz, said the bridge was safe.", "Ana Ruiz"),
        ("en", "The Harbour Authority said the bridge was safe.", "Harbour Authority"),
        ("en", f"Ana Ruiz won the race.\n\n{SAID} Ruiz said.", "Ana Ruiz"),
        ("en", f"Ana Ruiz won the Coastal Grand Prix for Blue Comet.\n\n{SAID} she said.", "Ana Ruiz"),
        ("en", f'{SAID} Ana Ruiz said. "We will be back next year."', "Ana Ruiz"),
        ("en", 'Ana Ruiz said: "The car was perfect.\n\n"We will be back next year."', "Ana Ruiz"),
        ("en", f"Ana Ruiz beat her brother Leo Ruiz.\n\n{SAID} Ruiz said.", "Ruiz"),
        ("en", f"Ana Ruiz attacked Tom Berg.\n\n{SAID} he said.", "he"),
        ("en", f"Ms Ana Ruiz said it was late.\n\n{SAID} he said.", "he"),
        ("en", f"Ana Ruiz said it was late. A mechanic said it was not.\n\n{SAID} she said.", "she"),
        ("en", f"Tom Berg won the race. His father watched from the pits.\n\n{SAID} he said.", "he"),
        ("en", f"{SAID} a spokesman for Ana Ruiz said.", "a spokesman for Ana Ruiz"),
        ("en", f"{SAID} Ana Ruiz's engineer said.", "Ana Ruiz's engineer"),
        ("en", f"{SAID} Ana Ruiz and Tom Berg said.", "Ana Ruiz"),
        ("en", f"{SAID} the President of France said.", "the President of France"),
        ("en", "Officials said the bridge was safe.", "Officials"),
        ("en", "The company said it would close the plant.", "The company"),
        ("en", f"A police officer said it was late. {SAID} she added.", "A police officer"),
        ("en", 'The mayor, Ana Ruiz, added:\n\n"The bridge will open in May. Who could doubt that?"', "Ana Ruiz"),
        ("en", '"I hope that she enjoys it there!" Ana Ruiz said last week.', "Ana Ruiz"),
        ("en", "Similarly, Ana Ruiz, a former mayor, said the plan was too costly.", "Ana Ruiz"),
        ("en", 'Ana Ruiz quickly took to the radio, saying: "This is a very bad deal."', "Ana Ruiz"),
        ("en", 'The sign over the gate bore the words "no car will ever cross this old bridge of ours again".', None),
        ("en", "And then he promised that the bridge would open in May.", "he"),
        ("en", "The weather said nothing good about the weekend.", None),
        ("en", "Ruiz said the bridge was safe. She added that it would open soon.", "Ruiz"),
        ("en", "Ana Ruiz accused the council of hiding the report.", "Ana Ruiz"),
        ("en", "Ana Ruiz openly admitted that the bridge was unsafe.", "Ana Ruiz"),
        ("en", f"{SAID} Chief of Army Staff General Ana Ruiz said.", "Ana Ruiz"),
        ("en", f"The race went to Sir Tom Berg.\n\n{SAID} Sir Tom said.", "Tom Berg"),
        ("en", f"The guide at Blue Comet Tina Berg agreed.\n\n{SAID} Tina said.", "Tina Berg"),
        ("en", '"The car was perfect all day!" Ana Ruiz said.', "Ana Ruiz"),
        ("pl", "„Most jest zupełnie bezpieczny” – powiedział Jan Nowak.", "Jan Nowak"),
        ("cs", "„Most je zcela bezpečný,“ uvedl ministr Jan Novák.", "Jan Novák"),
        ("ru", "«Мост полностью безопасен для машин», — заявил мэр Иван Орлов.", "Иван Орлов"),
        ("tr", 'Ayşe Demir, "Köprü trafik için tamamen güvenli." dedi.', "Ayşe Demir"),
        ("tr", 'Ancak, "Köprü trafik için tamamen güvenli." dedi.', None),
        ("ja", "山田市長は14日、「橋は安全に通行できる」と述べた。", "山田市長"),
        ("ko", '김민수 장관은 "다리는 안전하게 건널 수 있다"고 말했다.', "김민수 장관"),
        ("zh", "市长王明在记者会上表示，大桥可以安全通行。", "市长王明"),
        ("hi", f"टीम प्रमुख अनीता वर्मा ने {KAHA}", "अनीता वर्मा"),
        ("hi", f"अनीता वर्मा ने रविवार को रेस जीती। उन्होंने {KAHA}", "अनीता वर्मा"),
        ("hi", f"अनीता वर्मा ने रविवार को रेस जीती। जीत के बाद वर्मा ने {KAHA}", "अनीता वर्मा"),
        ("hi", '"कार पूरे दिन शानदार रही," अनीता वर्मा ने कहा।', "अनीता वर्मा"),
        ("hi", "अनीता वर्मा का कहना है कि कार शानदार रही।", "अनीता वर्मा"),
        ("hi", "मौसम विभाग के मुताबिक कल तेज बारिश होगी।", "मौसम विभाग"),
        ("hi", f"अनीता वर्मा के वकील ने {KAHA}", "अनीता वर्मा के वकील"),
        ("hi", f"शोधकर्ताओं ने {KAHA}", "शोधकर्ताओं"),
        ("hi", f"बैंक ने {KAHA}", "बैंक"),
        ("hi", f"उसने संवाददाताओं से {KAHA}", "उसने"),
        ("hi", f"एक स्थानीय दुकानदार ने {KAHA}", "एक स्थानीय दुकानदार"),
        ("de", "„Die Brücke ist sicher“, sagte Verkehrsministerin Jana Roth (SPD) der Zeitung.", "Jana Roth"),
        ("de", "Jana Roth kam am Montag. „Die Brücke ist sicher“, scherzte Roth.", "Jana Roth"),
        ("de", "„Die Brücke ist sicher“, sagte ein Sprecher der Stadt.", "ein Sprecher"),
        ("de", "„Die Brücke ist sicher“, sagte Jana Roth von der Hochschule Ulm.", "Jana Roth"),
        ("fr", "« Le pont est sûr », a déclaré la maire de Lyon, Anne Roux.", "Anne Roux"),
        ("es", "“El puente es seguro”, dijo Ana Ruiz a los periodistas.", "Ana Ruiz"),
        ("pt", "“A ponte é segura”, disse o ministro João Lima.", "João Lima"),
        ("it", "«Il ponte è sicuro», ha detto Anna Neri.", "Anna Neri"),
        ("sv", "– Bron är säker att köra på, säger Eva Lund.", "Eva Lund"),
    ],
)
def test_speaker_of_the_last_quote(language, text, speaker):
    parsed = plain_article(text, language)
    last = max(information_points(parsed, doc_of(parsed)).points, key=lambda point: point.end)
    assert (last.end, last.kind, last.speaker) == (len(text), "quote", speaker)
