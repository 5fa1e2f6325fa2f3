"""What the user says about a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from opinery.base.errors import OpineryError
from opinery.base.events import Kind, fields_of

DateOrder: TypeAlias = Literal["day-first", "month-first"]
DATE_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)


@dataclass(frozen=True)
class Layout:
    columns: Mapping[str, str] = field(default_factory=dict)  # an empty name leaves the field out
    constants: Mapping[str, str] = field(default_factory=dict)
    # For required fields that no column holds. They don't change how a file that has the columns is read.
    fallbacks: Mapping[str, str] = field(default_factory=dict, compare=False)
    dates: DateOrder | None = None
    encoding: str | None = field(default=None, compare=False)  # it says nothing of how strictly rows are read
    sheet: str | None = None

    def check(self, *kinds: Kind) -> None:
        known = list(dict.fromkeys(name for kind in kinds for name in fields_of(kind)))
        for names, choices in (self.columns, [*known, "title", "deleted"]), (self.constants, known):
            for name in names:
                if name not in choices:
                    raise OpineryError(f"there is no field {name!r}: choose from {', '.join(choices)}")
        if "id" in self.constants:
            raise OpineryError("rows with one id would replace each other: leave out --set id")
        if both := sorted(self.columns.keys() & self.constants.keys()):
            raise OpineryError(f"give --column {both[0]} or --set {both[0]}, not both")
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, UnicodeError):
            raise OpineryError(f"there is no encoding {self.encoding!r}: try utf-8, utf-16 or cp1252") from None
