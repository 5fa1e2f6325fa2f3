"""Rows go to standard output, and messages and progress to standard error. Event text stays text in both."""

import csv
import io
import os
import re
import sys
from collections.abc import Container, Iterable, Sequence
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

import click
import msgspec

if TYPE_CHECKING:
    from tqdm import tqdm

Format: TypeAlias = Literal["table", "jsonl", "csv"]
FORMATS: tuple[Format, ...] = get_args(Format)

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")  # with those that reorder text
_CONTROL_IN_JSON = re.compile(rb"\x7f|\xc2[\x80-\x9f]|\xe2\x80[\xa8-\xae]|\xe2\x81[\xa6-\xa9]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_LINES_AT_ONCE = 1000


def buffer_standard_output() -> None:
    """Unbuffered, as under PYTHONUNBUFFERED, Python drops what a short write leaves. A buffer writes on, or raises."""
    # If there is no standard output, one that can't be written makes printing fail, and nothing else.
    try:
        descriptor = sys.stdout.fileno() if sys.stdout else os.open(os.devnull, os.O_RDONLY)
    except io.UnsupportedOperation:  # a program that runs the command has put memory in its place
        return
    encoding = sys.stdout.encoding if sys.stdout else None
    sys.stdout = open(descriptor, "w", encoding=encoding, errors="backslashreplace", closefd=False)  # noqa: SIM115


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def say(message: str) -> None:
    erase_bar = "\r\x1b[K" if sys.stderr.isatty() else ""  # a progress bar draws itself again
    click.echo(erase_bar + printable(message), err=True)


def progress(what: str, total: int | None, unit: str) -> "tqdm[Any]":
    """A bar that shows only once the work turns out to be long."""
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # its thread would be the first to find no memory, and warn
    pause = 0.5 if sys.stderr.isatty() else 10
    return tqdm(desc=what, total=total, unit=unit, unit_scale=True, delay=pause, mininterval=pause, leave=False)


def print_rows(row_type: type[msgspec.Struct], rows: Iterable[msgspec.Struct], format_: Format) -> None:
    if format_ == "jsonl":
        print_json_lines(rows)
        return
    cells = ([_cell(value) for value in msgspec.structs.astuple(row)] for row in rows)
    if format_ == "csv":
        print_csv([row_type.__struct_fields__])
        print_csv(cells)
    else:
        print_table(row_type.__struct_fields__, list(cells))


def print_json_lines(rows: Iterable[object]) -> None:
    encoder, remaining = msgspec.json.Encoder(), iter(rows)
    while lines := encoder.encode_lines(islice(remaining, _LINES_AT_ONCE)):
        click.echo(_CONTROL_IN_JSON.sub(lambda match: b"\\u%04x" % ord(match[0].decode()), lines), nl=False)


def print_csv(rows: Iterable[Sequence[object]]) -> None:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    csv.writer(sys.stdout, lineterminator="\n").writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row] for row in rows
    )
    sys.stdout.flush()


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, list | dict):
        value = msgspec.json.encode(value).decode()
    return printable(value) if isinstance(value, str) else value


def print_table(headers: Sequence[str], rows: list[list[object]], to_the_right: Container[str] = ()) -> None:
    from tabulate import tabulate

    if not rows:
        say("Nothing to show.")
        return
    text_columns = [number for number, column in enumerate(zip(*rows, strict=True)) if str in map(type, column)]
    sides = ["left" if number in text_columns else "decimal" for number in range(len(headers))]
    sides = ["right" if header in to_the_right else side for header, side in zip(headers, sides, strict=True)]
    click.echo(tabulate(rows, headers, floatfmt=".4f", disable_numparse=text_columns, colalign=sides))
