import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.analysis.parts import review_pipeline
from opinery.base.errors import OpineryError
from opinery.base.events import MAX_TEXT_CHARACTERS, Review
from opinery.model.folder import Model
from opinery.text.reader import Reader

MODEL = Model.shipped("paper")
EXAMPLES = {
    "this washer uses a lot of electricity": ("use", "a lot of", "electricity", "complaint"),
    "this washer uses little water": ("use", "little", "water", "praise"),
    "this phone costs a lot of money": ("cost", "a lot of", "money", "complaint"),
    "This laptop needs a lot of battery power": ("need", "a lot of", "battery power", "complaint"),
    "This car uses a lot of gas.": ("use", "a lot of", "gas", "complaint"),
    "This car uses less gas than Honda Civic.": ("use", "less", "gas", "praise"),
    "this washer uses much less water than my old GE washer": ("use", "less", "water", "praise"),
    "this car uses much more gas": ("use", "more", "gas", "complaint"),
    "this TV costs me a lot of money": ("cost", "a lot of", "money", "complaint"),
    "this program uses a lot of memory.": ("use", "a lot of", "memory", "complaint"),
    "I spent too much money to buy the car": ("spend", "much", "money", "complaint"),
    "this car got many colors": ("get", "many", "color", "complaint"),
    "this car comes with many colors.": ("come", "many", "color", "complaint"),
}
MEASURES = ["number", "quantity", "amount"]
QUANTIFIERS = {
    "praise": ["no", "less", "least", "few", "little", "a few", "a little"]
    + [f"a {size} {measure} of" for size in ["small", "tiny"] for measure in MEASURES],
    "complaint": ["numerous", "many", "much", "more", "most"]
    + [f"a {size} {measure} of" for size in ["large", "huge"] for measure in MEASURES]
    + [f"{heap} of" for heap in "lot lots tons ton plenty deal load loads".split()]
    + [f"a {heap} of" for heap in "lot ton deal load".split()],
    "neutral": ["some", "several"],
}
pieces = st.sampled_from([*EXAMPLES, *"uses a lot of less Ink no few . ! , \n".split(" ")]) | st.text(max_size=5)
texts = st.lists(pieces, max_size=8).map(" ".join)


@pytest.fixture(scope="module")
def reader():
    return Reader(MODEL)


@pytest.fixture(scope="module")
def rules(reader):
    return review_pipeline(MODEL, reader)


def triples(rules, text):
    [findings] = rules.read([text])
    return [(usage.verb, usage.quantifier, usage.resource, usage.polarity) for usage in findings.usages]


def reviews(*texts):
    return [Review(str(number), "washer", text) for number, text in enumerate(texts)]


@pytest.mark.parametrize("text", EXAMPLES)
def test_the_papers_examples(rules, text):
    assert triples(rules, text) == [EXAMPLES[text]]


@pytest.mark.parametrize(
    ("quantifier", "polarity"), [(one, polarity) for polarity, all_ in QUANTIFIERS.items() for one in all_]
)
def test_each_quantifier_is_matched_whole(rules, quantifier, polarity):
    assert triples(rules, f"It uses {quantifier} batteries.") == [("use", quantifier, "battery", polarity)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "It uses water.",
        "It uses a lot of",
        "It uses a lot. Of water I say nothing.",
        "It uses a lot of hot water.",
        "I use it. A lot of water.",
        "It has a lot of room.",
        "There is little water.",
        "There’s little water.",
        "Thats a lot of money.",
        "Theres no room.",
        "I've had many problems.",
        "Ive had many problems.",
        "Im having many problems.",
    ],
)
def test_texts_with_no_triple(rules, text):
    assert rules.read([text]) == [([], [], [])]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        ("I bought it and it wastes much ink.", ["waste\tink"]),
        ("I think it has more room.", ["think\troom"]),
        ("It uses less water but more electricity.", ["use\twater", "use\telectricity"]),
        ("It uses more ink. It uses more ink.", ["use\tink", "use\tink"]),
        ("It uses, on a very long and cold day, too much gas.", ["use\tgas"]),
        ("It uses, on a very long and cold day, far too much gas.", []),
    ],
)
def test_the_verb_is_the_closest_in_ten_words(rules, text, links):
    assert rules.read([text])[0].links == links


def test_a_span_runs_from_the_verb_to_the_noun(rules):
    text = "Café 😀 time.\n  It USES a  lot of battery power, sadly."
    [usage] = rules.read([text])[0].usages
    assert text[usage.start : usage.end] == "USES a  lot of battery power"


@given(st.lists(texts, max_size=4))
def test_a_text_reads_the_same_alone_and_in_a_batch(rules, batch):
    assert rules.read(batch) == [rules.read([text])[0] for text in batch]


@given(texts)
def test_spans_index_the_text_and_usages_have_links(rules, text):
    [findings] = rules.read([text])
    assert findings.links == [f"{usage.verb}\t{usage.resource}" for usage in findings.usages]
    for usage in findings.usages:
        assert 0 <= usage.start < usage.end <= len(text)
        assert all(word in text[usage.start : usage.end].lower() for word in usage.quantifier.split())


def test_the_longest_text_is_read_to_its_end(rules):
    text = ("It uses more ink. " * 6000)[:MAX_TEXT_CHARACTERS]
    assert rules.read([text])[0].links == ["use\tink"] * text.count("ink")


def test_solving_starts_from_stage_1_whatever_came_before(rules):
    links = {"use\ttoner": 9, "use\tpaper": 2, "frobnicate\tpaper": 2, "frobnicate\tfun": 9}
    cold = rules.solve(links, {})
    assert cold.scores["toner"] > cold.scores["fun"]
    assert rules.solve(links, {"fun": 1.0}) == cold


def test_fitting_scores_verbs_by_their_distinct_seeds(rules):
    batches = [
        reviews("It uses a lot of water.", "It uses less fabric softener.", "I saw many colors."),
        reviews(*["It wastes a lot of water."] * 5),
    ]
    fitted = MODEL.with_files(rules.fit(batches)).numbers("verbs.tsv")
    assert fitted == pytest.approx({"use": 1, "waste": (5**0.5 - 1) / 2}, abs=1e-6)


def test_fitting_needs_a_seed(rules):
    with pytest.raises(OpineryError, match=r"seeds\.txt"):
        rules.fit([reviews("I saw many colors.")])


def test_a_verb_score_out_of_range_is_refused(reader):
    with pytest.raises(OpineryError, match=r"'use'.*from 0 to 1"):
        review_pipeline(MODEL.with_files({"verbs.tsv": b"use\t-1"}), reader)
