import pytest

from opinery.analysis.analyzer import Analyzer
from opinery.base.errors import OpineryError
from opinery.model.folder import Model
from opinery.reviews.synonyms import NAMES_FILE, read_synonyms

SHIPPED = Model.shipped()
RULES = Analyzer(SHIPPED).review_rules


def names(text, domain="", rules=RULES):
    """Of the usages, and of the links."""
    (found,) = rules.read([text], [domain])
    return [usage.resource for usage in found.usages], [link.partition("\t")[2] for link in found.links]


def edited(file, text):
    return Analyzer(SHIPPED.with_files({file: text.encode()})).review_rules


@pytest.mark.parametrize(
    ("domain", "text", "name"),
    [
        ("washer", "It uses a lot of power.", "electricity"),
        ("Cell_Phones", "It uses a lot of power.", "battery"),
        ("sku-17", "This phone uses a lot of power.", "battery"),
        ("tv", "The apps use a lot of power.", "electricity"),
        ("car", "It uses a lot of power.", None),
        ("sku-17", "This truck uses a lot of power.", None),
        ("car", "It guzzles petrol.", "fuel"),
        ("car", "Great gas mileage.", "fuel"),
        ("blender", "It takes up too much room.", "space"),
        ("mobile_app", "It takes up too much room.", "storage"),
        ("blender", "It saves me a lot of cash.", "money"),
        ("kettle", "It takes forever to boil.", "time"),
        ("laptop", "It won't hold a charge.", "battery"),
        ("shampoo", "It lasts a really long time.", "product"),
        ("hotel", "We booked a room.", None),
        ("hotel", "It had mold, and drained slowly.", None),
    ],
)
def test_links_and_usages_share_one_name(domain, text, name):
    usages, links = names(text, domain)
    assert usages == ([name] if name else [])
    assert name in links if name else {"electricity", "power", "battery", "space", "room"}.isdisjoint(links)


@pytest.mark.parametrize(
    ("synonyms", "name"), [("gas: fuel", "gas"), ("petrol: gasoline", "petrol"), ("energy: petrol", "energy")]
)
def test_a_users_synonyms_win(synonyms, name):
    assert names("It guzzles petrol.", "car", edited("synonyms.txt", synonyms)) == ([name], [name])


@pytest.mark.parametrize("ruled_out", ["fuel", "gas"])
def test_a_user_rules_a_resource_out_by_either_name(ruled_out):
    assert names("It guzzles gas.", "car", edited("not-resources.txt", ruled_out)) == ([], [])


def test_questions_may_use_another_name_except_with_the_papers_method():
    assert read_synonyms(SHIPPED).items() >= {("gas", "fuel"), ("room", "space")}
    assert read_synonyms(Model.shipped("paper")) == {}


def test_a_fault_in_the_file_is_named():
    with pytest.raises(OpineryError, match=f"{NAMES_FILE} is not valid"):
        names("It uses ink.", rules=edited(NAMES_FILE, "[kinds.boat]\nsupply = 'fuel'"))
