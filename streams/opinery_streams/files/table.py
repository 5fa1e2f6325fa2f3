"""What every format is read into."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from opinery.base.errors import BadEvent

if TYPE_CHECKING:
    from opinery_streams.files.columns import Columns

Location: TypeAlias = int | str  # a line's number, or words for a location in a file that has no lines
RawRow: TypeAlias = Mapping[str, object]  # a cell that can't be read is a BadEvent
Rows: TypeAlias = Iterator[tuple[Location, RawRow | BadEvent]]


@dataclass(frozen=True)
class Reading:
    """What a format's reader is told."""

    columns: "Columns"
    sheet: str | None
    note: Callable[[str], None]
    arrived: int  # how many lines a pipe has given so far. Only a format that is read by lines needs it.


@dataclass(frozen=True)
class Table:
    names: list[str]
    rows: Rows


@dataclass(frozen=True)
class Objects:
    """JSON has no header: `sample` holds the first objects, and later ones may have other keys."""

    sample: list[RawRow]
    rows: Rows
    lines: Iterator[tuple[int, bytes]] | None = None  # JSON Lines unparsed, to read in the place of `rows`


def in_words(location: Location) -> str:
    return f"line {location}" if isinstance(location, int) else location
