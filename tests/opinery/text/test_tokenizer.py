import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.text import tokenizer
from opinery.text.tokenizer import Tokenizer

tokenize = Tokenizer()


def words(text):
    tokens = tokenize([text])
    return " ".join(word or "|" for word in tokens.vocabulary.spell(tokens.word)[1:-1])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("DON'T, doesn’t, dont, won't", "do not , does not , do not , will not"),
        ("Im sure it's fuel-efficient", "i am sure it 's fuel - efficient"),
        ("It works.battery drains(fast)", "it works . | battery drains ( fast )"),
        ("Nice makerThis iPhone", "nice maker this iphone"),
        ("20%.update 1)heat dealer- -ink", "20 % . | update 1 ) heat dealer - - ink"),
        ('"Great!!" 3.5 stars, e.g. this\nNext', '" great ! ! " | 3.5 stars , e.g. this | next'),
        ("this😍❤️ :)", "this 😍 ❤ :)"),
    ],
)
def test_words_and_sentences(text, expected):
    assert words(text) == expected


@given(st.lists(st.text(st.sampled_from("aAİ nt'’.!\n\u2060\u00a0😍-") | st.characters()), max_size=4))
def test_spans_index_each_text_and_a_batch_is_its_texts_end_to_end(texts):
    tokens = tokenize(texts)
    forms = tokens.vocabulary.spell(tokens.form)
    for form, text, start, end in zip(forms, tokens.text, tokens.start, tokens.end, strict=True):
        assert not form or texts[text][start:end].count(form[0]) >= 1
        assert not form or texts[text][end - 1] == form[-1]
    assert forms == [form for text in texts for form in forms_of(text)[:-1]] + [""]


def forms_of(text):
    tokens = tokenize([text])
    return tokens.vocabulary.spell(tokens.form)


def test_memory_is_bounded_however_many_words_there_are(monkeypatch):
    monkeypatch.setattr(tokenizer, "MAX_REMEMBERED", 1000)
    bounded = Tokenizer()
    for start in range(0, 5000, 100):
        tokens = bounded([" ".join(f"w{n}" for n in range(start, start + 100))])
        assert len(tokens.vocabulary) < 1000
        assert tokens.vocabulary.spell(tokens.word)[1] == f"w{start}"
