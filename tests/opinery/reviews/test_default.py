from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.analysis.analyzer import Analyzer
from opinery.base.events import Review
from opinery.learning.fit import fit
from opinery.model.folder import Model
from opinery.reviews.ranking import rank_terms
from tests.support.command import sample

rules = Analyzer(Model.shipped()).review_rules

BASICS = [
    ("This washer uses a lot of electricity.", {"electricity": "complaint"}),
    ("This washer uses little water.", {"water": "praise"}),
    ("It uses much less water than my old one.", {"water": "praise"}),
    ("It burns more oil than my last truck.", {"oil": "complaint"}),
    ("My old printer used far more ink than this one.", {"ink": "praise"}),
    ("Uses less water but more electricity.", {"water": "praise", "electricity": "complaint"}),
    ("It doesn't need much toner.", {"toner": "praise"}),
    ("It doesn’t use a lot of paper.", {"paper": "praise"}),
    ("No wasted water with this dishwasher.", {"water": "praise"}),
    ("It saves a lot of water.", {"water": "praise"}),
    ("It does not save any energy.", {"electricity": "complaint"}),
    ("This heater goes through loads of propane.", {"propane": "complaint"}),
    ("It takes up very little counter space.", {"space": "praise"}),
    ("This truck guzzles gas.", {"fuel": "complaint"}),
    ("The battery drains really fast.", {"battery": "complaint"}),
    ("Power consumption is very low.", {"electricity": "praise"}),
    ("A very fuel-efficient car.", {"fuel": "praise"}),
    ("THIS CAMERA EATS TONS OF BATTERIES", {"battery": "complaint"}),
    ("Washer Uses Very Little Water", {"water": "praise"}),
    ("Needs lots of detergent", {"detergent": "complaint"}),
    ("this app uses alot of data", {"data": "complaint"}),
    ("Drinks a lot of fuel. Buy it again? no", {"fuel": "complaint"}),
    ("It has a lot of room in the back.", {}),
    ("This car comes with many colors.", {}),
    ("I have used it many times.", {}),
    ("Does it use a lot of ink?", {}),
    ("I don't know how much water it uses.", {}),
]
HARDER = [
    ("Saves time, water and electricity.", {"time": "praise", "water": "praise", "electricity": "praise"}),
    ("I save a ton of money on gas.", {"money": "praise", "fuel": "praise"}),
    ("Not a gas guzzler at all.", {"fuel": "praise"}),
    ("It not only wastes paper, it jams.", {"paper": "complaint"}),
    ("It doesn't seem to use much power.", {"electricity": "praise"}),
    ("I am amazed how little space it takes up.", {"space": "praise"}),
    ("The battery is big but it drains so fast", {"battery": "complaint"}),
    ("The toner doesn't last long.", {"toner": "complaint"}),
    ("Much better fuel consumption than before.", {"fuel": "praise"}),
    ("total waist of money", {}),
    ("I wish I hadn't wasted my money.", {}),
    ("Cons:-Uses a lot of water.-Loud", {"water": "complaint"}),
    ("It burns through bokal like crazy.", {"bokal": "complaint"}),
    ("My old washer used a lot of water.", {}),
    ("I wish it used less ink.", {}),
    ("If it used less gas I would keep it.", {}),
    ("Don't waste your money.", {}),
    ("We spent a lot of time at the pool.", {}),
    ("I use a lot of ink jet labels.", {}),
    ("This thing saved my life.", {}),
    ("It sucks big time.", {}),
    ("Turn on power saving mode.", {}),
    ("The water drains quickly.", {}),
    ("The toner waste bottle was full.", {}),
    ("Other reviewers say it wastes a lot of ink.", {}),
    ("People say it is loud, but it uses very little water.", {"water": "praise"}),
    ("The battery door is terrible.", {}),
    ("It kills weeds very fast.", {}),
    ("Just a waste of time and money.", {}),
    ("Toner for it is far too expensive.", {"toner": "complaint"}),
    ("Good battery life.", {"battery": "praise"}),
]


def usages(text, rules=rules):
    return {usage.resource: usage.polarity for usage in rules.read([text])[0].usages if usage.polarity != "neutral"}


def ranking(texts, rules=rules):
    links = Counter(link for found in rules.read(texts) for link in found.links)
    return [term for term, _ in rank_terms(rules.solve(links, {}).scores)]


def edited(**additions):
    model = Model.shipped()
    files = {f"{name.replace('_', '-')}.txt": line for name, line in additions.items()}
    return Analyzer(
        model.with_files({name: model.files[name] + line.encode() for name, line in files.items()})
    ).review_rules


@pytest.mark.parametrize(("text", "expected"), BASICS + HARDER)
def test_usages(text, expected):
    assert usages(text) == expected


def test_a_usage_has_its_span_quantifier_and_link():
    text = "Sadly it goes through a lot of printer ink."
    ((links, (usage,), _),) = rules.read([text])
    assert text[usage.start : usage.end] == "Sadly it goes through a lot of printer ink"
    assert (usage.verb, usage.quantifier, links) == ("go through", "a lot of", ["go through\tink"])


def test_a_remark_with_no_context_is_a_link_too_and_spans_its_clause():
    text = "Dim screen, great battery life and a fair price."
    ((links, (usage,), _),) = rules.read([text])
    assert text[usage.start : usage.end] == "great battery life"
    assert (usage.verb, usage.quantifier, links) == ("", None, ["remark on ~\tbattery"])


def test_a_resource_that_no_list_names_is_found_from_its_contexts():
    texts = [
        review["text"].replace("toner", "vorax").replace("ink", "vorax")
        for review in sample("reviews")
        if review["domain"] == "printer"
    ]
    assert "vorax" in ranking(texts)[:10]


def test_users_can_add_seeds_and_synonyms_and_rule_terms_out():
    assert usages("It uses a lot of motor oil.") == {"oil": "complaint"}
    assert usages("It uses a lot of motor oil.", edited(seeds="motor oil")) == {"motor oil": "complaint"}
    assert usages("It wastes toner.", edited(synonyms="ink: toner")) == {"ink": "complaint"}
    assert ranking(["It wastes time and paper."], edited(not_resources="time")) == ["paper"]


def test_fit_learns_a_context_from_the_seeds_that_it_takes():
    reviews = [Review(str(n), "d", f"It devours lots of {noun}.") for n, noun in enumerate(["gas", "ink", "water"] * 9)]
    priors = fit(Model.shipped(), reviews).numbers("verbs.tsv")
    assert priors == {"devour": pytest.approx(9 / (9 + 8), abs=0.001)}


words = st.sampled_from(" ".join(text for text, _ in BASICS + HARDER).split() + ["\n", "-", "'s", "of", "and"] * 9)


@given(st.lists(st.lists(words, max_size=12).map(" ".join), max_size=6))
def test_a_text_reads_the_same_alone_and_in_a_batch(texts):
    together = rules.read(texts)
    assert together == [rules.read([text])[0] for text in texts]
    for text, (links, found, _) in zip(texts, together, strict=True):
        for usage in found:
            assert 0 <= usage.start < usage.end <= len(text)
            assert any(link.endswith(f"\t{usage.resource}") for link in links)


verbs, nouns = st.sampled_from(["use", "waste ~", "like ~", "new ~"]), st.sampled_from(["ink", "vorax", "screen"])


@given(
    st.dictionaries(st.builds("{}\t{}".format, verbs, nouns), st.integers(1, 10**7)),
    st.dictionaries(nouns, st.floats(0, 1)),
)
def test_the_ranking_has_one_answer_wherever_it_starts(links, start):
    cold = rules.solve(links, {})
    assert rules.solve(dict(reversed(links.items())), start).scores == pytest.approx(cold.scores, abs=1e-9)
    assert len(rules.solve(links, cold.scores).changes) <= 1
