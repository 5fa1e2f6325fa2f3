from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.analysis.analyzer import Analyzer
from opinery.base.errors import OpineryError
from opinery.model.folder import Model
from opinery.reviews.default.contexts import REMARK_CONTEXT
from opinery.reviews.default.priors import USUAL_SHARES_FILE
from opinery.reviews.graph import link_name
from opinery.reviews.ranking import rank_terms
from tests.support.command import SAMPLE, rows

MODEL = Model.shipped()
RULES = Analyzer(MODEL).review_rules
CHATTER = {link_name(f"verb{number} ~", f"noun{number % 300}"): 1 + number % 4 for number in range(3000)}


def ranked(links, rules=RULES):
    return [term for term, _ in rank_terms(rules.solve(links, {}).scores)]


def links_of(*texts):
    return Counter(link for found in RULES.read(texts) for link in found.links)


def used_up(noun, times):
    return {link_name(context, noun): times for context in ("waste ~", "~-consumption", "save", "consume")}


def test_each_domain_of_the_sample_is_led_by_what_it_uses_up():
    found = rows("analyze", "reviews", SAMPLE / "reviews.jsonl")
    leaders = {row["domain"]: row["term"] for row in found if row["rank"] == 1}
    assert leaders == {"printer": "ink", "car": "fuel", "phone": "battery", "washer": "water"}


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("It goes through a lot of ink.", ["ink"]),
        ("It guzzles vorax.", ["vorax"]),
        ("It takes a lot of time.", ["time"]),
        ("I love the screen, and I use the scanner.", []),
    ],
)
def test_one_review_ranks_what_it_says_is_used_up(text, terms):
    assert ranked(links_of(text)) == terms


@pytest.mark.parametrize("widespread", ["time", "money"])
def test_a_widespread_resource_leads_only_by_a_wide_margin(widespread):
    assert ranked(CHATTER | used_up("ink", 3) | used_up(widespread, 12)) == ["ink", widespread]
    assert ranked(CHATTER | used_up("ink", 1) | used_up(widespread, 1000)) == [widespread, "ink"]


def test_the_ranking_ends_before_flukes_idioms_and_the_product_itself():
    fluke, idiom = {"waste of ~\tonmiele": 1}, {"spend ~\tholiday": 9}
    product = used_up("gizmo", 1) | {link_name(f"verb{number} ~", "gizmo"): 9 for number in range(200)}
    assert ranked(CHATTER | fluke | idiom | product | used_up("vorax", 1)) == ["vorax"]


def test_fit_learns_which_resources_are_widespread():
    own = ["ink", "toner", "paper", "oil", "coffee", "soap", "filter", "paint", "diaper", "bleach"]
    domains = {noun: used_up(noun, 1) | used_up("water", 9) for noun in own}
    fitted = MODEL.with_files(RULES.ranker.fit(domains))
    assert fitted.numbers(USUAL_SHARES_FILE) == {"water": 0.75}
    assert ranked(domains["ink"], Analyzer(fitted).review_rules) == ["ink", "water"]
    assert ranked(domains["ink"]) == ["water", "ink"]
    assert USUAL_SHARES_FILE not in RULES.ranker.fit({"ink": domains["ink"]})


def test_remarks_count_in_a_model_that_was_fitted_without_them():
    rules = Analyzer(MODEL.with_files({"verbs.tsv": b"waste ~\t0.5"})).review_rules
    links = {link_name(REMARK_CONTEXT, "battery"): 30, "waste ~\tpaper": 2}
    assert ranked(links, rules) == ["battery", "paper"]


def test_a_share_out_of_range_is_refused():
    with pytest.raises(OpineryError, match="from 0 to 1"):
        Analyzer(MODEL.with_files({USUAL_SHARES_FILE: b"time\t-0.05"})).review_rules.solve({}, {})


contexts = st.sampled_from(["use", "waste ~", "like ~", REMARK_CONTEXT])
nouns = st.sampled_from(["ink", "time", "vorax", "screen"])
graphs = st.dictionaries(st.builds(link_name, contexts, nouns), st.integers(0, 10**7))


@given(graphs, graphs)
def test_the_ranking_is_the_same_after_any_earlier_one(earlier, links):
    cold = RULES.solve(links, {}).scores
    assert RULES.solve(links, RULES.solve(earlier, {}).scores).scores == pytest.approx(cold, abs=1e-9)
    assert all(0 < score < 1 for score in cold.values())
