import gc
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.model.folder import Model
from opinery.text.builtin import network
from opinery.text.builtin.tagger import BuiltinTagger
from opinery.text.tags import Tag
from opinery.text.tokenizer import Tokenizer

tokenize, tag = Tokenizer(), BuiltinTagger(Model.shipped())
WORDS = "it uses Drains a lot of ink Bokal temuns the light shot looks like saw 's . , ! 3 😍 k8 NAME".split()
sentences = st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=12).map(" ".join)


def read(texts, tagger=tag):
    tokens = tagger(tokenize(texts))
    lemmas = tokens.vocabulary.spell(tokens.lemma)
    return [f"{lemma}/{Tag(tag).name}" for lemma, tag in zip(lemmas, tokens.tag, strict=True) if tag]


@pytest.mark.parametrize("case", [str, str.upper, str.title, str.lower])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Uses less water", "use/VBZ less/JJR water/NN"),
        ("Drains battery fast", "drain/VBZ battery/NN fast/RB"),
        ("Takes up space", "take/VBZ up/RP space/NN"),
        ("Eats batteries", "eat/VBZ battery/NNS"),
        ("Battery drains fast", "battery/NN drain/VBZ fast/RB"),
        ("Prints are sharper", "print/NNS be/VBP sharp/JJR"),
        ("It ate the lenses", "it/PRP eat/VBD the/DT lens/NNS"),
        ("Nice shot love the colors", "nice/JJ shot/NN love/VBP the/DT color/NNS"),
        ("Uses a lot of bokal", "use/VBZ a/DT lot/NN of/IN bokal/NN"),
        ("Saves temun", "save/VBZ temun/NN"),
        ("The dorin drains fast", "the/DT dorin/NN drain/VBZ fast/RB"),
        ("It goes through dorins", "it/PRP go/VBZ through/IN dorin/NNS"),
    ],
)
def test_sloppy_text_and_unknown_words_in_any_case(text, expected, case):
    assert read([case(text)]) == expected.split()


@pytest.mark.parametrize(
    ("text", "lemma"),
    [
        ("it wastes my data", "data"),
        ("these data", "data"),
        ("two zorries", "zorry"),
        ("two zorches", "zorch"),
        ("it was zorbated", "zorbate"),
        ("it keeps zubbing", "zub"),
        ("it is installed", "install"),
    ],
)
def test_lemmas(text, lemma):
    assert read([text])[-1].startswith(f"{lemma}/")


def test_an_unknown_word_with_a_capital_is_a_name():
    assert read(["We bought it from Zorbix last week"])[4] == "zorbix/NNP"


@given(st.lists(sentences, max_size=6))
def test_a_text_is_tagged_the_same_alone_and_in_a_batch(texts):
    assert read(texts, BuiltinTagger(Model.shipped())) == [token for text in texts for token in read([text])]


@given(st.lists(sentences, max_size=6), st.integers(0, 1))
def test_dropping_sentences_leaves_the_others_as_they_were(texts, parity):
    tokens = tokenize(texts)
    keep = tokens.sentence % 2 == parity
    first, last = tag(tokens.select(keep)), tag(tokens).select(keep)
    assert np.array_equal(first.tag, last.tag)
    assert np.array_equal(first.lemma, last.lemma)
    assert np.array_equal(first.tag == Tag.BOUNDARY, first.boundary)


def test_a_long_batch_is_its_texts_end_to_end():
    assert read(["It uses less bokal than ink"] * 2000) == read(["It uses less bokal than ink"]) * 2000


def test_no_sum_can_be_rounded_or_overflow():
    largest_product = network.EMBEDDING_SIZE * 127 * 127
    assert (2 * network.REACH + 1) * ((largest_product >> network.HIDDEN_SHIFT) + 1) < 2**15
    assert network.HIDDEN_SIZE * network.HIDDEN_CEILING * 127 < 2**24


def test_what_is_remembered_dies_with_the_vocabulary():
    vocabulary = weakref.ref(tag(Tokenizer()(["It uses bokals"])).vocabulary)
    gc.collect()
    assert vocabulary() is None
