import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery import Figure, OpineryError, Usage, rank_products, read_review, read_reviews
from opinery.analysis.analyzer import Analyzer
from opinery.model.folder import Model
from opinery.reviews.figures.attach import attach_figures
from opinery.reviews.figures.measures import FIGURES_FILE, read_measures
from opinery.reviews.rules import Findings
from opinery.text.reader import TextBatch

MODEL = Model.shipped()
rules = Analyzer(MODEL).review_rules
EXAMPLES = [(form.example, form.value, it.unit) for it in read_measures(MODEL).measures for form in it.forms]
STATED = [
    ("I get 22-25 mpg.", 23.5, "mpg"),
    ("Between 38 and 41 MPG in summer.", 39.5, "mpg"),
    ("I get twenty-four miles to the gallon.", 24, "mpg"),
    ("Mileage is in the low to mid 30's.", 33.5, "mpg"),
    ("It takes 7,5L/100km.", 31.36, "mpg"),
    ("I get 28mpg on the highway. In town it is 19 mpg.", 22.21, "mpg"),
    ("City 19 mpg, highway 28 mpg.", 22.21, "mpg"),
    ("I get 30 mpg highway, and 23 mpg overall.", 23, "mpg"),
    ("The sticker says 30 mpg but I get 24 mpg.", 24, "mpg"),
    ("My old truck got 12 mpg and this gets 24 mpg.", 24, "mpg"),
    ("I get 24 mpg, less than the advertised 30 mpg.", 24, "mpg"),
    ("Less than I had hoped for, 31 mpg.", 31, "mpg"),
    ("İİİ <b>I get 24&nbsp;mpg</b>", 24, "mpg"),
    ("It takes 3 hours to charge and the battery lasts 8 hours.", 8, "hours"),
    ("The battery lasts two and a half hours.", 2.5, "hours"),
    ("The battery lasts a couple of days.", 48, "hours"),
    ("The battery drains within half a day.", 12, "hours"),
    ("The toner is supposed to yield 2400 pages, but I got 600 pages.", 600, "pages"),
]
NOT_STATED = [
    "The EPA rating is 30 mpg.",
    "It is supposed to get 30 mpg.",
    "Nowhere near the 35 mpg on the sticker.",
    "My old truck got 12 mpg.",
    "With my old truck I got 12 mpg.",
    "This replaced a 1994 Blazer that did 24 mpg.",
    "I get 9 mpg towing.",
    "The battery doesn't last even a half day.",
    "I wish I got 30 mpg.",
    "It gets 8 mpg better than the V8.",
    "I get 400 mpg.",
    "Gas is $30 and the mileage is 45,000.",
    "I drive 70 mph on the highway.",
    "We were 20 minutes from the city.",
    "The battery takes 3 hours to charge.",
    "The battery charges in two hours.",
    "The battery doesn&#39;t last a day.",
    "The battery does not last a day.",
    "The battery died after two weeks.",
    "My watch battery died one day.",
    "The battery drains 20% in an hour.",
    "I print 100 pages a month and the ink is low.",
]


def figures(usages):
    return [usage.figure for usage in usages if usage.figure]


@pytest.mark.parametrize(("text", "value", "unit"), EXAMPLES + STATED)
def test_a_stated_figure_is_read_in_the_standard_unit(text, value, unit):
    assert figures(read_review(text)) == [Figure(value, unit)]


@pytest.mark.parametrize(
    ("text", "value", "overall"),
    [
        ("I get 30 mpg on the highway.", 30, 26.09),
        ("On a long trip to the coast we saw 23 mpg.", 23, 20),
        ("I only get 18 mpg around town.", 18, 20),
        ("I drive mostly highway and get 24 mpg.", 24, None),
    ],
)
def test_a_figure_for_one_kind_of_driving_stays_as_stated_and_suggests_an_overall_one(text, value, overall):
    assert figures(read_review(text)) == [Figure(value, "mpg", overall)]


@pytest.mark.parametrize("text", NOT_STATED)
def test_what_is_not_the_reviewers_own_figure_is_left_out(text):
    assert figures(read_review(text)) == []


def test_a_figure_goes_to_the_remark_in_its_sentence():
    (usage,) = read_review("The battery drains really fast, and only lasts three hours.")[:1]
    assert (usage.resource, usage.polarity, usage.figure) == ("battery", "complaint", Figure(3, "hours"))


def test_a_figure_with_no_remark_is_a_neutral_usage_with_a_link():
    text = "It drinks fuel. İ&#39;m at  <b>24 mpg</b> so far."
    remark = Usage("fuel", "complaint", "drink", None, 3, 14)
    findings = Findings(["drink\tfuel"], [remark], [])
    attach_figures(findings, *rules.figures.find(TextBatch([text], rules.reader)))
    (_, usage) = findings.usages
    assert (remark.figure, usage.figure) == (None, Figure(24, "mpg"))
    assert (usage.resource, usage.polarity, text[usage.start : usage.end]) == ("fuel", "neutral", "24 mpg")
    assert findings.links == ["drink\tfuel", "get\tfuel"]


def test_a_figures_resource_takes_the_name_that_the_model_gives_it():
    model = MODEL.with_files({"synonyms.txt": b"petrol: fuel"})
    (findings,) = Analyzer(model).review_rules.read(["So far 24 mpg."])
    assert [usage.resource for usage in findings.usages] == ["petrol"]


@given(st.lists(st.sampled_from([text for text, *_ in EXAMPLES + STATED] + NOT_STATED + [""]), max_size=6))
def test_figures_are_the_same_alone_and_in_any_batch(texts):
    assert list(read_reviews(texts)) == [read_review(text) for text in texts]


def test_a_highway_figure_counts_towards_the_typical_one_as_its_overall_estimate():
    review = {"id": "1", "domain": "car", "product": "coupe", "text": "I get 23 mpg on the highway."}
    assert [row.typical for row in rank_products([review], "fuel").rows] == [20]


def test_the_paper_reads_no_figures():
    assert figures(read_review("It uses a lot of fuel, 12 mpg.", model="paper")) == []


@pytest.mark.parametrize(("old", "new"), [("'kwh'", "'(kwh'"), ("[7, 80]", "7"), ("[scope]", "[scope")])
def test_a_broken_file_of_measures_is_refused_by_name(old, new):
    model = MODEL.with_files({FIGURES_FILE: MODEL.text(FIGURES_FILE).replace(old, new).encode()})
    with pytest.raises(OpineryError, match=FIGURES_FILE):
        read_measures(model)
