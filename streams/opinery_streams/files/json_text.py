"""JSON Lines, a JSON array, and objects that span lines."""

import codecs
import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import IO

import msgspec

from opinery.base.errors import BadEvent, OpineryError
from opinery.base.events import MAX_MESSAGE_BYTES, decode_object
from opinery_streams.files.table import Objects, RawRow, Reading, Rows, in_words
from opinery_streams.files.wrappers import Wrappers

_SAMPLED_VALUES = 200
_LONGEST_VALUE = 128 << 20
_MONGO = re.compile(rb'\{\s*"\$(oid|date)"')
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_NOT_FINITE = re.compile(rb"NaN|Infinity")  # Python writes them, and we read them as null
_HALF_A_PAIR = re.compile("[\ud800-\udfff]")


def read_json_lines(file: IO[bytes], reading: Reading) -> Objects:
    raw, wrappers = _lines(file), Wrappers(reading.columns)
    first = list(islice(raw, reading.arrived))
    lines = ((number, line) for number, line in chain(first, raw) if line)
    values = [value for _, line in first if not isinstance(value := _parsed(line), BadEvent)]
    is_export = any(wrappers.rows_in(value) is not None for value in values) or _MONGO.search(first[0][1])
    rows = _unwrapped(((number, _parsed(line)) for number, line in lines), wrappers)
    return Objects([row for value in values for row in wrappers.rows(value)], rows, None if is_export else lines)


def read_json_values(file: IO[bytes], reading: Reading) -> Objects:
    values = _values(io.TextIOWrapper(file, "utf-8", "surrogateescape"))
    rows = ((location, _checked(row)) for location, row in _unwrapped(values, Wrappers(reading.columns)))
    first = list(islice(rows, _SAMPLED_VALUES))
    return Objects([row for _, row in first if not isinstance(row, BadEvent)], chain(first, rows))


def _unwrapped(values: Rows, wrappers: Wrappers) -> Rows:
    for location, value in values:
        rows: Sequence[RawRow | BadEvent] = [value] if isinstance(value, BadEvent) else wrappers.rows(value)
        for number, row in enumerate(rows, 1):
            yield location if len(rows) == 1 else f"{in_words(location)}, row {number}", row


def _lines(file: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """Of a line past the limit, only enough to have it refused."""
    readline, limit, number = file.readline, MAX_MESSAGE_BYTES + 8, 0
    while line := readline(limit):
        rest = line
        while len(rest) == limit and not rest.endswith(b"\n"):
            rest = readline(limit)
        number += 1
        yield number, line.removeprefix(codecs.BOM_UTF8).strip()


def _parsed(line: bytes) -> RawRow | BadEvent:
    try:
        return decode_object(line)
    except BadEvent as error:
        if len(line) <= MAX_MESSAGE_BYTES and _NOT_FINITE.search(line):
            with suppress(ValueError, RecursionError, BadEvent):
                return decode_object(msgspec.json.encode(json.loads(line)))
        return error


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
                if (size := len(window) - at) < _LONGEST_VALUE and (
                    more := text.read(min(3 * size, _LONGEST_VALUE - size))
                ):
                    window, at = window[at:] + more, 0  # a wrapper is one long value
                    continue
                line += window.count("\n", at, getattr(error, "pos", at))
                cause = getattr(error, "msg", "a value is too large").removesuffix(" at")
                raise OpineryError(f"line {line}: item {count + 1} is broken or over 128 MiB ({cause})") from None
            count += 1
            yield (
                f"line {line}, item {count}",
                value if type(value) is dict else BadEvent("the item is not a JSON object"),
            )
            line, at = line + window.count("\n", at, end), end
    if in_array:
        raise OpineryError(f"line {line}: the JSON array is not closed, so the file may be cut short")


def _checked(row: RawRow | BadEvent) -> RawRow | BadEvent:
    """`json` lets invalid text through."""
    if isinstance(row, BadEvent) or not any(type(cell) is str and _HALF_A_PAIR.search(cell) for cell in row.values()):
        return row
    return _parsed(json.dumps(row).encode())
