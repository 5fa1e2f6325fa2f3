import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.analysis.analyzer import Analyzer
from opinery.base.errors import OpineryError
from opinery.base.events import Review
from opinery.learning.fit import fit
from opinery.model.folder import Model
from opinery.reviews.aspects.implied import IMPLIED_FILE, read_implications
from opinery.reviews.aspects.merges import MERGES_FILE
from opinery.reviews.aspects.names import NAMES_FILE, OVERALL, AspectNames, aspect_synonyms
from opinery.text.opinion_network import ENTRIES_FILE, WEIGHTS_FILE

MODEL = Model.shipped()
rules = Analyzer(MODEL).review_rules

CASES = [
    ("", "Terrible battery life.", {"battery": "complaint"}),
    ("", "The display is gorgeous but the keyboard is awful.", {"screen": "praise", "keyboard": "complaint"}),
    ("Printers", "Great printer.", {OVERALL: "praise"}),
    ("camera", "The camera is excellent.", {OVERALL: "praise"}),
    ("mobile", "The camera is excellent.", {"camera": "praise"}),
    ("", "It is not very loud.", {"noise": "praise"}),
    ("", "It doesn't seem to be sturdy.", {"durability": "complaint"}),
    ("", "It is not only quiet.", {"noise": "praise"}),
    ("", "It goes through a lot of ink, but doesn't use much power.", {"ink": "complaint", "power": "praise"}),
    ("", "It broke down.", {"reliability": "complaint"}),
    ("", "It doesn't make loud noises.", {"noise": "praise"}),
    ("", "It doesn't make any noise.", {"noise": "praise"}),
    ("", "It makes no noise.", {"noise": "praise"}),
    ("", "It is not loud enough.", {}),
    ("", "I wish it was quiet.", {}),
    ("", "It was filthy.", {}),
    ("", "My old one was noisy and had a terrible screen.", {}),
    ("", "My old one was noisy, but this is quiet.", {"noise": "praise"}),
    ("", "Compared to my old one it is quiet.", {"noise": "praise"}),
]


def opinions(text, domain="", rules=rules):
    (found,) = rules.read([text], [domain])
    return {each.aspect: each.polarity for each in found.aspects if each.polarity != "neutral"}


@pytest.mark.parametrize(("domain", "text", "wanted"), CASES)
def test_opinions(domain, text, wanted):
    assert opinions(text, domain) == wanted


@pytest.mark.parametrize(("aspect", "entry"), read_implications(MODEL).items())
def test_each_implied_aspect_is_found_in_its_example(aspect, entry):
    assert aspect in opinions(entry.example, entry.domains.partition(",")[0])


@pytest.mark.parametrize(
    ("phrase", "domain", "name"),
    [
        ("lcd display", "", "screen"),
        ("screen size", "", "screen"),
        ("product quality", "", "quality"),
        ("laser printer", "printers", OVERALL),
        ("coffee maker", "coffee_maker", OVERALL),
        ("room", "Cars", "roominess"),
        ("room", "hotel", "room"),
        ("new milk frother", "", "milk frother"),
    ],
)
def test_names(phrase, domain, name):
    assert AspectNames(MODEL).name(phrase, domain) == name


def test_no_shipped_name_is_also_another_name():
    synonyms = aspect_synonyms(MODEL)
    assert synonyms["display"] == "screen"
    assert not synonyms.keys() & {*synonyms.values(), *read_implications(MODEL)}


def test_an_edited_name_holds_for_named_and_implied_aspects():
    edited = Analyzer(MODEL.with_files({NAMES_FILE: b"Panel: screen\ndin (fan): noise"})).review_rules
    assert opinions("The screens are great. It is loud.", "fans", edited) == {"panel": "praise", "din": "complaint"}


@pytest.mark.parametrize("name", [NAMES_FILE, IMPLIED_FILE, ENTRIES_FILE, WEIGHTS_FILE])
def test_a_damaged_file_is_named(name):
    with pytest.raises(OpineryError, match=name):
        Analyzer(MODEL.with_files({name: b"screen display"})).check()


def test_fit_proposes_merges_that_the_names_file_accepts():
    texts = ["The keyboard is great."] * 4 + ["The keyboard layout is great."] * 3 + ["It uses a lot of power."]
    merges = fit(MODEL, [Review(str(id_), "lap_top", text) for id_, text in enumerate(texts)]).content(MERGES_FILE)
    assert AspectNames(MODEL.with_files({NAMES_FILE: merges})).name("keyboard layout", "lap_top") == "keyboard"


words = st.sampled_from(" ".join(text for _, text, _ in CASES).split() + ["\n", "-", "easy to use", "😀"] * 3)
reviews = st.tuples(st.lists(words, max_size=20).map(" ".join), st.sampled_from(["", "camera", "hotel"]))


@given(st.lists(reviews, max_size=5), st.integers(0, 2100))
def test_a_text_reads_the_same_alone_and_in_any_batch(reviews, padding):
    # The padding moves the place where the network cuts the batch into chunks.
    _, *together = rules.read(["so " * padding, *(text for text, _ in reviews)], ["", *(it for _, it in reviews)])
    assert together == [rules.read([text], [domain])[0] for text, domain in reviews]
    for (text, _), found in zip(reviews, together, strict=True):
        assert all(0 <= each.start < each.end <= len(text) for each in found.aspects)


def test_the_spacy_component_and_the_function_agree():
    import spacy

    import opinery.spacy_components

    nlp = spacy.blank("en")
    nlp.add_pipe("opinery_aspects", config={"domain": "Printer"})
    texts = ["Great printer, but it is loud.", ""]
    docs = list(nlp.pipe(texts))
    assert [doc._.aspects for doc in docs] == list(opinery.read_many_aspects(texts, domain="printer"))
    assert [(span.text, span.label_) for span in docs[0].spans["aspects"]] == [
        ("printer", "praise"),
        ("loud", "complaint"),
    ]
