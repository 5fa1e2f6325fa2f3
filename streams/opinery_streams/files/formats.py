"""Tells a file's format from its content, and opens it."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name

from opinery.base.errors import OpineryError
from opinery_streams.files.columns import Columns
from opinery_streams.files.decoding import as_utf8
from opinery_streams.files.layout import Layout
from opinery_streams.files.packing import unpacked
from opinery_streams.files.source import as_file, open_chunks, peek, seekable
from opinery_streams.files.table import Objects, Reading, Table

# How a file starts, whether that is after decoding, and its reader, which takes the file and a `Reading`.
# The first that fits is taken. A reader is imported only then, as some are slow to load.
_FORMATS = [
    (rb"PK\x03\x04", False, "xlsx:read_xlsx"),
    (rb"PAR1\x15", False, "parquet:read_parquet"),
    (rb"\xd0\xcf\x11\xe0|(?s:.{257})ustar[\0 ]", False, None),  # xls and tar
    (rb"(?s:.{0,10})[\0-\x08]", True, None),
    (rb'\s*(\[\s*([{\]]|\Z)|\{[ \t\r]*\n\s*"|\{[^\n]*[,\[{][ \t\r]*\n\s*")', True, "json_text:read_json_values"),
    (rb"\s*\{(?=[^\n]*?:\s*[\[{])([^\n]{60000}|[^\n]*\[\s*\n\s*\{)", True, "json_text:read_json_values"),  # a wrapper
    (rb'\s*\{|\s*+([^\n]*\n){1,3}\{ ?"[^"]', True, "json_text:read_json_lines"),  # the first lines may be broken
    (rb"", True, "delimited:read_delimited"),
]
_WHOLE_LINE = re.compile(rb"\S[ \t]*[\r\n]")


@contextmanager
def open_table(
    path: Path, columns: Columns, layout: Layout, note: Callable[[str], None], on_bytes: Callable[[int], object]
) -> Iterator[Table | Objects]:
    with open_chunks(path, on_bytes) as chunks, ExitStack() as stack:
        head, chunks = peek(unpacked(chunks, stack), _WHOLE_LINE.search)
        if fitting := _readers(head, is_text=False):
            file = stack.enter_context(seekable(chunks))
        else:
            # JSON is UTF-8 by its standard, so one broken line must not change how the others are read.
            encoding = layout.encoding or ("utf-8" if head.lstrip().startswith((b'{"', b"[{")) else None)
            _, chunks = peek(as_utf8(chunks, encoding, note), _WHOLE_LINE.search)
            head = next(chunks).removeprefix(codecs.BOM_UTF8)
            file, fitting = as_file(chain([head], chunks)), _readers(head, is_text=True)
        if fitting[0] is None:
            raise OpineryError("it is not CSV, JSON, xlsx or Parquet: save it as xlsx with no password, or as CSV")
        arrived = max(head.count(b"\n") or head.count(b"\r"), 1)
        yield resolve_name(f"{__package__}.{fitting[0]}")(file, Reading(columns, layout.sheet, note, arrived))


def _readers(head: bytes, is_text: bool) -> list[str | None]:
    return [reader for start, of_text, reader in _FORMATS if of_text == is_text and re.match(start, head)]
