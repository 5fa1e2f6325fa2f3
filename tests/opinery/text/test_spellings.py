import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st
from spacy.lang.en import English

from opinery.text.spellings import PartTokenizer, by_short_cut
from opinery.text.splitter import Splitter

by_spacy = PartTokenizer().by_spacy
EXCEPTIONS = sorted({run.lower() for run in English.Defaults.tokenizer_exceptions if run.split() == [run]})
PIECES = [*"aiosx0138$£%()\"'“”.,:;!?-/", "ink", "th", "gb", "'s", "...", "co", "dont", "can't", "id"]


def assert_agrees(part):
    assert by_short_cut(part) in (None, by_spacy(part))


def test_the_short_cut_agrees_with_spacy_on_all_its_exceptions():
    for run in EXCEPTIONS:
        for frame in "{}", "{}.", "({})", "{}'s", "ink-{}", "{}-ink", "{}...", "'{}", "{}..ink", "ink{}", "{}!":
            assert_agrees(frame.format(run))


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join), min_size=20))
def test_the_short_cut_agrees_with_spacy(parts):
    for part in parts:
        assert_agrees(part)


def test_a_word_and_a_mark_are_cut_where_spacy_cuts_them():
    split = Splitter().split
    for word in "ink", *filter(str.isalpha, EXCEPTIONS):
        for mark in "", *".,!?:;)":
            assert [form.lower() for form, *_ in split(word.title() + mark)] == by_spacy(word + mark)


def test_ordinary_text_is_read_without_importing_spacy():
    script = """
import sys
from opinery.model.folder import Model
from opinery.text.builtin.tagger import BuiltinTagger
from opinery.text.tokenizer import Tokenizer
tag = BuiltinTagger(Model.shipped())
tag(Tokenizer()(["It's fuel-efficient (I think), but doesn’t save $3.50... Its battery dont last, 20%!"]))
print("spacy" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
