import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.analysis.analyzer import Analyzer
from opinery.base.rows import MILLION
from opinery.model.folder import METHODS, Model

rules = Analyzer(Model.shipped()).comment_rules

CASES = [
    ("Lovely shot, but that car park is hideous.", 1, -1),
    ("Gorgeous valley, shame about the blurry focus.", -1, 1),
    ("A strong image of a terrible event.", 1, -1),
    ("What a miserable place.", 0, -1),
    ("Very nice!", 1, 0),
    ("Well done.", 1, 0),
    ("love it", 1, 0),
    ("Nobody could call this a beautiful exposure.", -1, 0),
    ("What would I alter? Nothing. Great framing.", 1, 0),
    ("Without a doubt your finest portrait.", 1, 0),
    ("Not only sharp but beautifully lit.", 1, 0),
    ("I don’t like the crop.", -1, 0),
    ("i dont like the lighting", -1, 0),
    ("Not a bad composition at all.", 1, 0),
    ("It would be better with a tighter crop.", -1, 0),
    ("I wish the focus were sharper.", -1, 0),
    ("Overexposed and grainy.", -1, 0),
    ("Crisp detail and creamy bokeh.", 1, 0),
    ("The colours are too saturated.", -1, 0),
    ("Killer shot!", 1, 0),
    ("It looks like a barn.", 0, 0),
    ("Pretty dull lighting.", -1, 0),
    ("Those tones 💓", 1, 0),
    ("This composition😍😍", 1, 0),
    ("🔥🔥🔥", 1, 0),
    ("STUNNING SHOT OF A GRIM ALLEY", 1, -1),
    ("Beautifulll colours, sooo goood", 1, 0),
    ("colours, textures, all superb", 1, 0),
    ("Nice bokeh", 1, 0),
    ("Thanks for sharing, have a great weekend!", 0, 0),
    ('<b>Excellent</b> light &amp; framing <a href="https://example.com/ugly-sad">link</a>', 1, 0),
    (
        'Hi, I run a group called <a href="https://example.com/g">Best Amazing Shots</a>, '
        "and we'd love to have this added to the group!",
        0,
        0,
    ),
    ("Das ist die alte Brücke, die war früher ein Bad.", 0, 0),
    ("The horizon could be straighter.", -1, 0),
    ("This angle doesn't work for me.", -1, 0),
    ("The light is a bit flat.", -1, 0),
    ("Nothing is too dark here.", 1, 0),
    ("It could not be better.", 1, 0),
    ("Too cute!", 0, 1),
    ("Well lit, but the subject is boring.", 1, -1),
    ("A cute idea.", 1, 0),
    ("Wow, creepy!", 0, -1),
    ("Well, I was there in June.", 0, 0),
    ("Bring the previous one back to the district.", 0, 0),
    ("Excelent compositon", 1, 0),
    ('Superb light! Seen in <a href="https://example.com/groups/x/">Awful Skies</a>', 1, 0),
]


def signs(text, rules=rules):
    return tuple(np.sign(rules.read([text]).sums[0, :2]))


@pytest.mark.parametrize(("text", "po", "gs"), CASES)
def test_signs(text, po, gs):
    assert signs(text) == (po, gs)


def test_evidence_names_the_words_their_targets_and_their_reasons():
    text = "Sooo gooood! The <b>horizon</b> is out of focus, and I wish the sky were darker. Not a bad crop."
    (evidence,) = rules.read([text]).evidence()
    assert [(text[each.start : each.end], each.word, each.target, each.negated, each.reason) for each in evidence] == [
        ("gooood", "good", None, False, None),
        ("out of focus", "out of focus", "horizon", False, None),
        ("wish", "wish", None, False, "advice or a wish"),
        ("bad", "bad", "crop", True, None),
    ]


@pytest.mark.parametrize("link", ['<a href="http://x.example/"></a>', '<a href="/x" style="display: none">x</a>'])
def test_a_hidden_link_makes_a_comment_spam(link):
    opinions = rules.read([f"Nice shot!{link}", 'Nice shot! <a href="http://x.example/">mine</a>'])
    assert opinions.skipped == ["spam", None]
    assert not opinions.sums[0].any()


@pytest.mark.parametrize("method", METHODS)
def test_a_model_can_count_only_the_strongest_sentence(method):
    sentences = ["Nice shot.", "An awful crop and a terrible exposure.", "What a sad place it is to live in."]
    alone = Analyzer(Model.shipped(method)).comment_rules.read(sentences).sums
    strongest = Analyzer(Model.shipped(method).with_settings(combine="strongest")).comment_rules
    assert strongest.read([" ".join(sentences)]).sums[0, :2].tolist() == [alone[1, 0], alone[2, 1]]


def test_the_documented_recipe_splits_film_reviews_into_craft_and_plot():
    page = (Path(__file__).parents[3] / "docs/explanation/photos.md").read_text()
    recipe = re.findall(r"printf '%s.n' (.*) (>>?) films/(\S+)", page)
    model = Model.shipped()
    for words, redirect, name in recipe:
        kept = model.files[name] if redirect == ">>" else b""
        lines = "".join(f"{line or word}\n" for line, word in re.findall(r"'(.*?)'|(\S+)", words))
        model = model.with_files({name: kept + lines.encode()})
    films = Analyzer(model).comment_rules
    assert signs("Superb acting, and an evil villain.", films) == (1, -1)
    assert signs("The plot is gripping, but the dialogue is wooden.", films) == (-1, 1)
    assert signs("A dull story with a wonderful score.", films) == (1, -1)


words = st.sampled_from([*" ".join(text for text, _, _ in CASES).split(), *["\n", ".", "not", "would", "find"] * 9])


@given(st.lists(st.lists(words, max_size=10).map(" ".join), max_size=6))
def test_a_text_scores_the_same_alone_and_in_a_batch_and_its_evidence_adds_up(texts):
    together = rules.read(texts)
    assert together.sums.tolist() == [rules.read([text]).sums[0].tolist() for text in texts]
    for text, sums, evidence in zip(texts, together.sums.tolist(), together.evidence(), strict=True):
        assert [sum(round(e.weight * MILLION) for e in evidence if e.axis == axis) for axis in ("po", "gs")] == sums[:2]
        assert all(0 <= each.start < each.end <= len(text) for each in evidence)


def test_half_a_surrogate_pair_is_no_word():
    assert signs("Nice, <U+D800>, \ud83d.shot") == (1, 0)
