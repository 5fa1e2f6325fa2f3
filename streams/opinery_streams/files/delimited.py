"""CSV and TSV."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice, tee
from typing import IO, Any

from opinery.base.errors import BadEvent, OpineryError
from opinery.base.events import MAX_MESSAGE_BYTES
from opinery_streams.files.header import filled_width, find_header, labels, note_rows_above
from opinery_streams.files.table import Reading, Rows, Table

_SEPARATORS = "\t;|,"  # a comma last, as it is the likeliest to stand inside a name
_NO_SEPARATOR = "\x1f"  # for a file of one column, whose commas are text
_SNIFFED_CHARACTERS = 2000
_MOST_REREAD_LINES, _REREADS_A_LINE = 1 << 20, 10  # keeps time linear when every line opens a quote
_MOST_HEADER_BREAKS = 30
_OPEN_CELL = re.compile(rf'(^|[{_SEPARATORS}] ?)"([^"]|"")*$')
_UNDECODED = re.compile("[\udc80-\udcff]")


def read_delimited(file: IO[bytes], reading: Reading) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_MESSAGE_BYTES))
    lines, top = tee(_lines(io.TextIOWrapper(file, "utf-8", "surrogateescape", newline="")))
    searched, top = tee(_with_cells_whole(top))
    index = find_header(map(_cells_alone, searched), reading.arrived, reading.columns)
    if index is None:
        return Table([], iter(()))
    *above, first = islice(top, index + 1)
    note_rows_above(map(_cells_alone, above), reading.note)
    records = _Records(islice(lines, index, None), index + 1, _dialect(first)).read()
    _, header = next(records)
    header = _cells_alone(first) if isinstance(header, BadEvent) else header
    return Table(labels(header), _rows(records, header))


def _lines(text: IO[str]) -> Iterator[str]:
    """Of a line past the limit, only enough to have it refused."""
    while line := text.readline(MAX_MESSAGE_BYTES + 1):
        rest = line
        while len(rest) > MAX_MESSAGE_BYTES and rest[-1] not in "\r\n":
            rest = text.readline(MAX_MESSAGE_BYTES + 1)
        yield line


def _with_cells_whole(lines: Iterator[str]) -> Iterator[str]:
    """A line takes in those that its quoted cells run on to, and leaves empty ones in their place."""
    for line in lines:
        taken = 0
        while taken < _MOST_HEADER_BREAKS and line.count('"') % 2 and _OPEN_CELL.search(line[:_SNIFFED_CHARACTERS]):
            line, taken = line.rstrip("\r\n") + " " + next(lines, ""), taken + 1
        yield from [line] + [""] * taken


def _dialect(header: str) -> dict[str, Any]:
    """From the header alone: the cells below it are prose, full of commas and quotes."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    try:
        found = sniffer.sniff(header[:_SNIFFED_CHARACTERS].rstrip("\r\n"), _SEPARATORS)
    except csv.Error:
        return {"delimiter": _NO_SEPARATOR}
    return {"delimiter": found.delimiter, "skipinitialspace": found.skipinitialspace}


def _cells_alone(line: str) -> list[str]:
    return next(csv.reader([line], **_dialect(line)), [])


class _Records:
    """After a broken quote it goes on at the next line, so that the quote can't swallow the rows below."""

    def __init__(self, lines: Iterator[str], number: int, dialect: dict[str, Any]) -> None:
        self._lines, self._number, self._dialect = lines, number, dialect
        self._taken: list[str] = []
        self._again: deque[str] = deque()
        self._size = 0
        self._rereads_left = _MOST_REREAD_LINES

    def read(self) -> Iterator[tuple[int, list[str] | BadEvent]]:
        while True:
            try:
                for cells in csv.reader(self._feed(), strict=True, **self._dialect):
                    yield self._advance(len(self._taken)), cells
                return
            except csv.Error:
                yield self._broken()

    def _feed(self) -> Iterator[str]:
        while line := self._again.popleft() if self._again else next(self._lines, ""):
            self._taken.append(line)
            self._size += len(line)
            if self._size > MAX_MESSAGE_BYTES:
                raise csv.Error
            yield line

    def _advance(self, lines: int) -> int:
        self._number += lines
        self._rereads_left += _REREADS_A_LINE * lines
        self._taken, self._size = [], 0
        return self._number - lines

    def _broken(self) -> tuple[int, list[str] | BadEvent]:
        first, *others = self._taken
        if len(first) > MAX_MESSAGE_BYTES:
            return self._advance(1), BadEvent(f"the row is longer than the limit of {MAX_MESSAGE_BYTES:,} characters")
        self._rereads_left -= len(others)
        if self._rereads_left < 0:
            raise OpineryError(f"too many quotes are not closed, as on line {self._number}: save it as CSV again")
        self._again.extendleft(reversed(others))
        if self._dialect["delimiter"] == "\t":  # much TSV has no quoting, and its quotes are text
            return self._advance(1), first.rstrip("\r\n").split("\t")
        return self._advance(1), BadEvent('a quote is not closed, or one inside a cell is not doubled ("")')


def _rows(records: Iterator[tuple[int, list[str] | BadEvent]], header: list[str]) -> Rows:
    names = labels(header)
    widths = {len(header), len(names)}
    is_first = True
    for number, cells in records:
        if isinstance(cells, BadEvent):
            yield number, cells
            continue
        content = "".join(cells)
        if not content.strip() or cells == header:  # files that were joined repeat their header
            continue
        if is_first and len(cells) > len(names) >= filled_width(cells):  # rows that end with a separator
            widths.add(len(cells))
        is_first = False
        if len(cells) not in widths or (len(cells) > len(names) and filled_width(cells) > len(header)):
            yield number, BadEvent(f"the header has {len(names)} cells, but this row has {len(cells)}")
        elif not content.isascii() and _UNDECODED.search(content):
            yield number, BadEvent("the row is in another encoding than those above it: name one with --encoding")
        else:
            yield number, dict(zip(names, cells, strict=False))
