import csv
import io
from contextlib import suppress
from importlib.resources import files

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.base.errors import OpineryError
from opinery.learning.lexicon_formats import read_lexicon
from opinery.model.folder import Model
from opinery.photos.lexicon import orientations, with_lexicon

INQUIRER = [
    ["Entry", "Source", "Positiv", "Negativ", "Strong", "Othtags", "Defined"],
    ["DREARY", "H4", "", "Negativ", "", "Modif", "|"],
    ["FINE#1", "H4Lvd", "Positiv", "", "", "Modif", '| 80% adjective: good, as in "a fine day"'],
    ["FINE#2", "H4Lvd", "", "Negativ", "", "Noun", "| 9% noun: a penalty"],
    ["FINE#3", "H4Lvd", "", "Negativ", "", "SUPV", "| 2% verb: to make pay"],
    ["HAND#1", "H4Lvd", "", "", "", "Noun", "| 90% noun: the end of an arm"],
    ["HAND#2", "H4Lvd", "Positiv", "", "", "Noun", "| 3% idiom: help"],
    ["MIXED#1", "H4", "Positiv", "", "", "", ""],
    ["MIXED#2", "H4", "", "Negativ", "", "", ""],
    ["SHINE#1", "H4", "", "", "", "Noun", ""],
    ["SHINE#2", "H4", "Positiv"],
    ["TOWER", "Lvd", "", "", "Strong", "Noun", ""],
]


@pytest.mark.parametrize("dialect", [csv.excel, csv.excel_tab])
def test_the_senses_of_a_general_inquirer_word_vote(dialect):
    saved = io.StringIO()
    csv.writer(saved, dialect).writerows(INQUIRER)
    assert read_lexicon(saved.getvalue(), "f").valences == {"dreary": -1, "fine": 1, "shine": 1}


@pytest.mark.parametrize(
    "text",
    [
        "Superb\t2\ndull\t-0.5\nnot good\t-2\n",
        'word,score\r\n"superb",2\r\n\r\ndull, -0.5\r\n"not, good",-2',
        "# mine, all mine\nsuperb   +2 \n dull -0.5\nnot good -2\n",
        "superb;2\rdull;-0.5\r:);1\r",
    ],
)
def test_a_plain_list_in_any_dialect(text):
    assert read_lexicon(text, "f") == ({"superb": 2, "dull": -0.5}, 1)


def test_vaders_own_file_gives_vaders_orientations():
    model = Model.shipped("paper")
    text = (files("vaderSentiment") / "vader_lexicon.txt").read_text("utf-8")
    assert orientations(with_lexicon(model, read_lexicon(text, "f").valences)).items() >= orientations(model).items()


def test_a_lexicon_replaces_vaders_and_stays_under_the_models_own_entries():
    model = with_lexicon(Model({"orientations.tsv": b"killer 1"}), {"killer": -3, "peachy": 0.2})
    assert orientations(model) == {"killer": 1, "peachy": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no word"), ("superb\n", "no word"), ("# c\na 1\nb nan\n", "line 3 of f"), ("a,1\nb\n", "line 2 of f")],
)
def test_a_faulty_list_is_refused(text, cause):
    with pytest.raises(OpineryError, match=cause):
        read_lexicon(text, "f")


@given(st.text('aİé1-#" ,;\t\r\n\x00\x85'))
def test_whatever_is_accepted_can_be_read_back_from_the_model(text):
    valences = {}
    with suppress(OpineryError):
        valences = read_lexicon("word 1\n" + text, "f").valences
    assert orientations(with_lexicon(Model({"orientations.tsv": b""}), valences)).keys() == valences.keys()
