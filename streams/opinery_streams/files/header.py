"""Finds the header among a table's first rows, which may start with a title or notes."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from opinery_streams.files.columns import Columns

MOST_ROWS_ABOVE = 50


def find_header(rows: Iterable[Sequence[str]], arrived: int, columns: Columns) -> int | None:
    """Its index, or the widest row's if none has a known name. Past `arrived` rows, any header ends the search."""
    required, columns.arrived_lines = columns.schema.required, arrived
    header = widest = None
    best, most_cells = (0, 0), 0
    for index, cells in zip(range(MOST_ROWS_ABOVE), rows, strict=False):
        width = filled_width(cells)
        fields = columns.fields_in(labels(cells))
        # A row of data can hold a word like "comment" too, but is no wider than the rows above it.
        if (required[0] in fields and width > most_cells) or fields >= set(required):
            rank = (len(fields.intersection(required)), width)
            if rank > best:
                header, best = index, rank
        if width > most_cells:
            widest, most_cells = index, width
        if header is not None and index + 1 >= arrived:
            break
    return widest if header is None else header


def note_rows_above(rows: Iterable[Sequence[str]], note: Callable[[str], None]) -> None:
    if count := sum(1 for cells in rows if filled_width(cells)):
        note(f"skipped {count} {'line' if count == 1 else 'lines'} above the header")


def filled_width(cells: Sequence[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)


def labels(cells: Sequence[str]) -> list[str]:
    """A name of its own for each column: "#1" if it has none, and "text #2" for a second "text"."""
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(cells[: filled_width(cells)], 1):
        name = " ".join(cell.split()) or f"#{number}"
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return names
