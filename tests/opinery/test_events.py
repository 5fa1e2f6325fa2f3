import json
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from opinery.base.errors import BadEvent
from opinery.base.events import KINDS, Comment, Deletion, Review, Visibility, decode, encode, fields_of, from_fields


def comment(**fields):
    return decode("comments", json.dumps({"photo": "p", "text": ""} | fields).encode(), default_id="auto")


def test_names_are_normalised_and_unknown_fields_ignored():
    message = b'{"id": 7, "domain": " Printer ", "text": "", "product": null, "stars": [5]}'
    assert decode("reviews", message) == Review("7", "printer", "")
    assert comment(photo=10**30, author=7.0, region=" ") == Comment("auto", str(10**30), "", "7")


@pytest.mark.parametrize(
    "time",
    [
        "2024-03-01T12:00:00Z",
        "2024-03-01 13:00:00+01:00",
        "2024-03-01T12:00",
        1709294400,
        1709294400000,
        "1709294400",
    ],
)
def test_time_spellings(time):
    assert comment(time=time).time == datetime(2024, 3, 1, 12, tzinfo=UTC)


def test_deletions_and_visibility():
    assert comment(id=3, deleted=True) == decode("reviews", None, key=b"3") == Deletion("3")
    assert comment(deleted=False).photo == "p"
    assert decode("comments", b'{"hide_photo": 5}') == Visibility("5", True)
    assert decode("comments", b'{"show_photo": "5"}') == Visibility("5", False)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"photo": None}, '"photo" is missing'),
        ({"photo": True}, "string or a whole number"),
        ({"id": 1.5}, "string or a whole number"),
        ({"id": 1e20}, "string or a whole number"),
        ({"text": "x" * 100_001}, "limit is 100,000"),
        ({"author": "x" * 513}, "limit is 512"),
        ({"time": "yesterday"}, "ISO 8601"),
        ({"time": 1e300}, "ISO 8601"),
        ({"time": "0001-01-01T00:00+10:00"}, "ISO 8601"),
        ({"deleted": True}, '"id" is missing'),
        ({"deleted": "yes", "id": 1}, "true or false"),
        ({"hide_photo": "p", "show_photo": "p"}, "one event"),
    ],
)
def test_a_bad_field_is_named(fields, cause):
    with pytest.raises(BadEvent, match=cause):
        comment(**fields)


@pytest.mark.parametrize("value", [None, b"", b"[]", b"null", b'{"text": "\xff"}', b'{"x":' + b"[" * 100_000])
def test_bad_messages(value):
    with pytest.raises(BadEvent):
        decode("comments", value)


def test_a_message_is_limited_to_one_mebibyte_whatever_fills_it():
    message = b'{"photo": "p", "text": ""}'.ljust(1 << 20)
    assert decode("comments", message).photo == "p"
    with pytest.raises(BadEvent, match="1,048,576 bytes"):
        decode("comments", message + b" ")


@pytest.mark.parametrize("field", ["id", "photo", "text", "author", "hide_photo"])
@pytest.mark.parametrize("cut", ["Nice \ud83d", "\ude0d nice"])
def test_half_an_emoji_is_named_as_the_cause(field, cut):
    with pytest.raises(BadEvent, match="lone surrogate"):
        comment(**{field: cut})
    with pytest.raises(BadEvent, match="lone surrogate"):
        from_fields("comments", {"photo": "p", "text": "", field: cut})


def test_whole_emoji_are_not_blamed_for_broken_json():
    with pytest.raises(BadEvent, match="not a JSON object"):
        decode("comments", json.dumps({"text": "😍 \\ud83d"}).encode()[:-1])


values = st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.datetimes().map(datetime.isoformat)


@given(
    st.sampled_from(KINDS),
    st.dictionaries(st.sampled_from(fields_of("reviews") + fields_of("comments")), values),
)
def test_what_decodes_survives_being_published(kind, fields):
    with suppress(BadEvent):
        event = decode(kind, json.dumps({"photo": "p", "domain": "d", "text": ""} | fields).encode(), default_id="1")
        assert decode(kind, encode(event)[1]) == event
