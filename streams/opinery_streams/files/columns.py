"""Settles which column holds each field, by its name and its first cells, or says what is in doubt."""

import re
import shlex
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice

from opinery.base.errors import BadEvent, OpineryError
from opinery_streams.files import cells
from opinery_streams.files.layout import Layout
from opinery_streams.files.names import Field, Schema, plain
from opinery_streams.files.table import RawRow

_MOST_LISTED = 30
_LONGEST_LISTED = 40
_JUDGED_CELLS = 50
_PRINTED_OBJECT = re.compile(r"""\[?\{\s*["'].*\}\]?|\[object Object\]""", re.DOTALL)
_PEOPLE = ("author", "owner")
_MONGO_ID = re.compile("[0-9a-f]{24}")


class Columns:
    """For one file."""

    def __init__(self, schema: Schema, layout: Layout) -> None:
        self.schema = schema
        self.constants = {field: value for field, value in layout.constants.items() if field in schema.fields}
        self.named = {field: name for field, name in layout.columns.items() if field in schema.fields}
        self.arrived_lines = 0  # how far a pipe can be read without a wait
        self._fallbacks = layout.fallbacks

    def fields_in(self, names: Collection[str]) -> set[str]:
        """The fields that have at least one likely column among these."""
        return set(self.likeliest(names))

    def likeliest(self, names: Collection[str]) -> dict[str, str]:
        """Each field's likeliest column by name, even if it is in doubt or a required one is missing."""
        return {field: groups[0][0] for field in self.schema.fields if (groups := self._candidates(field, names))}

    def choose(
        self, names: Collection[str], settled: Mapping[str, str], sample: Sequence[RawRow] = ()
    ) -> dict[str, str]:
        """Each field's column. Those in `settled` stay, unless the user names another."""
        chosen = {}
        spoken_for = {name for field in self.named for group in self._candidates(field, names) for name in group}
        free = [name for name in names if name not in spoken_for]
        for field, entry in self.schema.fields.items():
            if field in self.named:
                found = next(iter(self._candidates(field, names)), [])
            elif field in settled and field not in self.constants:
                found = [settled[field]]
            else:
                found = _best(field, entry, self._candidates(field, free), sample)
            if len(found) > 1 and not entry.takes_first:
                flags = " or ".join(flag(field, name) for name in found)
                advice = f"add {flags}" if self.schema.takes_flags else "keep one"
                raise _doubt(f"more than one column could be the {field}: {advice}", names)
            if found:
                chosen[field] = found[0]
            elif named := self.named.get(field):
                raise _doubt(f"{flag(field, named)} names no column", names)
        if missing := [field for field in self.schema.required if field not in {*chosen, *self.given(chosen)}]:
            advice = ", and ".join(self._advice(field, names, chosen, sample) for field in missing)
            raise _doubt(f"no column is known as the {' or the '.join(missing)}: {advice}", names)
        self._drop_misnamed(chosen, sample)
        return chosen

    def given(self, chosen: Mapping[str, str]) -> dict[str, str]:
        """The values that every row gets from the user, beside the chosen columns."""
        return {field: value for field, value in self._fallbacks.items() if field not in chosen} | self.constants

    def suggestions(self, names: Collection[str], chosen: Mapping[str, str], sample: Sequence[RawRow]) -> list[str]:
        return [
            f"no column is known as the {field}: if it is {likely}, add {flag(field, likely)}"
            for field in self.schema.fields
            if field not in {*chosen, *self.constants, *self.named}
            if (likely := self._suggested(field, names, chosen, sample))
        ]

    def _candidates(self, field: str, names: Collection[str]) -> list[list[str]]:
        """In groups of equally likely names, the likeliest first."""
        if (named := self.named.get(field)) is not None:
            alike = [name for name in names if plain(name) == plain(named) != ""]
            return [[named]] if named and named in names else [alike] if alike else []
        if field in self.constants or (field == "title" and "text" in self.named):
            return []
        if field == "id":  # no other name will do: a reviewer's id or a row number would overwrite real events
            names = [name for name in names if name.strip().lower().partition(" #")[0] == "id"]
        groups: dict[int, list[str]] = {}
        for name in names:
            if (rank := self.schema.fields[field].rank(name)) is not None:
                groups.setdefault(rank, []).append(name)
        return [groups[rank] for rank in sorted(groups)]

    def _drop_misnamed(self, chosen: dict[str, str], sample: Sequence[RawRow]) -> None:
        """Sets right the columns that the other columns show to be something else."""

        def count(*fields: str) -> int:
            rows = [row for row in sample if _written(row.get(chosen[fields[0]]))]
            return len({tuple(_written(row.get(chosen.get(field, ""))) for field in fields) for row in rows})

        if "id" in chosen and "id" not in self.named and "deleted" not in chosen:  # a log has edits
            ids, texts = count("id"), count("id", "text", "product", "photo")
            is_edited = "author" in chosen and count("id", "photo", "author") == ids
            if texts > 1.1 * ids and not is_edited:  # a few such rows are kept apart later, and the other ids stay
                del chosen["id"]
        if "owner" in chosen and "owner" not in self.named:  # Instagram calls a comment's writer its owner
            is_authors = all(plain(chosen.get(field, "")).startswith("owner") for field in ("author", "owner"))
            if is_authors or ("photo" in chosen and count("owner", "photo") > 1.2 * count("photo")):
                writer = chosen.pop("owner")
                if "author" not in {*self.named, *self.constants}:
                    chosen.setdefault("author", writer)
        if plain(chosen.get("title", "")) == "title" and "title" not in self.named and "product" in chosen:
            products = count("product")
            if 1 < products == count("title") == count("product", "title") <= count("title", "text") / 3:
                del chosen["title"]  # the product's

    def _suggested(
        self, field: str, names: Collection[str], chosen: Mapping[str, str], sample: Sequence[RawRow]
    ) -> str | None:
        entry = self.schema.fields[field]
        hinted = [name for name in names if name not in chosen.values() and re.search(entry.hint, plain(name))]
        fitting = [name for name in hinted if _fits(entry, name, sample)]
        if field == "text":
            fitting.sort(key=lambda name: -sum(_written(row.get(name)).count(" ") for row in sample))
        return next(iter(fitting), None)

    def _advice(self, field: str, names: Collection[str], chosen: Mapping[str, str], sample: Sequence[RawRow]) -> str:
        if not self.schema.takes_flags:
            return f"name one {field}"
        if field == "domain":
            return "add --set domain=KIND (such as printer) or --column domain=NAME"
        likely = self._suggested(field, names, chosen, sample)
        return f"add --column {field}=NAME" + (f" (perhaps {flag(field, likely)})" if likely else "")


def _best(field: str, entry: Field, groups: list[list[str]], sample: Sequence[RawRow]) -> list[str]:
    """The likeliest columns that hold the right thing, or else those that are empty so far."""
    # A review often has no title, and a column of a less likely name would be the product's.
    for verdicts in ({True, None},) if field == "title" else ({True}, {None}):
        for group in groups:
            if found := [name for name in group if _fits(entry, name, sample) in verdicts]:
                differ = any(row.get(name) != row.get(found[0]) for row in sample for name in found)
                return found[:1] if True in verdicts and sample and not differ else found
    # These are surely meant, so their cells are reported as bad rows.
    return [name for name in next(iter(groups), []) if field == "time" or plain(name) == field not in _PEOPLE]


def _fits(entry: Field, name: str, sample: Sequence[RawRow]) -> bool | None:
    """Whether at least half of the column's first filled cells suit the field. None if it has no such cells."""
    verdicts = (_suits(entry, row.get(name)) for row in sample)
    judged = list(islice((verdict for verdict in verdicts if verdict is not None), _JUDGED_CELLS))
    return 2 * sum(judged) >= len(judged) if judged else None


def _suits(entry: Field, cell: object) -> bool | None:
    if isinstance(cell, list | dict):
        return False
    try:
        if not cells.value(cell) or entry.read(cell) is None:
            return None
    except BadEvent:  # damaged, as by a spreadsheet's rounding, which its row will report
        return True
    try:
        return not _PRINTED_OBJECT.fullmatch(written := _written(cell)) and entry.holds(written)
    except BadEvent:
        return False


def _written(cell: object) -> str:
    return "" if cell is None else str(cell).strip()


def own_keys(keys: Collection[str], schema: Schema, sample: Sequence[RawRow]) -> dict[str, str]:
    """In JSON, a key with a field's own name is that field, as it is in a message. So is MongoDB's id."""
    named = {field: entry for field, entry in schema.fields.items() if field in keys and field != "title"}
    own = {field: field for field, entry in named.items() if _fits(entry, field, sample)}
    if "id" not in keys and sample and all(_MONGO_ID.fullmatch(_written(row.get("_id"))) for row in sample):
        own["id"] = "_id"
    return own


def describe(chosen: Mapping[str, str], names: Iterable[str]) -> str:
    took = ", ".join(name if name == field else f"{name} as {field}" for field, name in chosen.items())
    left = [name for name in names if name not in chosen.values()]
    return f"took {took or 'no column'}" + (f"; left {_listed(left)}" if left else "")


def flag(field: str, name: str) -> str:
    return f"--column {shlex.quote(f'{field}={name}')}"


def _doubt(what: str, names: Collection[str]) -> OpineryError:
    return OpineryError(" ".join(f"{what}. The columns are {_listed(list(names))}".splitlines()))


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_LISTED:,} more" if len(names) > _MOST_LISTED else ""
    return ", ".join(name[:_LONGEST_LISTED] for name in names[:_MOST_LISTED]) + more
