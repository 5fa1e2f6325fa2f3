"""Turns a table's rows into the fields of events."""

import pickle
import tempfile
from collections.abc import Callable, Iterator, Mapping
from itertools import chain, islice
from typing import Any, TypeAlias

from opinery.base.errors import BadEvent, OpineryError
from opinery_streams.files.columns import Columns, describe, own_keys
from opinery_streams.files.dates import Dates
from opinery_streams.files.table import Location, Objects, RawRow, Rows, Table, in_words

Fields: TypeAlias = dict[str, Any]
FieldRows: TypeAlias = Iterator[tuple[Location, Fields | BadEvent]]

_ORDERS = ("deleted", "hide_photo", "show_photo")
_MOST_KEYS = 1000
_TOTALS = frozenset(["total", "totals", "grand total", "sum"])
_SAMPLED_ROWS = 1000


def field_rows(table: Table | Objects, columns: Columns, note: Callable[[str], None], is_pipe: bool) -> FieldRows:
    if isinstance(table, Objects):
        yield from _of_objects(table.sample[:_SAMPLED_ROWS], table.rows, columns, note, keys_of(table.sample))
    elif not table.names:
        note("it is empty")
    else:
        first = []
        for location, row in islice(table.rows, _SAMPLED_ROWS):
            first.append((location, row))
            if is_pipe and isinstance(location, int) and location + _line_breaks(row) >= columns.arrived_lines:
                break
        sample = [row for _, row in first if not isinstance(row, BadEvent)]
        chosen = columns.choose(table.names, {}, sample)
        fields = _reader(columns, chosen, columns.given(chosen))
        for words in describe(chosen, table.names), *columns.suggestions(table.names, chosen, sample):
            note(words)
        for location, row in chain(first, table.rows):
            yield location, row if isinstance(row, BadEvent) else fields(row)


def _line_breaks(row: RawRow | BadEvent) -> int:
    return 0 if isinstance(row, BadEvent) else sum(str(cell).count("\n") for cell in row.values())


def _is_order(row: RawRow) -> bool:
    """A deletion, or an order to hide or show, which needs no text."""
    return any(row.get(key) for key in _ORDERS)


def keys_of(sample: list[RawRow]) -> dict[str, None]:
    return dict.fromkeys(key for row in sample for key in row)


def _of_objects(
    sample: list[RawRow], rows: Rows, columns: Columns, note: Callable[[str], None], keys: dict[str, None]
) -> FieldRows:
    chosen: dict[str, str] = {}
    for location, row in rows:
        if isinstance(row, BadEvent):
            yield location, row
        elif not chosen and _is_order(row) and all(map(_is_order, sample)):  # a pipe that has shown no event yet
            yield location, _reader(columns, columns.likeliest(row), {})(row)
        else:
            if not chosen or (len(keys) < _MOST_KEYS and not row.keys() <= keys.keys()):
                keys |= dict.fromkeys(row)
                seen = [*sample, row]
                before, chosen = chosen, columns.choose(keys, own_keys(keys, columns.schema, seen) | chosen, seen)
                fields = _reader(columns, chosen, columns.given(chosen))
                if chosen != before:
                    note((f"from {in_words(location)}, " if before else "") + describe(chosen, keys))
                for words in () if before else columns.suggestions(keys, chosen, seen):
                    note(words)
            yield location, fields(row)


def _reader(columns: Columns, chosen: Mapping[str, str], constants: Fields) -> Callable[[RawRow], Fields | BadEvent]:
    readers = [(field, name, columns.schema.fields[field].read) for field, name in chosen.items()]
    if "deleted" in chosen:  # so that every row shows that it is from a log
        constants = {**constants, "deleted": False}

    def read(row: RawRow) -> Fields | BadEvent:
        fields: Fields = dict(constants)
        for field, name, read_cell in readers:
            if name in row:
                try:
                    fields[field] = read_cell(row[name])
                except BadEvent as error:
                    return BadEvent(f'"{name}" {error}')
        if title := fields.pop("title", "").strip():
            fields["text"] = f"{title}\n{fields['text']}" if fields.get("text") else title
        if fields.get("text") == "" and str(next(iter(row.values()))).strip(" :").lower() in _TOTALS:
            return BadEvent("it is a row of totals: delete it")
        return fields

    return read


def with_order_settled(rows: FieldRows, dates: Dates, note: Callable[[str], None]) -> FieldRows:
    """From a date like 01/02/2024 on, rows wait on disk until another shows whether the day comes first."""
    for location, row in rows:
        if _is_in_doubt(row, dates):
            yield from _held_back(location, row, rows, dates, note)
        else:
            yield location, row


def _held_back(location: Location, row: Any, rows: FieldRows, dates: Dates, note: Callable[[str], None]) -> FieldRows:
    doubt = f"{in_words(location)}: {row['time']} could be day-first or month-first"
    note(f"{doubt}, so rows wait for a date that shows which; --dates says it at once")
    with tempfile.TemporaryFile() as held:
        count = 1
        pickle.dump((location, row), held)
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
