import pytest

from opinery.errors import OpineryError
from opinery.photos.ratings import read_ratings


def test_ratings_are_averaged_and_blanks_left_out():
    assert read_ratings('by, Rating ,Photo\r\nx,4,a\r\n\r\ny, 5 ,a\r\nx,,b\r\nx,-1e2,"c,d"\r\n') == {
        "a": 4.5,
        "c,d": -100,
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "photo,rating"),
        ("a,4\n", "photo,rating"),
        ("photo,rating\na,4\nb,good\n", "line 3"),
        ("photo,rating\na,nan\n", "line 2"),
        ("photo,rating\na,7,5\n", "line 2"),
        ('photo,rating\n"' + "a" * 200_000, "not CSV"),
    ],
    ids=lambda text: text[:30],
)
def test_mistakes(text, message):
    with pytest.raises(OpineryError, match=message):
        read_ratings(text)
