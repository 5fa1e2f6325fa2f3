"""Turns a table's rows into the fields of events."""

import pickle
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, TypeAlias

from opinery.errors import BadEvent, OpineryError
from opinery_streams.files import cells
from opinery_streams.files.columns import Columns, describe
from opinery_streams.files.dates import Dates
from opinery_streams.files.table import Objects, Place, Record, Rows, Table, in_words

Fields: TypeAlias = dict[str, Any]
FieldRows: TypeAlias = Iterator[tuple[Place, Fields | BadEvent]]

_ORDERS = ("deleted", "hide_photo", "show_photo")
_MOST_KEYS = 1000
_TOTALS = frozenset(["total", "totals", "grand total", "sum"])
_READERS: dict[str, Callable[[object], object]] = {
    "text": cells.text,
    "title": cells.text,
    "product": cells.product,
    "author": cells.person,
    "owner": cells.person,
    "region": cells.region,
    "time": cells.value,
    "rating": cells.value,
    "deleted": cells.flag,
}


def field_rows(table: Table | Objects, columns: Columns, note: Callable[[str], None]) -> FieldRows:
    if isinstance(table, Objects):
        yield from _of_objects(table.sample, table.rows, columns, note)
    elif not table.names:
        note("it is empty")
    else:
        chosen = columns.choose(table.names, {})
        given = columns.given(chosen)
        note(describe(chosen, table.names))
        for place, row in table.rows:
            yield place, row if isinstance(row, BadEvent) else _fields(row, chosen, given)


def _is_order(row: Record) -> bool:
    """A deletion, or an order to hide or show, which needs no text."""
    return any(row.get(key) for key in _ORDERS)


def keys_of(sample: list[Record]) -> dict[str, None]:
    return dict.fromkeys(key for row in sample for key in row)


def _choose_keys(keys: Collection[str], columns: Columns, settled: Mapping[str, str]) -> dict[str, str]:
    """In JSON, a key with a field's own name is that field, as it is in a message."""
    own = {field: field for field in columns.schema.names if field in keys and field != "title"}
    return columns.choose(keys, own | dict(settled))


def _of_objects(sample: list[Record], rows: Rows, columns: Columns, note: Callable[[str], None]) -> FieldRows:
    keys = keys_of(sample)
    chosen: dict[str, str] = {}
    given: dict[str, str] = {}
    for place, row in rows:
        if isinstance(row, BadEvent):
            yield place, row
        elif not chosen and _is_order(row) and all(map(_is_order, sample)):  # a pipe that has shown no event yet
            yield place, _fields(row, columns.likeliest(row), {})
        else:
            if not chosen or (len(keys) < _MOST_KEYS and not row.keys() <= keys.keys()):
                keys |= dict.fromkeys(row)
                before, chosen = chosen, _choose_keys(keys, columns, chosen)
                given = columns.given(chosen)
                if chosen != before:
                    note((f"from {in_words(place)}, " if before else "") + describe(chosen, keys))
            yield place, _fields(row, chosen, given)


def _fields(row: Record, chosen: Mapping[str, str], constants: Mapping[str, str]) -> Fields | BadEvent:
    fields: Fields = dict(constants)
    for field, name in chosen.items():
        if name in row:
            try:
                fields[field] = _READERS.get(field, cells.name)(row[name])
            except BadEvent as error:
                return BadEvent(f'"{name}" {error}')
    if title := fields.pop("title", "").strip():
        fields["text"] = f"{title}\n{fields['text']}" if fields.get("text") else title
    if fields.get("text") == "" and str(next(iter(row.values()))).strip(" :").lower() in _TOTALS:
        return BadEvent("it is a row of totals: delete it")
    return fields


def with_order_settled(rows: FieldRows, dates: Dates, note: Callable[[str], None]) -> FieldRows:
    """From a date like 01/02/2024 on, rows wait on disk until another shows whether the day comes first."""
    for place, row in rows:
        if _is_in_doubt(row, dates):
            yield from _held_back(place, row, rows, dates, note)
        else:
            yield place, row


def _held_back(place: Place, row: Any, rows: FieldRows, dates: Dates, note: Callable[[str], None]) -> FieldRows:
    doubt = f"{in_words(place)}: {row['time']} could be day-first or month-first"
    note(f"{doubt}, so rows wait for a date that shows which; --dates says it at once")
    with tempfile.TemporaryFile() as held:
        count = 1
        pickle.dump((place, row), held)
        for later in rows:
            count += 1
            pickle.dump(later, held)
            if not _is_in_doubt(later[1], dates) and dates.order:
                break
        else:
            raise OpineryError(f"{doubt}: add --dates day-first or --dates month-first")
        note(f"{in_words(later[0])} shows that dates are {dates.order}")
        held.seek(0)
        for _ in range(count):
            yield pickle.load(held)


def _is_in_doubt(row: Fields | BadEvent, dates: Dates) -> bool:
    return not isinstance(row, BadEvent) and dates.is_in_doubt(row.get("time") or "")
