"""Settles which column holds each field, or says what is in doubt."""

import shlex
from collections.abc import Collection, Iterable, Mapping

from opinery.errors import OpineryError
from opinery_streams.files.layout import Layout
from opinery_streams.files.names import Schema, plain

_MOST_LISTED = 30
_LONGEST_LISTED = 40


class Columns:
    def __init__(self, schema: Schema, layout: Layout) -> None:
        self.schema = schema
        self.constants = {field: value for field, value in layout.constants.items() if field in schema.names}
        self._fallbacks = layout.fallbacks
        self._named = {field: name for field, name in layout.columns.items() if field in schema.names}
        self._groups = {
            field: [set(group.split()) for group in groups]
            for field, groups in schema.names.items()
            if field not in self.constants and not (field == "title" and "text" in self._named)
        }

    def fields_in(self, names: Collection[str]) -> set[str]:
        """The fields that have at least one likely column among these."""
        return {field for field in self.schema.names if self._candidates(field, names)}

    def choose(self, names: Collection[str], settled: Mapping[str, str]) -> dict[str, str]:
        """Each field's column. Those in `settled` stay, unless the user names another."""
        chosen = {}
        spoken_for = {name for field in self._named for name in self._candidates(field, names)}
        free = [name for name in names if name not in spoken_for]
        for field in self.schema.names:
            named = self._named.get(field)
            found = self._candidates(field, names if named else free)
            if named is None and field in settled and field not in self.constants:
                found = [settled[field]]
            if len(found) > 1:
                flags = " or ".join(flag(field, name) for name in found)
                advice = f"add {flags}" if self.schema.takes_flags else "keep one"
                raise _doubt(f"more than one column could be the {field}: {advice}", names)
            if found:
                chosen[field] = found[0]
            elif named:
                raise _doubt(f"{flag(field, named)} names no column", names)
        if missing := [field for field in self.schema.required if field not in {*chosen, *self.given(chosen)}]:
            advice = ", and ".join(map(self._advice, missing))
            raise _doubt(f"no column is known as the {' or the '.join(missing)}: {advice}", names)
        return chosen

    def given(self, chosen: Mapping[str, str]) -> dict[str, str]:
        """The values that every row gets from the user, beside the chosen columns."""
        return {field: value for field, value in self._fallbacks.items() if field not in chosen} | self.constants

    def likeliest(self, names: Collection[str]) -> dict[str, str]:
        """Each field's likeliest column, even if it is in doubt or a required one is missing."""
        return {field: found[0] for field in self.schema.names if (found := self._candidates(field, names))}

    def _candidates(self, field: str, names: Collection[str]) -> list[str]:
        if (named := self._named.get(field)) is not None:
            if named in names and named:
                return [named]
            return [name for name in names if plain(name) == plain(named) != ""]
        if field == "id":  # no other name will do: a reviewer's id or a row number would overwrite real events
            return [name for name in names if name.strip().lower().partition(" #")[0] == plain(name) == "id"]
        for group in self._groups.get(field, ()):
            if found := [name for name in names if plain(name) in group]:
                return found
        return []

    def _advice(self, field: str) -> str:
        if not self.schema.takes_flags:
            return f"name one {field}"
        if field == "domain":
            return "add --set domain=KIND (such as printer) or --column domain=NAME"
        return f"add --column {field}=NAME"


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
