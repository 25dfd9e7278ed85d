import pytest

from parcferme.analyse.deconstruct.points.claims import check_worthiness
from parcferme.analyse.deconstruct.points.words import Words
from parcferme.analyse.text.language import Language
from parcferme.analyse.text.lexicon import lexicon_of
from parcferme.analyse.text.tokens import folded_words


@pytest.mark.parametrize(
    ("language", "fact", "wish"),
    [
        ("en", "Rents rose by 12 percent last year.", "I think we should all do something about rents."),
        ("hi", "पिछले साल किराया 12 प्रतिशत बढ़ गया।", "मुझे लगता है कि हमें कुछ करना चाहिए।"),
    ],
)
def test_a_fact_is_worth_checking_and_a_wish_is_not(language, fact, wish):
    lexicon = lexicon_of(Language(language))
    of_fact, of_wish = check_worthiness([fact, wish], Words([folded_words(fact), folded_words(wish)], lexicon), lexicon)
    assert of_fact > 0.5 > of_wish
