import pytest

from opinery.base.errors import OpineryError
from opinery_streams.files import read_ratings
from tests.support.tables import as_xlsx


@pytest.fixture
def ratings(tmp_path):
    def read(content):
        (tmp_path / "r").write_bytes(content.encode() if isinstance(content, str) else content)
        return read_ratings(tmp_path / "r", print)

    return read


def test_ratings_are_averaged_and_blanks_left_out(ratings):
    content = 'by, Rating ,Photo\r\nx,4,a\r\n\r\ny, 5 ,a\r\nx,,b\r\nx,NA,b\r\nx,-1e2,"c,d"\r\n'
    assert ratings(content) == {"a": 4.5, "c,d": -100}


def test_ratings_as_spreadsheets_save_them(ratings):
    assert ratings("Photo ID;Score\n7;7,5\n") == ratings(as_xlsx(A=[["photo", "rating"], [7, 7.5]])) == {"7": 7.5}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "photo and rating"),
        ("a,4\n", "name one rating"),
        ("photo,rating\na,4\nb,good\n", "line 3"),
        ("photo,rating\na,inf\n", "line 2"),
        ("photo,rating\n,4\n", "line 2"),
        ("photo,rating\na,7,5\n", "line 2"),
        ("photo;rating\na;1,234\n", "line 2"),
        ('photo,rating\n"' + "a" * 200_000, "quote"),
    ],
    ids=lambda text: text[:30],
)
def test_mistakes(ratings, text, message):
    with pytest.raises(OpineryError, match=message):
        ratings(text)
