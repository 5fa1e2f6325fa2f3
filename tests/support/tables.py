"""Saves tables in each format, and reads them as the commands do."""

import csv
import io
import json
import re
import zipfile
from dataclasses import dataclass, field

import arro3.io
import xlsxwriter
from arro3.core import Array, DataType, Table

from opinery_streams.files import Layout, read_events


@dataclass
class Reading:
    events: list = field(default_factory=list)
    bad: dict = field(default_factory=dict)
    notes: list = field(default_factory=list)

    def each(self, name):
        return [getattr(event, name) for event in self.events]


def read(path, content, kind="comments", **layout):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    found = Reading()

    def reject(place, error):
        found.bad[place] = str(error)

    found.events = list(read_events(path, kind, Layout(**layout), reject, found.notes.append, lambda _: None))
    return found


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def as_objects(rows):
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


def as_json_lines(objects):
    return "".join(json.dumps(row) + "\n" for row in objects)


def as_xlsx(**sheets):
    """A cell may be a pair of a value and its number format."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"strings_to_formulas": False, "strings_to_urls": False}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    value, shown = cell if isinstance(cell, tuple) else (cell, "General")
                    sheet.write(number, column, value, book.add_format({"num_format": shown}))
    return file.getvalue()


def as_zip(members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def edited(workbook, *changes):
    """Each change is a pattern, and what replaces it in the workbook's XML."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    for pattern, new in changes:
        parts = {name: re.sub(pattern, new, xml) for name, xml in parts.items()}
    return as_zip(parts)


def as_parquet(path, **columns):
    """A column is an Arrow array, or a list of strings."""
    arrays = {name: Array(c, DataType.string()) if isinstance(c, list) else c for name, c in columns.items()}
    arro3.io.write_parquet(Table.from_pydict(arrays), path)
    return path.read_bytes()
