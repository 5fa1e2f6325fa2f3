import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.base.errors import OpineryError
from opinery.reviews.periods import PERS, Months, first_month, last_month, month_of, period_name


@pytest.mark.parametrize(
    ("since", "until", "first", "last"),
    [
        ("2025", "2025", "2025-01", "2025-12"),
        ("2025-q2", "2025Q3", "2025-04", "2025-09"),
        ("2025-3", "2025-03", "2025-03", "2025-03"),
        ("2024-02-01", "2024-02-29", "2024-02", "2024-02"),
    ],
)
def test_both_ends_are_included(since, until, first, last):
    assert [period_name(month, "month") for month in (first_month(since), last_month(until))] == [first, last]


@pytest.mark.parametrize(("parse", "day"), [(first_month, "2024-02-02"), (last_month, "2024-02-28")])
def test_a_date_inside_a_month_is_refused(parse, day):
    with pytest.raises(OpineryError, match="write 2024-02 to count it"):
        parse(day)


@pytest.mark.parametrize("written", ["", "25", "0000", "2025-13", "2025-00", "2025-02-30", "2025-Q5", "last year"])
def test_what_is_no_time_is_refused(written):
    with pytest.raises(OpineryError, match="is not a year"):
        first_month(written)


@given(st.dates(), st.sampled_from(PERS))
def test_a_periods_name_selects_exactly_that_period(day, per):
    month = month_of(day)
    name = period_name(month, per)
    months = Months(first_month(name), last_month(name))
    assert None not in months
    for other in range(month - 12, month + 13):
        assert (other in months) == (period_name(other, per) == name)
