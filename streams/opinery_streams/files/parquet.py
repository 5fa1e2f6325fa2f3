"""Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import SEEK_END
from typing import IO

import arro3.io
from arro3.core import Array, DataType, RecordBatchReader

from opinery.errors import OpineryError
from opinery_streams.files.columns import Columns
from opinery_streams.files.table import Rows, Table

_END = b"PAR1"


def read_parquet(file: IO[bytes], columns: Columns) -> Table:
    file.seek(-len(_END), SEEK_END)
    if file.read() != _END:
        raise OpineryError("the Parquet file is cut short: copy or save it again")
    with _or_refuse():
        batches = arro3.io.read_parquet(file)
    names = batches.schema.names
    return Table(names, _rows(batches, set(columns.choose(names, {}).values())))


@contextmanager
def _or_refuse() -> Iterator[None]:
    try:
        yield
    except (GeneratorExit, KeyboardInterrupt):
        raise
    except BaseException as error:  # arro3 raises bare exceptions, and Rust's panics
        cause = " ".join(str(error).split())
        raise OpineryError(f"the Parquet file is damaged or of an unusual kind: save it again ({cause})") from None


def _rows(batches: RecordBatchReader, wanted: set[str]) -> Rows:
    number = 0
    with _or_refuse():
        for batch in batches:
            for cells in zip(*(_values(batch.column(name)) for name in wanted), strict=True):
                number += 1
                yield f"row {number}", dict(zip(wanted, cells, strict=True))


def _values(column: Array) -> list[object]:
    if DataType.is_timestamp(column.type):  # to drop nanoseconds and the zone's name; the moment stays
        column = column.cast(DataType.timestamp("us"))
    elif DataType.is_dictionary(column.type) or DataType.is_decimal(column.type):
        column = column.cast(DataType.string())
    return list(column.to_pylist())
