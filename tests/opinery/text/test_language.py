import pytest

from opinery.model.folder import Model
from opinery.text.language import LanguageDetector
from opinery.text.tokenizer import Tokenizer

ENGLISH = [
    "Nice bokeh",
    "wow",
    "😍😍",
    "¯\\_(ツ)_/¯",
    "",
    "10/10",
    "Beuatiful",
    "sooo creeeepy",
    "Bravo!",
    "Excellent capture José",
    "Superb, Bella",
    "Los Angeles at night, nicely done",
    "yummy crème brûlée",
    "𝐍𝐢𝐜𝐞 𝐬𝐡𝐨𝐭",
    "Très belle! I love the light in this one",
    "terrific composition image quality dof color a stellar offering",
    "red eye correction is allowed in basic editing",
]
FOREIGN = [
    "Bella foto",
    "Très belle photo",
    "Superbe capture",
    "Muy buena, me gusta la luz",
    "Schönes Bild",
    "Das ist super",
    "Que linda imagem, parabéns",
    "Mooie foto",
    "Отличный снимок",
    "很漂亮的照片",
    "美",
    "素敵な写真ですね",
    "멋진 사진",
    "صورة جميلة",
    "Picha hii ni nzuri sana na rangi zake zinapendeza",
]
is_foreign = LanguageDetector(Model.shipped()).is_foreign


@pytest.fixture(scope="module")
def tokenize():
    return Tokenizer()


@pytest.mark.parametrize("text", ENGLISH + FOREIGN)
def test_language(tokenize, text):
    assert is_foreign(tokenize([text])).tolist() == [text in FOREIGN]


def test_each_text_of_a_batch_is_judged_alone(tokenize):
    texts = sorted(ENGLISH + FOREIGN)
    assert is_foreign(tokenize(texts)).tolist() == [text in FOREIGN for text in texts]
    assert is_foreign(tokenize([])).tolist() == []
