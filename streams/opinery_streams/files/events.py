"""A file's rows as events."""

from collections.abc import Callable, Iterator
from pathlib import Path

from opinery.base.errors import BadEvent
from opinery.base.events import Event, Kind, decode, from_fields
from opinery.base.row_ids import RowIds
from opinery_streams.files.columns import Columns, flag
from opinery_streams.files.dates import Dates, is_standard
from opinery_streams.files.fields import field_rows, keys_of, with_order_settled
from opinery_streams.files.formats import open_table
from opinery_streams.files.layout import Layout
from opinery_streams.files.names import EVENTS
from opinery_streams.files.repeats import with_clashes_apart
from opinery_streams.files.table import Location, Objects, RawRow, in_words


def read_events(
    path: Path,
    kind: Kind,
    layout: Layout,
    reject: Callable[[str, BadEvent], None],
    note: Callable[[str], None],
    on_bytes: Callable[[int], object],
    on_location: Callable[[Location], object] = lambda _: None,
) -> Iterator[Event]:
    """`reject` hears of each bad row and its location, `note` of how the file is read, and `on_bytes` of how far."""
    columns, dates, fill = Columns(EVENTS[kind], layout), Dates(layout.dates), RowIds().fill
    with open_table(path, columns, layout, note, on_bytes) as table:
        if isinstance(table, Objects) and table.lines and layout == Layout() and _are_messages(table.sample, columns):
            _note_likely_keys(table.sample, columns, note)
            for number, line in table.lines:
                on_location(number)
                try:
                    yield fill(decode(kind, line))
                except BadEvent as error:
                    reject(in_words(number), error)
            return
        rows = field_rows(table, columns, note, is_pipe=not path.is_file())
        if "id" not in columns.named:
            rows = with_clashes_apart(rows, note)
        for location, row in with_order_settled(rows, dates, note):
            on_location(location)
            try:
                if isinstance(row, BadEvent):
                    raise row
                if row.get("time"):
                    row["time"] = dates.standard(row["time"])
                yield fill(from_fields(kind, row))
            except BadEvent as error:
                reject(in_words(location), error)


def _are_messages(sample: list[RawRow], columns: Columns) -> bool:
    """Whether JSON Lines are in Opinery's own form, to be read exactly as a topic's messages are."""
    keys = keys_of(sample).keys()
    if "text" not in keys:  # only deletions so far, or bad rows
        return keys <= columns.schema.fields.keys()
    times = [time for row in sample if isinstance(time := row.get("time"), str) and time]
    has_own_names = keys >= set(columns.schema.required) and "title" not in columns.fields_in(keys)
    return has_own_names and (not times or any(map(is_standard, times)))


def _note_likely_keys(sample: list[RawRow], columns: Columns, note: Callable[[str], None]) -> None:
    keys = keys_of(sample)
    if likely := {field: key for field, key in columns.likeliest(keys).items() if field not in keys}:
        flags = " ".join(flag(field, key) for field, key in likely.items())
        note(f"left {', '.join(likely.values())}, as a topic's reader would; to change that, add {flags}")
