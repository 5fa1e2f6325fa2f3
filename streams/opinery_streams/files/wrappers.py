"""Finds the rows in a JSON value, which an API or a database may have wrapped."""

import re
from functools import lru_cache
from typing import Any

from opinery_streams.files.columns import Columns
from opinery_streams.files.table import RawRow

_DEEPEST_KEY, _DEEPEST_ROWS = 3, 8
_ROWS_KEYS = frozenset(["reviews", "data", "results"])  # these hold the rows, even beside a "message"
_REPLIES = re.compile("repl(y|ies)|answer|.response|responses", re.IGNORECASE)
_SHARED_FIELDS = frozenset(["product", "photo", "owner", "domain", "region"])  # a wrapper's id or time is not a row's
_MONGO_TYPES = frozenset("$oid $date $numberLong $numberInt $numberDouble $numberDecimal $uuid".split())


class Wrappers:
    def __init__(self, columns: Columns) -> None:
        self._fields = lru_cache(4096)(lambda key: columns.fields_in([key]))
        self._text = columns.schema.required[0]

    def rows_in(self, value: RawRow, depth: int = 0) -> list[RawRow] | None:
        """None if the value wraps no rows."""
        inner: dict[str, Any] = {key: cell for key, cell in value.items() if type(cell) in (list, dict)}
        if not inner or depth == _DEEPEST_ROWS:
            return None
        if len(inner) == len(value) and (keyed := self._keyed(inner)):
            return keyed
        own = flat({key: cell for key, cell in value.items() if key not in inner})
        has_text = self._has_text(own)
        found = {
            key: rows
            for key, cell in inner.items()
            if (key in _ROWS_KEYS if has_text else not _REPLIES.search(key))
            and (rows := self._listed(cell, depth + 1) if type(cell) is list else self.rows_in(cell, depth + 1))
        }
        if not found:
            return [] if not has_text and any(inner.get(key) == [] for key in _ROWS_KEYS) else None
        shared = {
            key if self._fields(key) & _SHARED_FIELDS else f"wrapper.{key}": cell
            for key, cell in flat({key: cell for key, cell in value.items() if key not in found}).items()
        }
        keys = [key for key in found if key in _ROWS_KEYS] or list(found)
        return [{**shared, "wrapper.key": key, **row} for key in keys for row in found[key]]

    def _listed(self, items: list[Any], depth: int) -> list[RawRow]:
        objects = [item for item in items if type(item) is dict]
        rows = [row for item in objects for row in self.rows(item, depth)]
        return rows if any(map(self._has_text, rows)) else []

    def _keyed(self, items: dict[str, Any]) -> list[RawRow]:
        rows = {key: flat(item) for key, item in items.items() if type(item) is dict}
        if sum(map(self._has_text, rows.values())) * 2 <= len(items):
            return []
        if "0" in rows or (len(rows) == 1 and next(iter(rows)).isalpha()):  # row numbers, or a word like "node"
            return list(rows.values())
        return [{"id": key, **row} for key, row in rows.items()]

    def rows(self, value: RawRow, depth: int = 0) -> list[RawRow]:
        rows = self.rows_in(value, depth)
        return [flat(value)] if rows is None else rows

    def _has_text(self, row: RawRow) -> bool:
        return any(self._text in self._fields(key) for key, cell in row.items() if type(cell) not in (list, dict))


def flat(row: RawRow, depth: int = 1) -> RawRow:
    """{"user": {"id": 7}} has the column user.id, and MongoDB's {"_id": {"$oid": "7"}} the column id."""
    if "_id" not in row and dict not in map(type, row.values()):
        return row
    cells: dict[str, object] = {}
    for key, value in row.items():
        while isinstance(value, dict) and len(value) == 1 and value.keys() <= _MONGO_TYPES:
            (value,) = value.values()
        if isinstance(value, dict) and depth < _DEEPEST_KEY:
            cells |= {f"{key}.{inner}": cell for inner, cell in flat(value, depth + 1).items()}
        else:
            cells["id" if key == "_id" and "id" not in row else key] = value
    return cells
