"""Reads events from JSON Lines files."""

import codecs
import gzip
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import msgspec

from opinery.errors import BadEvent, OpineryError
from opinery.events import MAX_MESSAGE_BYTES, Event, Kind, decode, fields_of
from opinery.row_ids import RowIds

STANDARD_INPUT = Path("-")
_GZIP_MAGIC = b"\x1f\x8b"
_LINES_BETWEEN_REPORTS = 500


@dataclass(frozen=True)
class Layout:
    """Where a file keeps each field, if not under the field's own name."""

    columns: Mapping[str, str] = field(default_factory=dict)
    constants: Mapping[str, str] = field(default_factory=dict)

    def check(self, *kinds: Kind) -> None:
        known = list(dict.fromkeys(name for kind in kinds for name in fields_of(kind)))
        for name in (*self.columns, *self.constants):
            if name not in known:
                raise OpineryError(f"there is no field {name!r}: choose from {', '.join(known)}")
        if "id" in self.constants:
            raise OpineryError("rows with one id would replace each other: leave out --set id")

    def apply(self, line: bytes) -> bytes:
        if not self.columns and not self.constants:
            return line
        try:
            row = msgspec.json.decode(line, type=dict[str, Any])
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return line  # decoding it as an event says what is wrong
        return msgspec.json.encode(
            {**row, **{name: row.get(at) for name, at in self.columns.items()}, **self.constants}
        )


def read_events(
    path: Path,
    kind: Kind,
    layout: Layout,
    reject: Callable[[int, BadEvent], None],
    on_bytes: Callable[[int], object],
) -> Iterator[Event]:
    """`reject` hears of each bad row, with its line number. `on_bytes` hears how much of the file is read."""
    ids = RowIds()
    for number, line in _lines(path, on_bytes):
        try:
            event = decode(kind, layout.apply(line))
        except BadEvent as error:
            reject(number, error)
            continue
        yield ids.fill(event)


def _lines(path: Path, on_bytes: Callable[[int], object]) -> Iterator[tuple[int, bytes]]:
    try:
        with ExitStack() as opened:
            raw: Any = sys.stdin.buffer if path == STANDARD_INPUT else opened.enter_context(path.open("rb"))
            file: Any = opened.enter_context(gzip.open(raw)) if raw.peek(2)[:2] == _GZIP_MAGIC else raw
            for number, line in enumerate(iter(lambda: _read_line(file), b""), 1):
                if number % _LINES_BETWEEN_REPORTS == 0 and raw.seekable():
                    on_bytes(raw.tell())
                if line := line.removeprefix(codecs.BOM_UTF8).strip():
                    yield number, line
    except (OSError, EOFError, zlib.error) as error:
        raise OpineryError(f"can't read {path}: {getattr(error, 'strerror', None) or error}") from None


def _read_line(file: IO[bytes]) -> bytes:
    """Of a line past the limit, only enough to have it refused."""
    line = rest = file.readline(MAX_MESSAGE_BYTES + 8)
    while rest and not rest.endswith(b"\n"):
        rest = file.readline(MAX_MESSAGE_BYTES)
    return line
