"""Takes pandas and Polars frames and their values, and gives columns back, without importing either library."""

import math
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any, TypeAlias
from uuid import UUID

import msgspec
import numpy as np

from opinery.base.errors import BadEvent
from opinery.base.events import Event, Kind, checked_text, from_fields

Rows: TypeAlias = Iterable[Any]  # a frame, or its records: mappings, named tuples or numpy records
_PANDAS_MISSING = {"NAType", "NaTType"}


def is_frame(rows: object) -> bool:
    return hasattr(type(rows), "iter_rows") or hasattr(type(rows), "itertuples")


def records(rows: Any) -> Iterable[Any]:
    """A frame's rows, as a list. Anything else is returned as it is."""
    if not is_frame(rows):
        return rows  # type: ignore[no-any-return]
    if hasattr(type(rows), "iter_rows"):
        return list(rows.iter_rows(named=True))
    if named_index := [name for name in rows.index.names if name and name not in rows.columns]:
        rows = rows.reset_index(named_index)
    return list(rows.to_dict("records"))


def event_of(kind: Kind, record: Any, default_id: str = "") -> Event:
    if isinstance(record, np.void) and record.dtype.names:
        record = {name: record[name] for name in record.dtype.names}
    elif hasattr(record, "_asdict"):
        record = record._asdict()
    if isinstance(record, Mapping):
        record = {name: plain(value) for name, value in record.items() if isinstance(name, str)}
        if record.get("text", "") is None:
            record["text"] = ""
    return from_fields(kind, record, default_id)


def texts_in(texts: Any) -> Iterator[str]:
    """Of a frame, those in its column `text`."""
    if isinstance(texts, str):
        raise TypeError("give an iterable of texts, or call the function for one text")
    if is_frame(texts):
        if "text" not in texts.columns:
            raise BadEvent('the frame has no column "text": give the column that holds the texts')
        texts = texts["text"]
    return map(text_of, texts)


def text_of(value: object) -> str:
    return "" if (text := plain(value)) is None else checked_text(text)


def plain(value: Any) -> object:
    """As one of the types that events have. A missing value is None."""
    if value is None or type(value) is str:
        return value
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]")  # nanoseconds would become a number
    if isinstance(value, np.generic):
        value = value.item()
    if type(value).__name__ in _PANDAS_MISSING or (isinstance(value, float | Decimal) and math.isnan(value)):
        return None
    if isinstance(value, datetime):
        return datetime.combine(value.date(), value.timetz())  # not pandas's subclass
    if isinstance(value, date):
        return datetime(value.year, value.month, value.day)
    if isinstance(value, Decimal) and value.is_finite() and value == value.to_integral_value():
        return int(value)
    return str(value) if isinstance(value, UUID) else value


def to_columns(results: Any) -> dict[str, list[Any]]:
    """Results as columns, for `pandas.DataFrame` or `polars.DataFrame`.

    Lists of results, as `read_reviews` gives, get a column `row`: the place of their text, from 0.
    Fields that hold lists, such as `evidence`, are left out.
    """
    columns: dict[str, list[Any]] = {}
    for place, result in enumerate(getattr(results, "rows", results)):
        is_group = isinstance(result, list)
        for each in result if is_group else [result]:
            for name, value in (({"row": place} if is_group else {}) | msgspec.structs.asdict(each)).items():
                if not isinstance(value, list):
                    columns.setdefault(name, []).append(value)
    return columns
