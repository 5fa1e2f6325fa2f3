import re
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from opinery.text import runs
from opinery.text.runs import RunFinder

# Characters that could be taken for each other, or for padding, once they are cut down to a byte.
TRICKY = st.sampled_from(
    ["a", "b" * 7, "c" * 15, "\0", "\x7f", "\xfe", "\xff", "š", "😍", "\ud800", *" \n\x1f\xa0\u3000"]
)


@given(st.lists(st.lists(TRICKY | st.characters()).map("".join)), st.sampled_from([1, runs._SLOT_BITS]))
def test_runs_are_those_of_split_whatever_was_read_before(texts, slot_bits):
    with patch.object(runs, "_SLOT_BITS", slot_bits):
        find = RunFinder()
        for text in texts * 2:
            found = find(text)
            assert find.names.spell(found.ids) == text.split()
            assert found.starts.tolist() == [match.start() for match in re.finditer(r"\S+", text)]
            assert found.line_breaks.tolist() == [match.start() for match in re.finditer("\n", text)]


def test_runs_that_differ_late_or_in_a_wide_character_stay_apart():
    find = RunFinder()
    for run in ["a", "a\0", "aš", "a😍", "aa", "c" * 15, "c" * 16, "c" * 17, "c" * 16 + "d"] * 2:
        assert find.names.spell(find(run).ids) == [run]
