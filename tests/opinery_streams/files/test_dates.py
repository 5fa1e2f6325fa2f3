import pytest

from opinery.base.errors import OpineryError
from tests.support.tables import as_csv, as_json_lines


def dated(*times):
    return as_csv([["photo", "text", "date"], *([f"p{number}", "Nice", time] for number, time in enumerate(times))])


def days(found):
    return [f"{time:%Y-%m-%d}" for time in found.each("time")]


@pytest.mark.parametrize(
    "written",
    [
        "2021-06-22 14:00:00 UTC",
        "2021/06/22 14:00",
        "6/22/2021 2:00 PM",
        "22.06.21 14:00",
        "14:00 22-06-2021",
        "22-Jun-21 14:00",
        "June 22nd, 2021 at 2pm",
        "Tue Jun 22 14:00:00 +0000 2021",
        "Tue Jun 22 2021 16:00:00 GMT+0200 (Central European Summer Time)",
        "22 Jun 2021 10:00 EDT",
        "1624370400000",
        "44369.583333",
    ],
)
def test_spellings(read, written):
    assert read(dated(written)).events[0].time.isoformat() == "2021-06-22T14:00:00+00:00"


@pytest.mark.parametrize("written", ["2021", "5", "10:30", "June 5", "2 days ago", "31/31/2021", "1 May 2021 9:00 IST"])
def test_a_part_of_a_date_is_a_bad_row(read, written):
    assert "--column time=" in read(dated(written)).bad["line 2"]


def test_the_order_is_settled_once_however_late(read):
    found = read(dated("03/03/2024", *["01/02/2024"] * 5000, "2024/01/02", "13/02/2024", "04/05/2024", "02/13/2024"))
    assert days(found) == ["2024-03-03", *["2024-02-01"] * 5000, "2024-01-02", "2024-02-13", "2024-05-04"]
    assert "not day-first" in found.bad["line 5006"]


def test_an_order_that_never_shows_is_asked_for(read):
    with pytest.raises(OpineryError, match=r"line 2: 01/02/2024 .* add --dates day-first"):
        read(dated("01/02/2024"))
    assert days(read(dated("01/02/2024"), dates="month-first")) == ["2024-01-02"]


def test_spelled_dates_in_json_lines(read):
    assert days(read(as_json_lines([{"photo": "p", "text": "", "time": "08 22, 2013"}]))) == ["2013-08-22"]


@pytest.mark.parametrize("number", [20240315, 20240315.0, 20240315000000, *(1710460800 * 1000**n for n in range(4))])
def test_a_number_is_the_same_time_in_a_message_and_in_a_cell(read, number):
    for content in as_json_lines([{"photo": "p", "text": "", "time": number}]), dated(str(number)):
        assert read(content).events[0].time.isoformat() == "2024-03-15T00:00:00+00:00"
