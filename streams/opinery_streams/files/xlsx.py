"""Excel workbooks."""

import re
import tempfile
import warnings
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice, zip_longest
from typing import IO, Any
from xml.etree.ElementTree import iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from opinery.errors import OpineryError
from opinery_streams.files.columns import Columns
from opinery_streams.files.header import MOST_ROWS_ABOVE, find_header, labels, note_rows_above
from opinery_streams.files.table import Rows, Table

_EXCEL_DIGITS = 15
_PADDED = re.compile("0{2,}")
_TAG = f"{{{SHEET_MAIN_NS}}}"


@contextmanager
def read_xlsx(file: IO[bytes], columns: Columns, wanted: str | None, note: Callable[[str], None]) -> Iterator[Table]:
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which we don't read
    with tempfile.TemporaryFile() as strings:
        with _or_refuse():
            reader = _Reader(file, strings)
            reader.read()
        sheets = {sheet.title: sheet for sheet in reader.wb.worksheets}
        if wanted is not None and wanted not in sheets:
            raise OpineryError(f"--sheet {wanted} names no sheet. The sheets are {', '.join(sheets)}")
        shown = [wanted] if wanted else [title for title, sheet in sheets.items() if sheet.sheet_state == "visible"]
        tops = {title: _top(sheets[title], columns) for title in shown}
        filled = [title for title, top in tops.items() if top]
        known = [title for title in filled if columns.schema.required[0] in columns.fields_in(labels(tops[title][-1]))]
        if len(known) > 1:
            advice = "add --sheet NAME" if columns.schema.takes_flags else "keep one"
            raise OpineryError(f"more than one sheet could be meant: {advice}. The sheets are {', '.join(known)}")
        if not filled:
            yield Table([], iter(()))
            return
        title = (known or filled)[0]
        if len(filled) > 1:
            note(f"took the sheet {title}; left {', '.join(other for other in filled if other != title)}")
        *above, header = tops[title]
        note_rows_above(above, note)
        yield Table(labels(header), _rows(sheets[title], len(above) + 1, labels(header)))


@contextmanager
def _or_refuse() -> Iterator[None]:
    try:
        yield
    except Exception:  # openpyxl has no error type of its own for a damaged file
        raise OpineryError("it is a zip file, but no whole xlsx workbook: unzip it, or save it again") from None


def _top(sheet: Any, columns: Columns) -> list[list[str]]:
    """The rows down to the header."""
    rows = [["" if cell is None else str(cell) for cell in row] for row in islice(_cells(sheet), MOST_ROWS_ABOVE)]
    index = find_header(rows, len(rows), columns)
    return [] if index is None else rows[: index + 1]


def _rows(sheet: Any, header_number: int, names: list[str]) -> Rows:
    for number, cells in islice(enumerate(_cells(sheet), 1), header_number, None):
        if any(cell is not None and str(cell).strip() for cell in cells) and cells[: len(names)] != names:
            yield f"row {number}", dict(zip_longest(names, cells[: len(names)]))


def _cells(sheet: Any) -> Iterator[list[object]]:
    sheet.reset_dimensions()  # some programs state too few rows
    with _or_refuse():
        for row in sheet.iter_rows():
            yield [_as_shown(cell) for cell in row]


def _as_shown(cell: Any) -> object:
    value = cell.value
    if type(value) is str:
        return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace") if "_x" in value else value
    if type(value) is int:
        digits = str(value)
        if len(digits.rstrip("0")) <= _EXCEL_DIGITS < len(digits):  # Excel has put zeros for the other digits
            return f"{value:E}"
        if _PADDED.fullmatch(cell.number_format):
            return digits.zfill(len(cell.number_format))
    return value


class _Reader(ExcelReader):
    """openpyxl streams the rows, but would hold all their text in memory."""

    def __init__(self, file: IO[bytes], strings: IO[bytes]) -> None:
        super().__init__(file, read_only=True, data_only=True, keep_links=False)
        self._strings = strings

    def read_strings(self) -> None:
        if part := self.package.find(SHARED_STRINGS):  # type: ignore[no-untyped-call]
            with self.archive.open(part.PartName[1:]) as xml:
                self.shared_strings = _StringsOnDisk(xml, self._strings)  # type: ignore[assignment]


class _StringsOnDisk:
    def __init__(self, xml: IO[bytes], file: IO[bytes]) -> None:
        self._file, self._starts = file, array("q", [0])
        elements = iterparse(xml, ("start", "end"))
        _, root = next(elements)
        for event, element in elements:
            if event == "end" and element.tag == f"{_TAG}si":
                runs = element.findall(f"{_TAG}t") + element.findall(f"{_TAG}r/{_TAG}t")
                self._starts.append(self._starts[-1] + file.write("".join(run.text or "" for run in runs).encode()))
                root.clear()

    def __getitem__(self, index: int) -> str:
        self._file.seek(self._starts[index])
        return self._file.read(self._starts[index + 1] - self._starts[index]).decode()
