"""The events that Opinery reads, and their validation."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from typing import Any, Literal, TypeAlias, TypeVar

import msgspec

from opinery.base.errors import BadEvent
from opinery.base.stars import stars_in

MAX_TEXT_CHARACTERS = 100_000
MAX_FIELD_CHARACTERS = 512
MAX_MESSAGE_BYTES = 1 << 20
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

Parsed = TypeVar("Parsed")
Row: TypeAlias = Mapping[str, object]
Kind: TypeAlias = Literal["reviews", "comments"]
KINDS: tuple[Kind, ...] = ("reviews", "comments")


class Review(msgspec.Struct, omit_defaults=True, gc=False):
    id: str
    domain: str
    text: str
    product: str | None = None
    time: datetime | None = None
    rating: float | None = None  # its stars


class Comment(msgspec.Struct, omit_defaults=True, gc=False):
    id: str
    photo: str
    text: str
    author: str | None = None
    owner: str | None = None
    region: str | None = None
    time: datetime | None = None


class Deletion(msgspec.Struct, gc=False):
    id: str


class Visibility(msgspec.Struct, gc=False):
    photo: str
    hidden: bool


Event: TypeAlias = Review | Comment | Deletion | Visibility


class _Message(msgspec.Struct, gc=False):
    """Fields as sent. Their types are checked below, where the error can be put in plain words."""

    id: object = None
    deleted: object = None
    text: object = None
    time: object = None


class _ReviewMessage(_Message, gc=False):
    domain: object = None
    product: object = None
    rating: object = None


class _CommentMessage(_Message, gc=False):
    photo: object = None
    author: object = None
    owner: object = None
    region: object = None
    hide_photo: object = None
    show_photo: object = None


_DECODERS: dict[Kind, msgspec.json.Decoder[Any]] = {
    "reviews": msgspec.json.Decoder(_ReviewMessage, float_hook=float),  # so that a rating of 1e999 is only unusable
    "comments": msgspec.json.Decoder(_CommentMessage),
}
_OBJECT_DECODER = msgspec.json.Decoder(dict[str, Any])
_UNIX_TIME = re.compile(r"-?[0-9]{9,19}(\.[0-9]+)?")  # eight digits are an ISO 8601 date
_FIRST_MILLISECOND_TIME = 1e11  # 1973 in milliseconds, the year 5138 in seconds
_DATE_NUMBER = re.compile(r"((?:19|20)[0-9]{2}[01][0-9][0-3][0-9])([0-9]{6})?(?:\.0)?")  # 20240315, 20240315103000
_SOUND_ESCAPE = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..", re.IGNORECASE)
_SURROGATE_ESCAPE = re.compile(rb"\\ud[89a-f]", re.IGNORECASE)
_HALF_A_CHARACTER = "a string holds a lone surrogate, as when it is cut inside an emoji: cut it between characters"


def decode(kind: Kind, value: bytes | None, *, key: bytes | None = None, default_id: str = "") -> Event:
    """Turn a message into an event, or raise `BadEvent`. An event that names no id gets `default_id`."""
    if value is None:
        return Deletion(_id_in_key(key))
    return _validate(_parse(_DECODERS[kind], value), default_id)


def decode_object(value: bytes) -> dict[str, Any]:
    """A message as it was sent, for when its fields have other names."""
    return _parse(_OBJECT_DECODER, value)


def from_fields(kind: Kind, fields: Row, default_id: str = "") -> Event:
    """As `decode`, for a message that is already parsed. Its time may also be a `datetime`."""
    if not isinstance(fields, Mapping):
        raise BadEvent(f"an event must be a mapping of its fields, not a {type(fields).__name__}")
    event = _validate(msgspec.convert(fields, _DECODERS[kind].type), default_id)
    try:
        msgspec.json.encode(event)
    except UnicodeEncodeError:
        raise BadEvent(_HALF_A_CHARACTER) from None
    return event


def encode(event: Event) -> tuple[bytes, bytes]:
    """The key and value of an event's message. Events that replace each other share a key."""
    if isinstance(event, Visibility):
        field = "hide_photo" if event.hidden else "show_photo"
        return order_key(event.photo), msgspec.json.encode({field: event.photo})
    if isinstance(event, Deletion):
        return event.id.encode(), msgspec.json.encode({"id": event.id, "deleted": True})
    return event.id.encode(), msgspec.json.encode(event)


def order_key(photo: str) -> bytes:
    """For orders to hide or show. With the bare name, compaction would take photo 9's for a version of comment 9."""
    return f"@photo:{photo}".encode()


def fields_of(kind: Kind) -> tuple[str, ...]:
    return (Review if kind == "reviews" else Comment).__struct_fields__


def fold(label: str) -> str:
    """The form in which domains and regions are compared."""
    return label.strip().lower()


def _parse(decoder: "msgspec.json.Decoder[Parsed]", value: bytes) -> Parsed:
    if not value:
        raise BadEvent("the message is empty")
    if len(value) > MAX_MESSAGE_BYTES:
        raise BadEvent(f"the message is longer than the limit of {MAX_MESSAGE_BYTES:,} bytes")
    try:
        return decoder.decode(value)
    except UnicodeDecodeError:
        raise BadEvent("the message is not UTF-8") from None
    except RecursionError:
        raise BadEvent("the JSON is nested too deeply") from None
    except msgspec.DecodeError as error:
        if _SURROGATE_ESCAPE.search(_SOUND_ESCAPE.sub(b"", value)):  # msgspec would call the message truncated
            raise BadEvent(_HALF_A_CHARACTER) from None
        raise BadEvent(f"the message is not a JSON object ({error})") from None


def _validate(message: _ReviewMessage | _CommentMessage, default_id: str) -> Event:
    id_ = _name("id", message.id)
    if message.deleted is True:
        return Deletion(_required("id", id_))
    if message.deleted is not None and message.deleted is not False:
        raise BadEvent('"deleted" must be true or false')
    if isinstance(message, _ReviewMessage):
        return Review(
            id_ or default_id,
            _required("domain", _label("domain", message.domain)),
            checked_text(message.text),
            _name("product", message.product),
            _time(message.time),
            stars_in(message.rating),
        )
    if message.hide_photo is not None or message.show_photo is not None:
        return _visibility(message)
    return Comment(
        id_ or default_id,
        _required("photo", _name("photo", message.photo)),
        checked_text(message.text),
        _name("author", message.author),
        _name("owner", message.owner),
        _label("region", message.region),
        _time(message.time),
    )


def _visibility(message: _CommentMessage) -> Visibility:
    if message.hide_photo is not None and message.show_photo is not None:
        raise BadEvent('"hide_photo" and "show_photo" can\'t stand in one event')
    hidden = message.hide_photo is not None
    field = "hide_photo" if hidden else "show_photo"
    return Visibility(_required(field, _name(field, getattr(message, field))), hidden)


def _id_in_key(key: bytes | None) -> str:
    if not key:
        raise BadEvent("a null message needs a key: the id to delete")
    try:
        return _required("key", _name("key", key.decode()))
    except UnicodeDecodeError:
        raise BadEvent("the key of a null message is not UTF-8") from None


def _required(field: str, value: str | None) -> str:
    if value is None:
        raise BadEvent(f'"{field}" is missing or empty')
    return value


def _name(field: str, value: object) -> str | None:
    if value is None:
        return None
    if type(value) is not str:
        # Past 2**53 a float has lost digits, and could pass for another id.
        if type(value) is int or (type(value) is float and value.is_integer() and abs(value) < 2**53):
            value = str(int(value))
        else:
            raise BadEvent(f'"{field}" must be a string or a whole number')
    if len(value) > MAX_FIELD_CHARACTERS:
        raise BadEvent(f'"{field}" has {len(value):,} characters; the limit is {MAX_FIELD_CHARACTERS}')
    return value or None


def _label(field: str, value: object) -> str | None:
    name = _name(field, value)
    return _name(field, fold(name)) if name else None  # lower-casing can lengthen a name


def checked_text(value: object) -> str:
    if not isinstance(value, str):
        raise BadEvent('"text" is missing' if value is None else '"text" must be a string')
    if len(value) > MAX_TEXT_CHARACTERS:
        raise BadEvent(f'"text" has {len(value):,} characters; the limit is {MAX_TEXT_CHARACTERS:,}')
    return value


def _time(value: object) -> datetime | None:
    if value is None or value == "":
        return None
    try:
        if type(value) in (str, int, float) and (digits := _DATE_NUMBER.fullmatch(str(value))):
            value = datetime.fromisoformat(f"{digits[1]}T{digits[2] or '00'}")
        elif type(value) is str and len(value) <= MAX_FIELD_CHARACTERS:
            value = float(value) if _UNIX_TIME.fullmatch(value) else datetime.fromisoformat(value)
        if isinstance(value, datetime):
            return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
        if type(value) is int or type(value) is float:
            if abs(value) >= _FIRST_MILLISECOND_TIME * 1e6:
                return EPOCH + timedelta(microseconds=int(value) // 1000)
            if abs(value) >= _FIRST_MILLISECOND_TIME * 1e3:
                return EPOCH + timedelta(microseconds=value)
            if abs(value) >= _FIRST_MILLISECOND_TIME:
                return EPOCH + timedelta(milliseconds=value)
            return EPOCH + timedelta(0, value)
    except (ValueError, OverflowError):  # `suppress` would cost as much as the rest
        pass
    raise BadEvent('"time" must be ISO 8601, or Unix seconds down to nanoseconds')
