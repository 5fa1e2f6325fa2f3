import tomllib

import pytest

from opinery.analysis.analyzer import Analyzer
from opinery.base.errors import OpineryError
from opinery.model.folder import Model
from opinery.reviews.default.knowledge import LINK_WORDS_FILE

SHIPPED = Model.shipped()
TEXT = SHIPPED.text(LINK_WORDS_FILE)
LISTS = tomllib.loads(TEXT)
RULES = Analyzer(SHIPPED).review_rules


def read(text, toml):
    return Analyzer(SHIPPED.with_files({LINK_WORDS_FILE: toml.encode()})).review_rules.read([text])[0]


def with_list(name, words):
    lists = LISTS | {name: {"words": words}}
    return "".join(f"[{key}]\nwords = '''{listed['words']}'''\nexample = ''\n" for key, listed in lists.items())


@pytest.mark.parametrize("name", LISTS)
def test_each_example_needs_its_list(name):
    example = LISTS[name]["example"]
    assert read(example, with_list(name, "")) != RULES.read([example])[0]


def test_a_user_can_add_a_cue():
    text = "It is a glutton with ink."
    assert "glutton with ~\tink" not in RULES.read([text])[0].links
    assert "glutton with ~\tink" in read(text, with_list("words-before", "easy on,  Glutton\n with,")).links


@pytest.mark.parametrize(
    ("toml", "told"),
    [("[", "is not valid"), (TEXT.replace("[money]", "[cash]"), "no list .money")],
    ids=["broken", "missing"],
)
def test_a_fault_in_the_file_is_named(toml, told):
    with pytest.raises(OpineryError, match=f"{LINK_WORDS_FILE} .*{told}"):
        read("It uses ink.", toml)
