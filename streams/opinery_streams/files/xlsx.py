"""Excel workbooks."""

import re
import tempfile
import warnings
import weakref
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, Any
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import MAX_ROW, REL_NS, SHARED_STRINGS, SHEET_MAIN_NS

from opinery.base.errors import BadEvent, OpineryError
from opinery_streams.files.columns import Columns
from opinery_streams.files.header import MOST_ROWS_ABOVE, find_header, labels, note_rows_above
from opinery_streams.files.source import as_file, chunks_of
from opinery_streams.files.table import Reading, Rows, Table

_EXCEL_DIGITS = 15
_PADDED = re.compile("0{2,}")
_TAG = f"{{{SHEET_MAIN_NS}}}"
_STRICT = {"spreadsheetml/main": SHEET_MAIN_NS, "officeDocument/relationships": REL_NS}


def read_xlsx(file: IO[bytes], reading: Reading) -> Table:
    columns, wanted, note = reading.columns, reading.sheet, reading.note
    warnings.filterwarnings("ignore", module="openpyxl")  # about styles and extensions, which we don't read
    with _or_refuse():
        reader = _Reader(file, read_only=True, data_only=True, keep_links=False)
        reader.archive = _Archive(file)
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
        return Table([], iter(()))
    title = (known or filled)[0]
    if len(filled) > 1:
        note(f"took the sheet {title}; left {', '.join(other for other in filled if other != title)}")
    *above, header = tops[title]
    note_rows_above(above, note)
    return Table(labels(header), _rows(sheets[title], len(above) + 1, labels(header)))


@contextmanager
def _or_refuse() -> Iterator[None]:
    try:
        yield
    except OpineryError:
        raise
    except Exception:  # openpyxl has no error type of its own for a damaged file
        raise OpineryError("it is no whole xlsx workbook: save it again as xlsx") from None


def _top(sheet: Any, columns: Columns) -> list[list[str]]:
    """The rows down to the header."""
    top = [cells for _, cells in islice(_filled_rows(sheet), MOST_ROWS_ABOVE)]
    rows = [[str(cells.get(column, "")) for column in range(1, max(cells) + 1)] for cells in top]
    index = find_header(rows, len(rows), columns)
    return [] if index is None else rows[: index + 1]


def _rows(sheet: Any, skipped: int, names: list[str]) -> Rows:
    for number, cells in islice(_filled_rows(sheet), skipped, None):
        row = {name: cells.get(column) for column, name in enumerate(names, 1)}
        if list(row.values()) != names:
            yield f"row {number}", row


def _filled_rows(sheet: Any) -> Iterator[tuple[int, dict[int, object]]]:
    """Straight from the parser, as `iter_rows` would make up every row and cell in a gap."""
    book = sheet.parent
    with _or_refuse(), sheet._get_source() as xml:
        parser = _Parser(xml, sheet._shared_strings, True, book.epoch, book._date_formats)
        for count, (number, cells) in enumerate(parser.parse(), 1):
            if max(count, number) > MAX_ROW:
                raise OpineryError(f"the sheet {sheet.title} has a row past Excel's last, {MAX_ROW:,}: save it as CSV")
            shown = {cell["column"]: _as_shown(sheet, cell) for cell in cells if cell["value"] is not None}
            if any(str(value).strip() for value in shown.values()):
                yield number, shown


def _as_shown(sheet: Any, cell: Any) -> object:
    value = cell["value"]
    if cell["data_type"] == "e" and value != "#N/A":
        return BadEvent(f"holds the spreadsheet error {value}: mend its formula")
    if type(value) is str:
        return unescape(value).encode("utf-16", "surrogatepass").decode("utf-16", "replace") if "_x" in value else value
    if type(value) is int:
        digits = str(value)
        if len(digits.rstrip("0")) <= _EXCEL_DIGITS < len(digits):  # Excel has put zeros for the other digits
            return f"{value:E}"
        if _PADDED.fullmatch(shown := ReadOnlyCell(sheet, **cell).number_format or ""):
            return digits.zfill(len(shown))
    return value


class _Parser(WorkSheetParser):
    def parse_row(self, row: Any) -> Any:
        self.row_dimensions.clear()  # it would keep every row's style
        if not any(map(len, row)):
            del row[:]
        return super().parse_row(row)

    def parse_cell(self, element: Any) -> Any:
        cell = super().parse_cell(element)
        if cell["value"] is None and element.find(f"{_TAG}f") is not None and element.get("t") != "str":
            cell["value"] = BadEvent("is a formula with no saved value: open the file in a spreadsheet, and save it")
        return cell


class _Archive(ZipFile):
    """Strict Open XML differs in its namespaces, which each part declares at its start."""

    def open(self, *arguments: Any, **options: Any) -> IO[bytes]:
        part = super().open(*arguments, **options)
        start = part.read(1 << 16)
        for strict, usual in _STRICT.items():
            start = start.replace(f'="http://purl.oclc.org/ooxml/{strict}'.encode(), f'="{usual}'.encode())
        return as_file(chain([start], chunks_of(part)))


class _Reader(ExcelReader):
    """openpyxl streams the rows, but would hold all their text in memory."""

    def read_strings(self) -> None:
        if part := self.package.find(SHARED_STRINGS):  # type: ignore[no-untyped-call]
            with self.archive.open(part.PartName[1:]) as xml:
                self.shared_strings = _StringsOnDisk(xml)  # type: ignore[assignment]


class _StringsOnDisk:
    def __init__(self, xml: IO[bytes]) -> None:
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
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
