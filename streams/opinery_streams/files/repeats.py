"""Rows that share an id: keeps apart those that are not one event, and counts those that are merged."""

from array import array
from collections.abc import Callable, Iterable, Iterator

from opinery.base.errors import BadEvent
from opinery.base.events import Comment, Event, Review
from opinery_streams.files.fields import FieldRows
from opinery_streams.files.table import in_words

# So that an endless pipe can't fill the memory.
_MOST_COUNTED = 10_000_000
_MOST_COMPARED = 200_000


def with_clashes_apart(rows: FieldRows, note: Callable[[str], None]) -> FieldRows:
    """A row loses an id that an earlier, different row has, unless one author wrote both on one photo."""
    seen: dict[int, int] = {}
    is_log = has_clashed = False
    for location, row in rows:
        if not isinstance(row, BadEvent) and (id_ := row.get("id")):
            is_log = is_log or "deleted" in row
            content = hash((row.get("photo"), row.get("product"), row.get("author") or row.get("text")))
            if len(seen) > _MOST_COMPARED and hash(id_) not in seen:
                seen.popitem()  # the first ids show a restart, and the latest shows a sorted file's repeats
            if seen.setdefault(hash(id_), content) != content and not is_log:
                if not has_clashed:
                    note(
                        f"{in_words(location)} has the id of a different row, so such rows are kept apart: "
                        "add --column id=id if they are edits, or --column id= if the column is no id"
                    )
                has_clashed, row["id"] = True, None
        yield location, row


class Repeats:
    def __init__(self) -> None:
        self._ids, self._versions = array("q"), array("q")

    def watch(self, events: Iterable[Event]) -> Iterator[Event]:
        ids, versions, kinds = self._ids, self._versions, (Review, Comment)
        for event in events:
            if isinstance(event, kinds) and len(ids) < _MOST_COUNTED:
                ids.append(hash(event.id))
                versions.append(hash((event.id, event.text, getattr(event, "photo", None))))
            yield event

    def summary(self) -> str | None:
        if not (count := _repeated(self._ids)):
            return None
        among = f" among the first {_MOST_COUNTED:,}" if len(self._ids) == _MOST_COUNTED else ""
        rows = "row" if count == 1 else "rows"
        said = f"Merged {count:,} repeated {rows}{among}: the same id, or the same in every column that was taken."
        if edits := count - _repeated(self._versions):
            said += f" {edits:,} replaced another text or photo: unless those are edits, add --column id= to keep all."
        return said


def _repeated(hashes: "array[int]") -> int:
    import numpy as np

    ordered = np.frombuffer(hashes, np.int64)
    ordered.sort()
    return int(np.count_nonzero(ordered[1:] == ordered[:-1]))
