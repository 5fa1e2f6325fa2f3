"""Counts the rows that an earlier row's id makes one event with."""

from array import array
from collections.abc import Iterable, Iterator

from opinery.events import Comment, Event, Review

_MOST_REMEMBERED = 10_000_000  # of 8 bytes each, so that an endless pipe can't fill the memory


class Repeats:
    def __init__(self) -> None:
        self._hashes = array("q")

    def watch(self, events: Iterable[Event]) -> Iterator[Event]:
        hashes, kinds = self._hashes, (Review, Comment)
        for event in events:
            if isinstance(event, kinds) and len(hashes) < _MOST_REMEMBERED:
                hashes.append(hash(event.id))
            yield event

    def summary(self) -> str | None:
        import numpy as np

        hashes = np.frombuffer(self._hashes, np.int64)
        hashes.sort()
        if not (count := int(np.count_nonzero(hashes[1:] == hashes[:-1]))):
            return None
        among = f" among the first {_MOST_REMEMBERED:,}" if len(hashes) == _MOST_REMEMBERED else ""
        rows = "row" if count == 1 else "rows"
        return f"Merged {count:,} repeated {rows}{among}: the same id, or the same in every column that was taken."
