"""Parquet."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import SEEK_END
from typing import IO
from uuid import UUID

import arro3.io
from arro3.core import Array, DataType, RecordBatchReader

from opinery.base.errors import BadEvent, OpineryError
from opinery_streams.files.table import Reading, Rows, Table

_END = b"PAR1"
_UUID_BYTES = 16
_NO_TEXT = re.compile("[\0-\x08\x0e-\x1f\ufffd]")


def read_parquet(file: IO[bytes], reading: Reading) -> Table:
    file.seek(-len(_END), SEEK_END)
    if file.read() != _END:
        raise OpineryError("the Parquet file is cut short: copy or save it again")
    with _or_refuse():
        batches = arro3.io.read_parquet(file)
    return Table(batches.schema.names, _rows(batches, batches.schema.names))


@contextmanager
def _or_refuse() -> Iterator[None]:
    try:
        yield
    except (GeneratorExit, KeyboardInterrupt):
        raise
    except BaseException as error:  # arro3 raises bare exceptions, and Rust's panics
        cause = " ".join(str(error).split())
        raise OpineryError(f"the Parquet file is damaged or of an unusual kind: save it again ({cause})") from None


def _rows(batches: RecordBatchReader, names: list[str]) -> Rows:
    number = 0
    with _or_refuse():
        for batch in batches:
            for cells in zip(*map(_values, batch.columns), strict=True):
                number += 1
                yield f"row {number}", dict(zip(names, cells, strict=True))


def _values(column: Array) -> list[object]:
    try:
        with _or_refuse():
            if DataType.is_decimal(column.type):
                digits = column.cast(DataType.string()).to_pylist()
                return [cell.rstrip("0").rstrip(".") if cell and "." in cell else cell for cell in digits]
            if DataType.is_timestamp(column.type):  # to drop nanoseconds and the zone's name; the moment stays
                column = column.cast(DataType.timestamp("us"))
            elif DataType.is_dictionary(column.type):
                column = column.cast(column.type.value_type or DataType.string())
            is_fixed = DataType.is_fixed_size_binary(column.type)
            return [_uuid_or_bytes(cell, is_fixed) if type(cell) is bytes else cell for cell in column.to_pylist()]
    except OpineryError:  # it matters only if the column is used
        return [BadEvent("is a Parquet column of an unusual kind: save it as text")] * len(column)


def _uuid_or_bytes(cell: bytes, is_fixed: bool) -> UUID | bytes:
    is_uuid = len(cell) == _UUID_BYTES and (is_fixed or _NO_TEXT.search(cell.decode(errors="replace")))
    return UUID(bytes=cell) if is_uuid else cell
