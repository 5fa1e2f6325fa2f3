"""How to find an event's fields in the messages of a topic that someone else designed."""

import tomllib
from pathlib import Path
from typing import Any

import msgspec

from opinery.base.errors import BadEvent, OpineryError
from opinery.base.events import Event, Kind, decode_object, fields_of, from_fields

_REQUIRED = {"reviews": ("domain", "text"), "comments": ("photo", "text")}
_FLAGS: dict[object, bool] = {"true": True, "false": False, "1": True, "0": False, 1: True, 0: False}


class Origin(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True, frozen=True):
    """A field that is not in the message's value."""

    key: bool | str = False  # the whole key, or a path in a key that is JSON
    constant: str | None = None


class Mapping(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    topic: str
    kind: Kind
    fields: dict[str, str | tuple[str, ...] | Origin]  # a path is dotted, or a list of its steps

    def __post_init__(self) -> None:
        known = (*fields_of(self.kind), "deleted")
        for name, origin in self.fields.items():
            if name not in known:
                raise ValueError(f"{self.kind} have no field {name!r}: choose from {', '.join(known)}")
            if isinstance(origin, Origin) and bool(origin.key) == (origin.constant is not None):
                raise ValueError(f"give {name!r} either a key or a constant")
            if isinstance(origin, Origin) and origin.constant is not None and name in ("id", "deleted"):
                raise ValueError(f"{name!r} can't be a constant")
        for name in _REQUIRED[self.kind]:
            if name not in self.fields:
                raise ValueError(f"say where {name!r} is")

    def decode(self, value: bytes | None, key: bytes | None, default_id: str) -> Event:
        if value is None:
            origin = self.fields.get("id")
            id_ = _from_key(key, origin.key if isinstance(origin, Origin) else True)
            return from_fields(self.kind, {"id": id_, "deleted": True})
        message = decode_object(value)
        fields = {name: _find(origin, message, key) for name, origin in self.fields.items()}
        if isinstance(flag := fields.get("deleted"), str | int):
            fields["deleted"] = _FLAGS.get(flag, flag)
        return from_fields(self.kind, fields, default_id)


class _File(msgspec.Struct, forbid_unknown_fields=True):
    source: list[Mapping]


def read_mappings(path: Path) -> list[Mapping]:
    try:
        return msgspec.convert(tomllib.loads(path.read_text("utf-8-sig")), _File).source
    except (ValueError, msgspec.ValidationError) as error:
        raise OpineryError(f"{path}: {error}") from None


def _find(origin: str | tuple[str, ...] | Origin, message: dict[str, Any], key: bytes | None) -> object:
    if not isinstance(origin, Origin):
        return _follow(origin, message)
    return _from_key(key, origin.key) if origin.key else origin.constant


def _from_key(key: bytes | None, path: bool | str) -> object:
    if not key:
        return None
    try:
        return _follow(path, decode_object(key)) if isinstance(path, str) else key.decode()
    except (BadEvent, UnicodeDecodeError):
        raise BadEvent("the key is not " + ("a JSON object" if isinstance(path, str) else "UTF-8")) from None


def _follow(path: str | tuple[str, ...], value: Any) -> object:
    for step in path.split(".") if isinstance(path, str) else path:
        if isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value
