import pytest

from opinery_streams.cli.output import print_csv


@pytest.mark.parametrize("start", ["=", "+", "-", "@", " =", "＝", "＋", "－", "＠"])
def test_text_that_would_be_a_formula_is_guarded_and_numbers_are_not(start, capsys):
    print_csv([[f"{start}1", -1.5, "a=1"]])
    assert capsys.readouterr().out == f"'{start}1,-1.5,a=1\n"
