"""Tells a file's format from its content, and opens it."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from opinery.errors import OpineryError
from opinery_streams.files.columns import Columns
from opinery_streams.files.decoding import as_utf8
from opinery_streams.files.delimited import read_delimited
from opinery_streams.files.json_text import read_json_lines, read_json_values
from opinery_streams.files.layout import Layout
from opinery_streams.files.source import Chunks, as_file, open_chunks, peek, seekable
from opinery_streams.files.table import Objects, Table

_ZIP, _PARQUET, _OLD_EXCEL = b"PK\x03\x04", b"PAR1\x15", b"\xd0\xcf\x11\xe0"
_WHOLE_LINE = re.compile(rb"\S[ \t]*[\r\n]")
_JSON_VALUES = re.compile(rb'\s*(\[\s*([{\]]|\Z)|\{[ \t\r]*\n\s*"|\{[^\n]*[,\[][ \t\r]*\n\s*")')
_JSON_LINES = re.compile(rb'\s*\{|\s*([^\n]*\n){1,3}\{ ?"[^"]')  # the first lines may be broken


@contextmanager
def open_table(
    path: Path, columns: Columns, layout: Layout, note: Callable[[str], None], on_bytes: Callable[[int], object]
) -> Iterator[Table | Objects]:
    with open_chunks(path, on_bytes) as chunks:
        head, chunks = peek(chunks, _WHOLE_LINE.search)
        if head.startswith(_OLD_EXCEL):
            raise OpineryError("it is an old or locked Excel file: save it as xlsx with no password, or as CSV")
        if head.startswith(_ZIP):
            from opinery_streams.files.xlsx import read_xlsx

            with seekable(chunks) as file, read_xlsx(file, columns, layout.sheet, note) as table:
                yield table
        elif head.startswith(_PARQUET):
            from opinery_streams.files.parquet import read_parquet

            with seekable(chunks) as file:
                yield read_parquet(file, columns)
        else:
            # JSON is UTF-8 by its standard, so one broken line must not change how the others are read.
            is_json = head.lstrip().startswith((b'{"', b"[{"))
            encoding = layout.encoding or ("utf-8" if is_json else None)
            yield _read_text(as_utf8(chunks, encoding, note), columns, note)


def _read_text(chunks: Chunks, columns: Columns, note: Callable[[str], None]) -> Table | Objects:
    head, chunks = peek(chunks, _WHOLE_LINE.search)
    head = next(chunks).removeprefix(codecs.BOM_UTF8)
    file = as_file(chain([head], chunks))
    arrived = max(head.count(b"\n") or head.count(b"\r"), 1)  # lines that a pipe gives without a wait
    if _JSON_VALUES.match(head):
        return read_json_values(file)
    if _JSON_LINES.match(head.lstrip()):
        return read_json_lines(file, arrived)
    return read_delimited(file, arrived, columns, note)
