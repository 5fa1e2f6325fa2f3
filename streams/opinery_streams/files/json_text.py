"""JSON Lines, a JSON array, and objects that span lines."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import IO

import msgspec

from opinery.errors import BadEvent, OpineryError
from opinery.events import MAX_MESSAGE_BYTES, decode_object
from opinery_streams.files.table import Objects, Record, Rows

_SAMPLED_VALUES = 200
_DEEPEST_KEY = 3
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_NOT_FINITE = re.compile(rb"NaN|Infinity")  # Python writes them, and we read them as null
_HALF_A_PAIR = re.compile(r"\\u[dD][89a-fA-F]|[\udc80-\udcff]")


def read_json_lines(file: IO[bytes], arrived: int) -> Objects:
    raw = _lines(file)
    first = list(islice(raw, arrived))
    lines = ((number, line) for number, line in chain(first, raw) if line)
    sample = [row for _, line in first if not isinstance(row := _parsed(line), BadEvent)]
    return Objects(sample, ((number, _parsed(line)) for number, line in lines), lines)


def read_json_values(file: IO[bytes]) -> Objects:
    rows = _values(io.TextIOWrapper(file, "utf-8", "surrogateescape"))
    first = list(islice(rows, _SAMPLED_VALUES))
    return Objects([row for _, row in first if not isinstance(row, BadEvent)], chain(first, rows))


def _lines(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Of a line past the limit, only enough to have it refused."""
    readline, limit, number = file.readline, MAX_MESSAGE_BYTES + 8, 0
    while line := readline(limit):
        rest = line
        while len(rest) == limit and not rest.endswith(b"\n"):
            rest = readline(limit)
        number += 1
        yield number, line.removeprefix(codecs.BOM_UTF8).strip()


def _parsed(line: bytes) -> Record | BadEvent:
    try:
        return _flat(decode_object(line))
    except BadEvent as error:
        if len(line) <= MAX_MESSAGE_BYTES and _NOT_FINITE.search(line):
            with suppress(ValueError, RecursionError, BadEvent):
                return _flat(decode_object(msgspec.json.encode(json.loads(line))))
        return error


def _flat(row: Record, depth: int = 1) -> Record:
    """{"user": {"id": 7}} has the column user.id."""
    if depth == _DEEPEST_KEY or dict not in map(type, row.values()):
        return row
    flat: dict[str, object] = {}
    for key, value in row.items():
        if isinstance(value, dict):
            flat |= {f"{key}.{inner}": cell for inner, cell in _flat(value, depth + 1).items()}
        else:
            flat[key] = value
    return flat


def _values(text: IO[str]) -> Rows:
    """One value at a time, from a window that holds little more than the longest."""
    decoder = json.JSONDecoder()
    window, at, line, count, in_array = "", 0, 1, 0, False
    while True:
        if len(window) - at <= MAX_MESSAGE_BYTES and (more := text.read(2 * MAX_MESSAGE_BYTES)):
            window, at = window[at:] + more, 0
        start = _BETWEEN_VALUES.match(window, at).end()  # type: ignore[union-attr]
        if start > at:
            line, at = line + window.count("\n", at, start), start
        elif at == len(window):
            break
        elif window[at] == ("]" if in_array else "["):
            in_array, at = not in_array, at + 1
        else:
            try:
                value, end = decoder.raw_decode(window, at)
            except (ValueError, RecursionError) as error:
                line += window.count("\n", at, getattr(error, "pos", at))
                cause = getattr(error, "msg", "a value is too large").removesuffix(" at")
                raise OpineryError(f"line {line}: item {count + 1} is broken or over 1 MiB ({cause})") from None
            count += 1
            yield f"line {line}, item {count}", _checked(value, window[at:end])
            line, at = line + window.count("\n", at, end), end
    if in_array:
        raise OpineryError(f"line {line}: the JSON array is not closed, so the file may be cut short")


def _checked(value: object, written: str) -> Record | BadEvent:
    if not isinstance(value, dict):
        return BadEvent("the item is not a JSON object")
    if _HALF_A_PAIR.search(written):  # `json` lets invalid text through
        return _parsed(written.encode("utf-8", "surrogateescape"))
    return _flat(value)
